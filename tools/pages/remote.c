// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>

#include "maps.h"
#include "remote.h"

bool can_make_calls(int status)
{
	return status >> 16 == PTRACE_EVENT_STOP || WSTOPSIG(status) == SYSTEM_CALL_STOP;
}

/* We have tried each call ourselves, under whatever filters a descendant has inherited. */
bool may_make_calls(pid_t thread, bool is_our_descendant)
{
	if (runs_foreign_code(thread))
		return false;
	return !status_number(thread, "Seccomp", 0) ||
	       (is_our_descendant && status_number(thread, "Seccomp_filters", -1) ==
				     status_number(getpid(), "Seccomp_filters", 0));
}

#ifdef __x86_64__

#define USER_CS_64		0x33
#define SYSCALL_INSTRUCTION	"\x0f\x05"
/* The kernel's: restart the call, unless a signal handler runs. */
#define ERESTARTNOHAND		514
/* From Linux 5.13 on; the C library's headers may be older. */
#define GET_RSEQ_CONFIGURATION	0x420f
#define RSEQ_SECTION_OFFSET	8

/**
 * struct batch - the thread that is making calls for us, and its own state
 * @thread: or 0
 * @status: its latest wait status
 * @lost: it is exiting
 * @instruction: the address of a SYSCALL
 * @registers: its own
 * @blocked: the signals that it blocks
 * @own_blocked: those that we do
 * @section_at: where it tells the kernel of its restartable sequence
 * @section: the one that it was in, which the kernel forgets when it runs elsewhere
 */
static struct batch {
	pid_t thread;
	int status;
	bool lost;
	u64 instruction;
	struct user_regs_struct registers;
	u64 blocked;
	sigset_t own_blocked;
	u64 section_at;
	u64 section;
} batch;

static bool read_registers(pid_t thread, struct user_regs_struct *registers)
{
	return !ptrace(PTRACE_GETREGS, thread, 0UL, registers);
}

bool runs_foreign_code(pid_t thread)
{
	struct user_regs_struct registers;

	return thread != getpid() && read_registers(thread, &registers) &&
	       registers.cs != USER_CS_64;
}

bool read_current_call(pid_t thread, struct system_call *call)
{
	struct user_regs_struct now;

	if (!read_registers(thread, &now) || now.cs != USER_CS_64)
		return false;

	*call = (struct system_call){
		.thread = thread,
		.number = (long)now.orig_rax,
		.argument = { now.rdi, now.rsi, now.rdx, now.r10, now.r8, now.r9 },
	};
	return true;
}

/* Those that signal(7) lists. When they fail with EINTR, they have done nothing. */
static bool gives_up_when_stopped(long number)
{
	static const long numbers[] = {
		SYS_epoll_wait, SYS_epoll_pwait, SYS_epoll_pwait2, SYS_rt_sigtimedwait, SYS_semop,
		SYS_semtimedop, SYS_io_getevents, SYS_accept, SYS_accept4, SYS_connect,
		SYS_recvfrom, SYS_recvmsg, SYS_recvmmsg, SYS_sendto, SYS_sendmsg, SYS_sendmmsg,
		SYS_read, SYS_write,
	};

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		if (numbers[i] == number)
			return true;
	return false;
}

void hide_interruption(pid_t thread)
{
	struct user_regs_struct registers;

	if (!read_registers(thread, &registers) || registers.cs != USER_CS_64 ||
	    (long)registers.rax != -EINTR || !gives_up_when_stopped((long)registers.orig_rax))
		return;

	registers.rax = -ERESTARTNOHAND;
	ptrace(PTRACE_SETREGS, thread, 0UL, &registers);
}

/* In the vDSO, so that none of the program's pages is touched. */
static u64 find_instruction(pid_t thread)
{
	int memory = open_proc(thread, "mem", O_RDONLY);
	const char *found = NULL;
	struct areas areas;
	char code[8192];
	u64 start = 0;
	ssize_t size;

	read_areas(thread, EVERYWHERE, &areas);
	for_each(area, &areas)
		if (!strcmp(area->name, "[vdso]"))
			start = area->range.start;
	free_areas(&areas);

	size = start ? pread(memory, code, sizeof(code), (off_t)start) : 0;
	if (size > 0)
		found = memmem(code, size, SYSCALL_INSTRUCTION, strlen(SYSCALL_INSTRUCTION));
	close(memory);
	return found ? start + (found - code) : 0;
}

