// SPDX-License-Identifier: GPL-2.0
/*
 * Programs for `xpmu pages` to watch. Each keeps its own record of the pages that it uses, and
 * prints it for each region:  @ PID NAME ADDRESS ..r.w..
 *
 * The second argument says how to pause after setting up; what came before is then forgotten.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <linux/userfaultfd.h>

#define PAGE		4096UL
#define PAGES		64UL
#define SIZE		(PAGES * PAGE)
#define MOST_PAGES	4096UL
/* A multiple of the huge page sizes of x86 and e500 */
#define HUGE_SIZE	(4UL << 20)
#define HUGE_PAGES	(HUGE_SIZE / PAGE)
#define NR_THREADS	3
#define PAUSE_MS	600

#define ANONYMOUS	(MAP_PRIVATE | MAP_ANONYMOUS)
#define ALIGNED		__attribute__((aligned(PAGE)))
#define MUST(condition)	must(condition, #condition, __LINE__)

struct region {
	const char *name;
	char *base;
	size_t pages;
	char use[MOST_PAGES + 1];
};

static struct region regions[48];
static size_t nr_regions;
static const char *how_to_pause;
/* No address is used twice, and neighbours touch, so that the kernel merges them. */
static char *next_address = (char *)0x40000000;

static char in_bss[SIZE] ALIGNED;
static char in_data[SIZE] ALIGNED = { 1 };
static const char in_rodata[SIZE] ALIGNED = { 1 };
static char hot_table[MOST_PAGES * PAGE] ALIGNED;

static void must(int condition, const char *text, int line)
{
	if (condition)
		return;
	printf("page_user: line %d: %s: %s\n", line, text, strerror(errno));
	exit(99);
}

static struct region *note(const char *name, const void *base, size_t pages)
{
	struct region *region = &regions[nr_regions++];

	region->name = name;
	region->base = (char *)base;
	region->pages = pages;
	memset(region->use, '.', pages);
	return region;
}

static char *reserve(size_t pages)
{
	if (pages >= HUGE_PAGES)
		next_address += -(size_t)next_address % HUGE_SIZE;
	next_address += pages * PAGE;
	return next_address - pages * PAGE;
}

static struct region *map(const char *name, size_t pages, int flags, int fd)
{
	char *base = reserve(pages);

	MUST(mmap(base, pages * PAGE, PROT_READ | PROT_WRITE, flags, fd, 0) == base);
	return note(name, base, pages);
}

static void read_page(struct region *region, size_t page)
{
	(void)__atomic_load_n(region->base + page * PAGE, __ATOMIC_RELAXED);
	if (region->use[page] == '.')
		region->use[page] = 'r';
}

static void write_page(struct region *region, size_t page)
{
	__atomic_store_n((int *)(region->base + page * PAGE), 42, __ATOMIC_RELAXED);
	region->use[page] = 'w';
}

/* Of every seven pages, write one and read one. */
static struct region *use(struct region *region, size_t phase)
{
	for (size_t page = 0; page < region->pages; page++) {
		if (page % 7 == phase)
			write_page(region, page);
		if (page % 7 == (phase + 3) % 7)
			read_page(region, page);
	}
	return region;
}

static void forget(void)
{
	for (size_t i = 0; i < nr_regions; i++)
		memset(regions[i].use, '.', regions[i].pages);
}

static void tell(void)
{
	for (size_t i = 0; i < nr_regions; i++)
		printf("@ %d %s %p %s\n", getpid(), regions[i].name, regions[i].base,
		       regions[i].use);
	fflush(stdout);
}

/* Both calls fail with EINTR under a careless tracer. */
static void pause_if_asked(void)
{
	struct epoll_event event;
	sigset_t signals;

	if (!how_to_pause)
		return;

	forget();
	if (!strcmp(how_to_pause, "sleep")) {
		MUST(epoll_wait(epoll_create1(0), &event, 1, PAUSE_MS) == 0);
		return;
	}

	if (!strcmp(how_to_pause, "input")) {
		int waiter = epoll_create1(0);

		event = (struct epoll_event){ .events = EPOLLIN };
		MUST(!epoll_ctl(waiter, EPOLL_CTL_ADD, STDIN_FILENO, &event));
		MUST(epoll_wait(waiter, &event, 1, INT_MAX) == 1);
		return;
	}

	sigemptyset(&signals);
	sigaddset(&signals, SIGUSR1);
	MUST(!sigprocmask(SIG_BLOCK, &signals, NULL));
	MUST(!close(creat("ready", 0666)));
	MUST(sigwaitinfo(&signals, NULL) == SIGUSR1);
}

