// SPDX-License-Identifier: GPL-2.0
/* Keep the report's spaces up to date from perf's records, and enter the samples in them. */
#include <sys/sysmacros.h>

#include "tools/trace/stop.h"
#include "sampler.h"

struct mmap_record {
	struct perf_event_header header;
	u32 pid, tid;
	u64 start, size, offset;
	u32 major, minor;
	u64 inode, generation;
	u32 protection, flags;
	char name[];
};

struct comm_record {
	struct perf_event_header header;
	u32 pid, tid;
	char name[];
};

struct fork_record {
	struct perf_event_header header;
	u32 pid, parent, tid, parent_tid;
};

struct count_record {
	struct perf_event_header header;
	u64 value[2];
};

void read_space(struct report *report, pid_t pid, pid_t thread)
{
	struct space *space = add_space(report, pid, (pid_t)status_number(pid, "PPid", 0));
	struct areas areas;

	read_status(pid, "Name", space->command, sizeof(space->command));
	report->missed[MISSED_HIDDEN] += !read_areas(thread, EVERYWHERE, &areas);
	space_match(space, EVERYWHERE, &areas);
	free_areas(&areas);
}

/* The record does not say which size; nor does /proc, once the mapping is gone. */
static u64 huge_page_size(const struct mmap_record *record)
{
	u64 size = area_figure((pid_t)record->tid, record->start, "KernelPageSize");

	if (size <= BASE_PAGE)
		size = machine_figure("/proc/meminfo", "Hugepagesize:") * 1024;
	return greater(size, BASE_PAGE);
}

static void take_mmap(const struct report *report, const struct mmap_record *record)
{
	struct space *space = space_of(report, (pid_t)record->pid);
	const struct area area = {
		.range = { record->start, record->start + record->size },
		.offset = record->offset,
		.device = makedev(record->major, record->minor),
		.inode = record->inode,
		.page_size = record->flags & MAP_HUGETLB ? huge_page_size(record) : BASE_PAGE,
		.protection = (int)record->protection,
		.shared = record->flags & MAP_SHARED,
		.name = strcmp(record->name, "//anon") != 0 ? (char *)record->name : ANONYMOUS,
	};

	if (space)
		take_area(space, &area);
}

static void take_exec(struct report *report, const struct comm_record *record)
{
	const struct space *before = space_of(report, (pid_t)record->pid);
	struct space *space = add_space(report, (pid_t)record->pid,
					before ? before->parent : getpid());

	snprintf(space->command, sizeof(space->command), "%s", record->name);
}

static void take_fork(struct report *report, const struct fork_record *record)
{
	struct space *parent = space_of(report, (pid_t)record->parent);
	struct space *child;

	if (record->pid == record->parent || !parent)
		return;

	child = add_space(report, (pid_t)record->pid, parent->pid);
	memcpy(child->command, parent->command, sizeof(child->command));
	space_inherit(child, parent);
	/* Each of the parent's pages will fault again, to be copied. */
	space_forget_faults(parent);
}

void take_record(struct report *report, const struct perf_event_header *record)
{
	const struct count_record *count = (const void *)record;

	switch (record->type) {
	case PERF_RECORD_MMAP2:
		take_mmap(report, (const void *)record);
		break;
	case PERF_RECORD_COMM:
		if (record->misc & PERF_RECORD_MISC_COMM_EXEC)
			take_exec(report, (const void *)record);
		break;
	case PERF_RECORD_FORK:
		take_fork(report, (const void *)record);
		break;
	case PERF_RECORD_LOST:
		report->missed[MISSED_LOST] += count->value[1];
		break;
	case PERF_RECORD_LOST_SAMPLES:
		report->missed[MISSED_UNSAMPLED] += count->value[0];
		break;
	case PERF_RECORD_THROTTLE:
		report->missed[MISSED_THROTTLED]++;
		break;
	}
}

/* Nothing of the program's is above its stack. */
static bool is_programs(const struct space *space, const struct sample *sample, u64 address,
			enum mode mode)
{
	if ((sample->head.header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER)
		return address < -UNKNOWN_PIECE;
	return mode != HOT && first_extent(space, (struct range){ address, END_OF_MEMORY });
}

/* A store's address is worked out from its instruction, which takes an open file. */
static void note_no_address(struct report *report, struct space *space, const struct mapping *code)
{
	report->missed[MISSED_NO_ADDRESS]++;
	if (code->file && code->file->is_read && !space->lacked_descriptors) {
		space->lacked_descriptors = true;
		report->missed[MISSED_DESCRIPTORS]++;
	}
}

void take_sample(struct report *report, const struct source *source, const struct sample *sample)
{
	struct space *space = space_of(report, (pid_t)sample->head.pid);
	pid_t thread = (pid_t)sample->head.tid;
	u64 address = sample->address;
	struct mapping *mapping;

	if (!space || (source->accept && !source->accept(space, sample, &address)) ||
	    !is_programs(space, sample, address, report->request.mode))
		return;

	if (report->request.mode == HOT) {
		report->samples++;
		mapping = find_mapping(space, thread, sample->head.ip);
		tally_add(&mapping->code, sample->head.ip, 1);
		if (!address)
			note_no_address(report, space, mapping);
	}
	if (!address)
		return;

	mapping = find_mapping(space, thread, address);
	if (report->request.mode == HOT)
		tally_add(&mapping->data, address, 1);
	else if (is_kernels(&mapping->area))
		return;
	ranges_add(&mapping->used, page_around(address, mapping->area.page_size));
	if (source->attr.type == PERF_TYPE_SOFTWARE)
		note_fault(report, space, mapping, address);
}
