// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "chaos.h"
#include "events.h"
#include "system.h"
#include "work.h"

#define SLOTS		20
#define HOTPLUG_EVERY	1000
#define RING_PAGES	3

#define ONE_OF(...)	one_of((const uint64_t[]){ __VA_ARGS__ },			\
			       sizeof((const uint64_t[]){ __VA_ARGS__ }) / sizeof(uint64_t))

struct slot {
	bool open;
	int fd;
	pid_t pid;
	int cpu;
	uint64_t count;
	struct perf_event_mmap_page *ring;
};

static struct chaos *self;
static struct slot slots[SLOTS];
static unsigned short state[3];
static int offline_cpu;

static unsigned int below(unsigned int limit)
{
	return (unsigned int)nrand48(state) % limit;
}

static bool one_in(unsigned int cases)
{
	return !below(cases);
}

static uint64_t one_of(const uint64_t *values, size_t nr)
{
	return values[below(nr)];
}

static struct slot *any_slot(void)
{
	return &slots[below(SLOTS)];
}

static uint64_t any_period(void)
{
	return ONE_OF(1, 1, 2, 97, 10007, 100003, MILLION, 1ULL << 31, (1ULL << 40) + 1);
}

static void choose_event(struct perf_event_attr *attr)
{
	attr->type = ONE_OF(PERF_TYPE_HARDWARE, PERF_TYPE_HARDWARE, PERF_TYPE_HW_CACHE,
			    PERF_TYPE_HW_CACHE, PERF_TYPE_RAW, PERF_TYPE_RAW, PERF_TYPE_SOFTWARE);

	switch (attr->type) {
	case PERF_TYPE_HARDWARE:
		attr->config = below(one_in(3) ? PERF_COUNT_HW_MAX : 2);
		break;
	case PERF_TYPE_HW_CACHE:
		attr->config = one_in(2) ? below(7) | below(3) << 8 | below(2) << 16 :
			       (PERF_COUNT_HW_CACHE_DTLB + below(2)) | 1 << 16;
		break;
	case PERF_TYPE_RAW:
		/* Some with constraints on x86 and POWER */
		attr->config = one_in(2) ? below(256) :
			       ONE_OF(0xff, 0xc4, 0x1b7, 0x1bb, 0x100b, 0x300, 0x46080, 0x26080,
				      0x200f2, 0x500fa, 0x600f4, 0x401e0, 0x81d0, 0x82d0);
		if (attr->config == 0x1b7 || attr->config == 0x1bb || attr->config == 0x100b)
			attr->config1 = ONE_OF(0x101, 0x102, 0x201);
		break;
	default:
		attr->config = PERF_COUNT_SW_CONTEXT_SWITCHES;
	}
}

static void choose_sampling(struct perf_event_attr *attr)
{
	attr->freq = one_in(4);
	attr->sample_period = attr->freq ? 1 + below(500) : any_period();
	attr->precise_ip = one_in(4) ? below(4) : 0;
	attr->sample_regs_intr = 1;
	attr->branch_sample_type = ONE_OF(PERF_SAMPLE_BRANCH_ANY, PERF_SAMPLE_BRANCH_ANY_CALL,
					  PERF_SAMPLE_BRANCH_CALL_STACK);

	for (unsigned int i = below(4); i--;)
		attr->sample_type |= ONE_OF(PERF_SAMPLE_IP, PERF_SAMPLE_TID, PERF_SAMPLE_ADDR,
					    PERF_SAMPLE_READ, PERF_SAMPLE_CALLCHAIN,
					    PERF_SAMPLE_PERIOD, PERF_SAMPLE_BRANCH_STACK,
					    PERF_SAMPLE_DATA_SRC, PERF_SAMPLE_REGS_INTR);
}

static void spoil(struct perf_event_attr *attr)
{
	__u64 *words[] = { &attr->config, &attr->config, &attr->config1, &attr->config2,
			   &attr->branch_sample_type, &attr->sample_regs_intr };

	*words[below(sizeof(words) / sizeof(*words))] ^= 1ULL << below(64);
	attr->exclude_idle = one_in(8);
	attr->exclude_host = one_in(8);
}

static void choose_attr(struct perf_event_attr *attr, bool leads, bool per_task)
{
	choose_event(attr);
	if (one_in(3))
		choose_sampling(attr);

	attr->disabled = one_in(4);
	attr->enable_on_exec = one_in(8);
	attr->inherit = one_in(3);
	attr->pinned = leads && per_task && one_in(16);
	attr->exclusive = leads && one_in(32);
	attr->exclude_kernel = one_in(4);
	attr->exclude_user = one_in(8);
	if (one_in(8))
		spoil(attr);
}

/* An inherited event of all CPUs cannot be mapped. */
static void map(struct slot *slot)
{
	void *ring = mmap(NULL, RING_PAGES * sysconf(_SC_PAGESIZE), PROT_READ, MAP_SHARED,
			  slot->fd, 0);

	slot->ring = ring == MAP_FAILED ? NULL : ring;
}