static int new_file(void)
{
	static const char contents[SIZE];
	char name[] = "/tmp/page_user.XXXXXX";
	int fd = mkstemp(name);

	MUST(fd >= 0 && !unlink(name) && write(fd, contents, SIZE) == SIZE);
	return fd;
}

static void wait_for(pid_t child)
{
	int status;

	MUST(child > 0 && waitpid(child, &status, 0) == child && !status);
}

static void *use_in_thread(void *region)
{
	return use(region, 2);
}

static void use_threads(void)
{
	pthread_t threads[NR_THREADS];

	for (int i = 0; i < NR_THREADS; i++)
		MUST(!pthread_create(&threads[i], NULL, use_in_thread,
				     map("thread", PAGES, ANONYMOUS, -1)));
	for (int i = 0; i < NR_THREADS; i++)
		MUST(!pthread_join(threads[i], NULL));
}

/* Parent and child use different pages of the same memory, at the same time. */
static void use_with_child(struct region **common, size_t nr)
{
	pid_t child = fork();

	if (!child)
		forget();
	for (size_t i = 0; i < nr; i++)
		use(common[i], child ? 1 : 2);
	if (child) {
		wait_for(child);
		return;
	}
	use(map("in-child", PAGES, ANONYMOUS, -1), 0);
	tell();
	_exit(0);
}

static void use_system_calls(struct region *region)
{
	int ends[2];

	MUST(!pipe(ends) && write(ends[1], region->base + 5 * PAGE - 8, 16) == 16);
	memset(&region->use[4], 'r', 2);
	MUST(read(ends[0], region->base + 9 * PAGE - 8, 16) == 16);
	memset(&region->use[8], 'w', 2);
}

static void use_and_destroy(void)
{
	struct region *region = use(map("unmapped", PAGES, ANONYMOUS, -1), 0);
	char *to;

	MUST(!munmap(region->base, SIZE));

	region = use(map("holed", PAGES, ANONYMOUS, -1), 0);
	MUST(!munmap(region->base + 10 * PAGE, 20 * PAGE));
	write_page(region, 40);

	region = use(map("discarded", PAGES, ANONYMOUS, -1), 0);
	MUST(!madvise(region->base, SIZE, MADV_DONTNEED));
	use(region, 1);

	region = use(map("replaced", PAGES, ANONYMOUS, -1), 0);
	MUST(mmap(region->base, SIZE / 2, PROT_READ | PROT_WRITE, ANONYMOUS | MAP_FIXED, -1, 0) ==
	     region->base);
	use(region, 1);

	region = use(map("protected", PAGES, ANONYMOUS, -1), 0);
	MUST(!mprotect(region->base, SIZE, PROT_NONE));

	region = use(map("moved-from", PAGES, ANONYMOUS, -1), 0);
	to = reserve(2 * PAGES);
	MUST(mremap(region->base, SIZE, 2 * SIZE, MREMAP_MAYMOVE | MREMAP_FIXED, to) == to);
	use(note("moved-to", to, 2 * PAGES), 1);
}

/* Last, so that malloc() does not get the same pages. */
static void use_heap(void)
{
	char *old = sbrk(SIZE + 2 * PAGE);

	use(note("heap", old + PAGE + -(size_t)old % PAGE, PAGES), 0);
	MUST(!brk(old));
}