static void save_section(void)
{
	struct { u64 address, other[2]; } rseq = {};

	if (ptrace(GET_RSEQ_CONFIGURATION, batch.thread, sizeof(rseq), &rseq) < 0 || !rseq.address)
		return;
	batch.section_at = rseq.address + RSEQ_SECTION_OFFSET;
	if (!read_memory(batch.thread, batch.section_at, &batch.section, sizeof(batch.section)))
		batch.section = 0;
}

/* If we died in the middle, the thread would run on with our registers. */
static void block_own_signals(void)
{
	sigset_t all;

	sigfillset(&all);
	sigdelset(&all, SIGALRM);
	sigprocmask(SIG_BLOCK, &all, &batch.own_blocked);
}

static bool begin_batch(pid_t thread)
{
	const u64 all = ~0ULL;

	batch = (struct batch){ .instruction = find_instruction(thread) };
	if (!batch.instruction || !read_registers(thread, &batch.registers) ||
	    ptrace(PTRACE_GETSIGMASK, thread, sizeof(all), &batch.blocked))
		return false;

	block_own_signals();
	ptrace(PTRACE_SETSIGMASK, thread, sizeof(all), &all);
	batch.thread = thread;
	/* A sequence makes no system calls. */
	if ((long)batch.registers.orig_rax < 0)
		save_section();
	return true;
}

/* To the next stop. With all signals blocked, only SIGSTOP can arrive, and it is let through. */
static bool step(enum __ptrace_request how)
{
	bool is_stop_signal = signal_to_deliver(batch.status) == SIGSTOP;

	ptrace(how, batch.thread, 0UL, is_stop_signal ? (unsigned long)SIGSTOP : 0UL);
	while (!batch.lost && waitpid(batch.thread, &batch.status, __WALL) < 0) {
		/* A leader's death is not reported while its other threads wait for us. */
		batch.lost = errno != EINTR || has_ended(batch.thread);
		batch.status = W_STOPCODE(SIGTRAP) | PTRACE_EVENT_EXIT << 16;
	}

	batch.lost |= !WIFSTOPPED(batch.status) || batch.status >> 16 == PTRACE_EVENT_EXIT;
	return !batch.lost;
}

static bool run_to_system_call(void)
{
	while (step(PTRACE_SYSCALL)) {
		if (WSTOPSIG(batch.status) == SYSTEM_CALL_STOP)
			return true;
		/* A fault is of our making, and is not passed on. */
		if (signal_to_deliver(batch.status) && WSTOPSIG(batch.status) != SIGSTOP)
			break;
	}
	return false;
}

long remote_call(pid_t thread, long number, u64 first, u64 second, u64 third)
{
	struct user_regs_struct registers;
	long result;

	if (thread == getpid()) {
		result = syscall(number, first, second, third);
		return result < 0 ? -errno : result;
	}
	if (batch.thread ? batch.lost : !begin_batch(thread))
		return -ESRCH;

	registers = batch.registers;
	registers.rip = batch.instruction;
	registers.orig_rax = -1;
	registers.rax = number;
	registers.rdi = first;
	registers.rsi = second;
	registers.rdx = third;
	if (ptrace(PTRACE_SETREGS, thread, 0UL, &registers))
		return -ESRCH;

	for (int stop = 0; stop < 2; stop++)
		if (!run_to_system_call())
			return -ESRCH;
	return read_registers(thread, &registers) ? (long)registers.rax : -ESRCH;
}

/* It is left on the way to a signal, where the kernel will restart any call that it was in. */
bool end_remote_calls(int *status)
{
	if (!batch.thread)
		return false;

	if (!batch.lost) {
		ptrace(PTRACE_SETREGS, batch.thread, 0UL, &batch.registers);
		if (batch.section)
			ptrace(PTRACE_POKEDATA, batch.thread, batch.section_at, batch.section);
		ptrace(PTRACE_INTERRUPT, batch.thread, 0UL, 0UL);
		step(PTRACE_CONT);
		ptrace(PTRACE_SETSIGMASK, batch.thread, sizeof(batch.blocked), &batch.blocked);
	}
	sigprocmask(SIG_SETMASK, &batch.own_blocked, NULL);
	*status = batch.status;
	batch.thread = 0;
	return true;
}

#else /* The methods that need these refuse to run without HAVE_REMOTE. */

long remote_call(pid_t thread __always_unused, long number __always_unused,
		 u64 first __always_unused, u64 second __always_unused, u64 third __always_unused)
{
	return -EOPNOTSUPP;
}

bool end_remote_calls(int *status __always_unused)
{
	return false;
}

bool read_current_call(pid_t thread __always_unused, struct system_call *call __always_unused)
{
	return false;
}

bool runs_foreign_code(pid_t thread __always_unused)
{
	return true;
}

void hide_interruption(pid_t thread __always_unused)
{
}

#endif
