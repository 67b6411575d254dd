// SPDX-License-Identifier: GPL-2.0
/*
 * hot, from Intel's precise samples, under either driver. The events are from its perfmon lists.
 *
 * Before Haswell, no event for TLB misses has a data address. A slow load has one, and says whether
 * it missed the TLB; and a store's can be worked out, since the sample has the registers.
 */
#include <sys/syscall.h>
#include <unistd.h>

#include "tools/lib/machine.h"
#include "sampler.h"
#include "store.h"

/* A prime, so that the samples do not fall into step with a loop. */
#define DEFAULT_PERIOD		503
#define SHORTEST_PERIOD		33
/* In cycles. A walk of the page tables takes longer than this. */
#define SLOW_LOAD		16

/* By perf's numbers: AX, BX, CX, DX, SI, DI, BP and SP; and R8 to R15. */
#define GENERAL_REGISTERS	0xff00ffULL
#define NR_REGISTERS		16

/* If @miss_loads is 0 or is refused, @slow_loads does for it. */
struct cpu {
	const char *names;
	u64 miss_loads;
	u64 slow_loads;
	u64 miss_stores;
	bool stores_have_addresses;
};

/* By caps/pmu_name, each with a space on either side. */
static const struct cpu cpus[] = {
	{ " westmere ", 0, 0x100b, 0x010c },
	{ " sandybridge sandybridge-ep ivybridge ", 0, 0x01cd, 0x12d0 },
	{ " haswell broadwell skylake icelake sapphire_rapids granite_rapids ",
	  0x11d0, 0x01cd, 0x12d0, true },
};

static bool missed_the_tlb(const struct space *space __always_unused, const struct sample *sample,
			   u64 *address __always_unused)
{
	return sample->rest[0] >> PERF_MEM_TLB_SHIFT & PERF_MEM_TLB_MISS;
}

static bool read_instruction(const struct space *space, u64 ip, u8 code[LONGEST_INSTRUCTION])
{
	const struct mapping *mapping = mapping_at(space, ip);

	return mapping && mapping->file && !(mapping->area.protection & PROT_WRITE) &&
	       pread64(mapping->file->fd, code, LONGEST_INSTRUCTION,
		       (off64_t)(mapping->area.offset + ip - mapping->area.range.start)) > 0;
}

static bool decode_store(const struct space *space, const struct sample *sample, u64 *address)
{
	static const u8 by_encoding[NR_REGISTERS] = {
		0, 2, 3, 1, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15
	};
	/* After the data source and the ABI */
	const u64 *sampled = &sample->rest[2];
	u8 code[LONGEST_INSTRUCTION] = {};
	u64 registers[NR_REGISTERS];

	*address = 0;
	if (!(sample->head.header.misc & PERF_RECORD_MISC_EXACT_IP) ||
	    sample->rest[1] != PERF_SAMPLE_REGS_ABI_64 ||
	    !read_instruction(space, sample->head.ip, code))
		return true;

	for (int i = 0; i < NR_REGISTERS; i++)
		registers[i] = sampled[by_encoding[i]];
	*address = address_stored_to(code, sample->head.ip, registers);
	return true;
}

/* Without the LBR, as in a virtual machine, samples are of the next instruction. */
static struct source source(u64 config, u64 period)
{
	struct source source = { {
		.type = PERF_TYPE_RAW,
		.config = config,
		.sample_period = period,
		.sample_type = SAMPLE_FIELDS,
		.exclude_kernel = 1,
		.precise_ip = 2,
	} };
	char level[16];

	/* The stock driver puts one event more than the period between two precise samples. */
	if (access(PMU_FOLDER "cpu/caps/xpmu_table", F_OK))
		source.attr.sample_period--;
	if (xpmu_read_line(PMU_FOLDER "cpu/caps/max_precise", level, sizeof(level)) && *level < '2')
		source.attr.precise_ip = 1;
	return source;
}

/* Whether each event opens, but not both in one group. */
static bool take_turns(struct perf_event_attr first, struct perf_event_attr second)
{
	long leader, member;

	first.size = sizeof(first);
	second.size = sizeof(second);
	first.disabled = 1;
	leader = syscall(SYS_perf_event_open, &first, 0, -1, -1, 0);
	if (leader < 0)
		return false;

	member = syscall(SYS_perf_event_open, &second, 0, -1, leader, 0);
	if (member >= 0)
		close((int)member);
	close((int)leader);
	return member < 0 && !try_event(&second);
}

/* Returns the events, in words. */
static const char *write_recipe(const struct cpu *cpu, u64 period, struct recipe *recipe)
{
	struct source *loads = &recipe->source[0], *stores = &recipe->source[1];

	recipe->nr_sources = 2;
	*stores = source(cpu->miss_stores, period);
	stores->optional = true;
	if (!cpu->stores_have_addresses) {
		stores->attr.sample_type |= PERF_SAMPLE_REGS_INTR;
		stores->attr.sample_regs_intr = GENERAL_REGISTERS;
		stores->accept = decode_store;
	}

	*loads = source(cpu->miss_loads, period);
	if (cpu->miss_loads && !try_event(&loads->attr))
		return "loads or stores that miss the TLB";

	*loads = source(cpu->slow_loads, period);
	loads->attr.config1 = SLOW_LOAD;
	loads->accept = missed_the_tlb;
	/* Load latency may need PEBS to itself. Each event then runs for half of the time. */
	if (take_turns(loads->attr, stores->attr)) {
		loads->attr.sample_period = period / 2;
		stores->attr.sample_period = period / 2;
	}
	return "stores or tracked slow loads that miss the TLB";
}

static const struct cpu *find_cpu(struct xpmu_reason *why_not)
{
	char name[64], word[sizeof(name) + 2];

	if (!xpmu_read_line(PMU_FOLDER "cpu/caps/pmu_name", name, sizeof(name)) ||
	    access(PMU_FOLDER "cpu/caps/max_precise", F_OK)) {
		xpmu_say(why_not, "there is no Intel PMU named cpu");
		return NULL;
	}

	snprintf(word, sizeof(word), " %s ", name);
	for (size_t i = 0; i < ARRAY_SIZE(cpus); i++)
		if (strstr(cpus[i].names, word))
			return &cpus[i];

	xpmu_say(why_not, "%s has no known event that gives the address of a TLB miss; "
		 "Intel's cores have from Westmere on", name);
	return NULL;
}

static bool works(const struct request *request, struct xpmu_reason *why_not)
{
	const struct cpu *cpu = find_cpu(why_not);
	struct recipe recipe = {};
	int error;

	if (!cpu)
		return false;
	if (request->period && request->period < SHORTEST_PERIOD)
		die("--period is at least %d with PEBS", SHORTEST_PERIOD);

	write_recipe(cpu, request->period ?: DEFAULT_PERIOD, &recipe);
	error = try_event(&recipe.source[0].attr);
	if (error)
		say_why_refused(why_not, error);
	return !error;
}

static void run(struct report *report)
{
	struct recipe recipe = {};

	report->period = report->request.period ?: DEFAULT_PERIOD;
	report->events = write_recipe(find_cpu(&(struct xpmu_reason){}), report->period, &recipe);
	sample_target(report, &recipe);
}

const struct method pebs_method = { "pebs", BIT(HOT), works, run };