static void everything(void)
{
	struct region *common[] = {
		use(note("bss", in_bss, PAGES), 0),
		use(note("data", in_data, PAGES), 0),
		use(map("resident", PAGES, ANONYMOUS, -1), 0),
		use(map("shared", PAGES, MAP_SHARED, new_file()), 0),
		use(map("private-file", PAGES, MAP_PRIVATE, new_file()), 0),
	};
	struct region *constants = note("rodata", in_rodata, PAGES);
	struct region *buffers = map("buffers", PAGES, ANONYMOUS | MAP_POPULATE, -1);

	read_page(constants, 3);
	pause_if_asked();

	read_page(constants, 20);
	read_page(constants, 41);
	for (size_t i = 0; i < sizeof(common) / sizeof(void *); i++)
		use(common[i], 4);
	use(map("later", PAGES, ANONYMOUS, -1), 0);
	use(map("populated", PAGES, ANONYMOUS | MAP_POPULATE, -1), 0);
	use(map("later-shared", PAGES, MAP_SHARED | MAP_ANONYMOUS, -1), 0);
	use_system_calls(buffers);
	use_threads();
	use_with_child(common, sizeof(common) / sizeof(void *));
	use(common[2], 6);
	use_and_destroy();

	printf("page_user: done\n");
	use_heap();
}

static struct region *map_transparent(const char *name)
{
	struct region *region = map(name, HUGE_PAGES, ANONYMOUS, -1);

	MUST(!madvise(region->base, HUGE_SIZE, MADV_HUGEPAGE));
	return region;
}

static void transparent(void)
{
	struct region *early = use(map_transparent("early"), 0);

	pause_if_asked();
	write_page(early, 5);
	read_page(early, 9);
	use(map_transparent("late"), 1);
}

static void hugetlb(void)
{
	struct region *region = map("hugetlb", 3 * HUGE_PAGES, ANONYMOUS | MAP_HUGETLB, -1);

	write_page(region, 2 * HUGE_PAGES);
	pause_if_asked();
	write_page(region, 5);
	read_page(region, HUGE_PAGES + 5);
}

static void many(void)
{
	struct region *region = map("many", MOST_PAGES, ANONYMOUS, -1);

	map("spare", PAGES, ANONYMOUS | MAP_POPULATE, -1);
	for (size_t page = 0; how_to_pause && page < MOST_PAGES; page++)
		write_page(region, page);
	pause_if_asked();
	for (size_t page = 0; page < MOST_PAGES; page++)
		write_page(region, page);
}

/* Few enough pages to stay in the TLB, and a loop that never lets them out of it. */
static void spin(void)
{
	struct region *region = map("spin", 8, ANONYMOUS | MAP_POPULATE, -1);

	write_page(region, 1);
	read_page(region, 4);
	tell();
	MUST(!close(creat("ready", 0666)));
	for (;;) {
		write_page(region, 1);
		read_page(region, 4);
	}
}

static void crash(void)
{
	use(map("before", PAGES, ANONYMOUS, -1), 0);
	tell();
	kill(getpid(), SIGKILL);
}

static void *exec_in_thread(void *region)
{
	use(region, 0);
	tell();
	execl("/proc/thread-self/exe", "page_user", "many", NULL);
	exit(99);
}

static void exec(void)
{
	pthread_t thread;

	MUST(!pthread_create(&thread, NULL, exec_in_thread, map("before", PAGES, ANONYMOUS, -1)));
	pthread_exit(NULL);
}

static void spawn(void)
{
	struct region *region = use(map("parents", PAGES, ANONYMOUS, -1), 0);

	MUST(!system("exit 0"));
	use(region, 1);
}

static void *churn_in_thread(void *region)
{
	for (size_t page = 0; page < ((struct region *)region)->pages; page += 2) {
		char *memory = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, ANONYMOUS, -1, 0);

		MUST(memory != MAP_FAILED);
		*memory = 1;
		write_page(region, page);
		MUST(!munmap(memory, SIZE));
	}
	return NULL;
}

/* Threads map, unmap and write while the first one forks. */
static void churn(void)
{
	pthread_t threads[NR_THREADS];

	for (int i = 0; i < NR_THREADS; i++)
		MUST(!pthread_create(&threads[i], NULL, churn_in_thread,
				     map("churn", 4 * PAGES, ANONYMOUS | MAP_POPULATE, -1)));
	for (int i = 0; i < 5; i++)
		wait_for(fork() ?: (_exit(0), 0));
	for (int i = 0; i < NR_THREADS; i++)
		MUST(!pthread_join(threads[i], NULL));
}

/* The pages stay in the same order, and the record goes with them. */
static void resize(struct region *region, size_t pages, int must_move)
{
	char *base = mremap(region->base, region->pages * PAGE, pages * PAGE, MREMAP_MAYMOVE);

	MUST(base != MAP_FAILED && (base != region->base) == must_move);
	for (size_t page = region->pages; page < pages; page++)
		region->use[page] = '.';
	region->base = base;
	region->pages = pages;
}

