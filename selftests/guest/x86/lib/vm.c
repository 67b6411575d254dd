// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <linux/kvm.h>

#include "../../lib/system.h"
#include "vm.h"

/* The guest runs in flat 32-bit mode, with these at fixed addresses. */
#define JOB		0x1000
#define GDT		0x2000
#define IDT		0x3000
#define CODE		0x4000
#define MEMORY_BYTES	0x10000

#define CODE_SELECTOR	8
#define NMI_VECTOR	2
#define MOST_LEAVES	256

/* EBX points at the struct vm_job, and ESI has the number of its counter's event select MSR. */
asm(".pushsection .rodata\n"
	".code32\n"
	".macro write_msr number, low, high\n"
	"	mov \\number, %ecx; mov \\low, %eax; mov \\high, %edx; wrmsr\n"
	".endm\n"
	".macro load_counter\n"
	"	lea 1(%esi), %ecx; mov 8(%ebx), %eax; mov 12(%ebx), %edx; wrmsr\n"
	".endm\n"
	"guest_start:\n"
	/* Turn the x2APIC on, and have the counters' interrupt come as an NMI. */
	"	write_msr $0x1b, $0xfee00d00, $0\n"
	"	write_msr $0x80f, $0x1ff, $0\n"
	"	write_msr $0x834, $0x400, $0\n"
	"1:	mov (%ebx), %esi; lea 0xc0010200(, %esi, 2), %esi\n"
	"	load_counter\n"
	"	mov 16(%ebx), %edi\n"
	"	write_msr %esi, 4(%ebx), $0\n"
	"2:	dec %edi; jnz 2b\n"
	"	write_msr %esi, $0, $0\n"
	"	mov (%ebx), %ecx; rdpmc; mov %eax, 24(%ebx); mov %edx, 28(%ebx)\n"
	"	out %al, $0xf4\n"
	"	jmp 1b\n"
	"guest_nmi:\n"
	"	pusha; incl 20(%ebx)\n"
	"	load_counter\n"
	"	popa; iret\n"
	"guest_end:\n"
	".code64\n"
	".popsection");

static uint64_t offset_of(const char *label)
{
	return (uintptr_t)label - (uintptr_t)guest_start;
}

static void give_cpuid(int kvm, int vcpu)
{
	struct kvm_cpuid2 *cpuid = calloc(1, sizeof(*cpuid) +
					  MOST_LEAVES * sizeof(*cpuid->entries));

	MUST(cpuid);
	cpuid->nent = MOST_LEAVES;
	MUST(!ioctl(kvm, KVM_GET_SUPPORTED_CPUID, cpuid) && !ioctl(vcpu, KVM_SET_CPUID2, cpuid));
	free(cpuid);
}

static void enter_flat_mode(const struct vm *vm)
{
	struct kvm_segment flat = {
		.limit = ~0U, .selector = 16, .type = 3, .present = 1, .db = 1, .s = 1, .g = 1,
	};
	struct kvm_regs regs = { .rip = CODE, .rsp = MEMORY_BYTES, .rbx = JOB, .rflags = 2 };
	uint64_t *gdt = (uint64_t *)(vm->memory + GDT), *idt = (uint64_t *)(vm->memory + IDT);
	struct kvm_sregs sregs;

	/* A code segment, a data segment, and an interrupt gate */
	gdt[1] = 0x00cf9b000000ffff;
	gdt[2] = 0x00cf93000000ffff;
	idt[NMI_VECTOR] = 0x8e0000000000 | CODE_SELECTOR << 16 | (CODE + offset_of(guest_nmi));

	MUST(!ioctl(vm->vcpu, KVM_GET_SREGS, &sregs));
	sregs.ds = flat;
	sregs.es = flat;
	sregs.ss = flat;
	sregs.cs = flat;
	sregs.cs.selector = CODE_SELECTOR;
	sregs.cs.type = 11;
	sregs.gdt = (struct kvm_dtable){ GDT, 0xff };
	sregs.idt = (struct kvm_dtable){ IDT, 0xff };
	sregs.cr0 = 0x11;
	MUST(!ioctl(vm->vcpu, KVM_SET_SREGS, &sregs) && !ioctl(vm->vcpu, KVM_SET_REGS, &regs));
}

struct vm vm_create(void)
{
	struct kvm_userspace_memory_region region = { .memory_size = MEMORY_BYTES };
	int kvm = open("/dev/kvm", O_RDWR);
	struct vm vm;

	MUST(kvm >= 0);
	vm.fd = ioctl(kvm, KVM_CREATE_VM, 0);
	vm.memory = mmap(NULL, MEMORY_BYTES, PROT_READ | PROT_WRITE,
			 MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	MUST(vm.fd >= 0 && vm.memory != MAP_FAILED);
	memcpy(vm.memory + CODE, guest_start, offset_of(guest_end));
	region.userspace_addr = (uintptr_t)vm.memory;
	MUST(!ioctl(vm.fd, KVM_SET_USER_MEMORY_REGION, &region));
	MUST(!ioctl(vm.fd, KVM_CREATE_IRQCHIP, 0));

	vm.vcpu = ioctl(vm.fd, KVM_CREATE_VCPU, 0);
	vm.run = mmap(NULL, sizeof(*vm.run), PROT_READ | PROT_WRITE, MAP_SHARED, vm.vcpu, 0);
	MUST(vm.run != MAP_FAILED);
	give_cpuid(kvm, vm.vcpu);
	enter_flat_mode(&vm);
	close(kvm);
	return vm;
}

void vm_destroy(const struct vm *vm)
{
	munmap(vm->run, sizeof(*vm->run));
	close(vm->vcpu);
	close(vm->fd);
	munmap(vm->memory, MEMORY_BYTES);
}

struct vm_job vm_run(const struct vm *vm, struct vm_job job)
{
	job.start &= (1ULL << VM_COUNTER_BITS) - 1;
	memcpy(vm->memory + JOB, &job, sizeof(job));
	MUST(!ioctl(vm->vcpu, KVM_RUN, 0) && vm->run->exit_reason == KVM_EXIT_IO);
	memcpy(&job, vm->memory + JOB, sizeof(job));
	return job;
}