static void unmap(struct slot *slot)
{
	if (slot->ring) {
		self->samples += slot->ring->data_head > 0;
		MUST(!munmap(slot->ring, RING_PAGES * sysconf(_SC_PAGESIZE)));
	}
	slot->ring = NULL;
}

static void empty(struct slot *slot)
{
	unmap(slot);
	MUST(!slot->open || !close(slot->fd));
	slot->open = false;
}

static void do_close(void)
{
	empty(any_slot());
}

static bool is_fair_refusal(int error)
{
	/* The last is for a CPU that is offline. */
	return error == EINVAL || error == ENOENT || error == EOPNOTSUPP || error == ENODEV;
}

static void do_open(void)
{
	struct slot *slot = any_slot();
	struct perf_event_attr *attr = ATTR();
	struct slot *leader = any_slot();
	bool leads;

	empty(slot);
	leads = !leader->open || one_in(2);
	*slot = (struct slot){ .pid = leader->pid, .cpu = leader->cpu };
	if (leads) {
		slot->pid = (pid_t)ONE_OF(0, 0, self->victim, -1);
		slot->cpu = slot->pid < 0 || one_in(4) ? (int)below(self->cpus) : -1;
	}

	choose_attr(attr, leads, slot->pid >= 0);
	slot->fd = event_open_at(attr, slot->pid, slot->cpu, leads ? NO_GROUP : leader->fd);
	slot->open = slot->fd >= 0;
	MUST(slot->open || is_fair_refusal(-slot->fd));
	if (slot->open && attr->sample_period && one_in(2))
		map(slot);
	self->opened += slot->open;
	self->refused += !slot->open;
}

static void do_toggle(void)
{
	struct slot *slot = any_slot();

	MUST(!slot->open || !ioctl(slot->fd, one_in(3) ? PERF_EVENT_IOC_DISABLE :
				   PERF_EVENT_IOC_ENABLE, one_in(2) ? PERF_IOC_FLAG_GROUP : 0));
}

static void do_change_period(void)
{
	struct slot *slot = any_slot();
	uint64_t period = any_period();

	MUST(!slot->open || !ioctl(slot->fd, PERF_EVENT_IOC_PERIOD, &period) || errno == EINVAL);
}

/* A pinned event that could not run reads as empty. */
static void do_read(void)
{
	struct slot *slot = any_slot();
	struct reading now;

	if (!slot->open || !read(slot->fd, &now, sizeof(now)))
		return;

	/* A wrap that is counted where there was none adds more than any CPU could. */
	MUST(now.count >= slot->count && now.count <= 100 * now.running + MILLION);
	self->counted += now.count > slot->count;
	slot->count = now.count;
}

static void do_remap(void)
{
	struct slot *slot = any_slot();

	if (slot->ring)
		unmap(slot);
	else if (slot->open)
		map(slot);
}

static void do_work(void)
{
	spin(2 + 2ULL * below(5000));
	if (one_in(4))
		sched_yield();
}

static void do_fork(void)
{
	bool execs = one_in(2);
	pid_t child = fork();

	if (!child) {
		spin(1000);
		MUST(!execs || !execl("/proc/self/exe", "chaos", CHAOS_EXEC, NULL));
		_exit(0);
	}
	reap(child);
	self->forks++;
}

/* It fails if the CPU is offline. */
static void do_migrate(void)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(below(self->cpus), &cpus);
	MUST(!sched_setaffinity(one_in(2) ? self->victim : 0, sizeof(cpus), &cpus) ||
	     errno == EINVAL);
}

static void do_hotplug(void)
{
	if (offline_cpu) {
		set_cpu_online(offline_cpu, 1);
		offline_cpu = 0;
	} else {
		offline_cpu = 1 + (int)below(self->cpus - 1);
		set_cpu_online(offline_cpu, 0);
		self->unplugged++;
	}
}

static const struct {
	unsigned int in_a_thousand;
	void (*operation)(void);
} mix[] = {
	{ 300, do_open }, { 50, do_close }, { 200, do_toggle }, { 100, do_change_period },
	{ 200, do_read }, { 50, do_remap }, { 75, do_work }, { 20, do_migrate }, { 5, do_fork },
};

void chaos_run(struct chaos *chaos)
{
	self = chaos;
	for (int i = 0; i < 3; i++)
		state[i] = (unsigned short)(chaos->seed * 0x9e3779b97f4a7c15 >> 16 * (i + 1));

	for (unsigned long done = 0; done < chaos->operations; done++) {
		unsigned int choice = below(1000), i = 0;

		for (; choice >= mix[i].in_a_thousand; i++)
			choice -= mix[i].in_a_thousand;
		mix[i].operation();

		/* It is so rare that, left to chance, a short run could do without. */
		if (chaos->hotplugs && done % HOTPLUG_EVERY == HOTPLUG_EVERY / 2)
			do_hotplug();
	}

	if (offline_cpu)
		set_cpu_online(offline_cpu, 1);
	for (int i = 0; i < SLOTS; i++)
		empty(&slots[i]);
}