/* Each buffer has room after it, except the one whose neighbour makes it move. */
static void remap(void)
{
	struct region *moved = use(map("moved", PAGES, ANONYMOUS, -1), 0);
	struct region *grown = use(map("grown", PAGES, ANONYMOUS, -1), 0), *locked, *shrunk;

	reserve(2 * PAGES);
	shrunk = use(map("shrunk", PAGES, ANONYMOUS, -1), 0);
	reserve(1);
	locked = map("locked", 4, ANONYMOUS, -1);
	pause_if_asked();

	resize(use(grown, 1), 2 * PAGES, 0);
	use(grown, 2);
	resize(use(moved, 1), 2 * PAGES, 1);
	use(moved, 1);
	use(moved, 2);
	use(shrunk, 1);
	MUST(mremap(shrunk->base, SIZE, SIZE / 2, 0) == shrunk->base);

	MUST(!mlock(locked->base, 4 * PAGE));
	write_page(locked, 1);
	resize(locked, 8, 0);
	write_page(locked, 6);
	use(grown, 3);
}

static void own_uffd(void)
{
	struct region *region = use(map("theirs", PAGES, ANONYMOUS, -1), 0);
	struct uffdio_register range = { { (size_t)region->base, SIZE }, UFFDIO_REGISTER_MODE_WP };
	int fd = (int)syscall(SYS_userfaultfd, UFFD_USER_MODE_ONLY);

	MUST(!ioctl(fd, UFFDIO_API, &(struct uffdio_api){ UFFD_API }));
	MUST(!ioctl(fd, UFFDIO_REGISTER, &range));
	use(region, 1);
}

static __attribute__((noinline)) void hot_loads(const char *table, size_t pages)
{
#pragma GCC unroll 1
	for (size_t page = 0; page < pages; page++)
		(void)__atomic_load_n(table + page * PAGE + 24, __ATOMIC_RELAXED);
}

static __attribute__((noinline)) void hot_stores(char *table, size_t pages)
{
#pragma GCC unroll 1
	for (size_t page = 0; page < pages; page++)
		__atomic_store_n((int *)(table + page * PAGE + 40), 1, __ATOMIC_RELAXED);
}

static __attribute__((noinline)) void lukewarm(const char *table, size_t pages)
{
	for (size_t page = 0; page < pages; page++)
		(void)__atomic_load_n(table + page * PAGE, __ATOMIC_RELAXED);
}

/* Taking the rights away empties the TLB. The spot is 64 pages of the table. */
static void hot(int stores)
{
	struct region *other = map("other", PAGES, ANONYMOUS | MAP_POPULATE, -1);
	char *spot = note("spot", hot_table + 1024 * PAGE, PAGES)->base;

	memset(spot, 1, SIZE);
	pause_if_asked();
	for (int round = 0; round < 1000; round++) {
		char *pages = round % 10 ? spot : other->base;

		MUST(!mprotect(pages, SIZE, PROT_NONE));
		MUST(!mprotect(pages, SIZE, PROT_READ | PROT_WRITE));
		if (pages != spot)
			lukewarm(pages, PAGES);
		else if (stores)
			hot_stores(pages, PAGES);
		else
			hot_loads(pages, PAGES);
	}
}

static void loads(void)
{
	hot(0);
}

static void stores(void)
{
	hot(1);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} programs[] = {
		{ "everything", everything }, { "transparent", transparent },
		{ "hugetlb", hugetlb }, { "remap", remap },
		{ "many", many }, { "spin", spin }, { "crash", crash }, { "exec", exec },
		{ "spawn", spawn }, { "churn", churn }, { "own-uffd", own_uffd },
		{ "loads", loads }, { "stores", stores },
	};

	how_to_pause = argc > 2 ? argv[2] : NULL;
	for (size_t i = 0; argc > 1 && i < sizeof(programs) / sizeof(*programs); i++) {
		if (!strcmp(argv[1], programs[i].name)) {
			programs[i].run();
			tell();
			return 0;
		}
	}
	fputs("usage: page_user PROGRAM [sleep|input|signal]\n", stderr);
	return 2;
}
