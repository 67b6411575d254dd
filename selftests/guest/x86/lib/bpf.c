// SPDX-License-Identifier: GPL-2.0
#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/bpf.h>

#include "../../lib/system.h"
#include "bpf.h"

#define INSN(operation, to, from, offset, value) \
	{ .code = (operation), .dst_reg = (to), .src_reg = (from), .off = (offset), .imm = (value) }
#define SET(to, value)	INSN(BPF_ALU64 | BPF_MOV | BPF_K, to, 0, 0, value)
#define EXIT		INSN(BPF_JMP | BPF_EXIT, 0, 0, 0, 0)
/* Load the address of a map's value. This instruction has two halves. */
#define VALUE(to, map)	INSN(BPF_LD | BPF_DW | BPF_IMM, to, BPF_PSEUDO_MAP_VALUE, 0, map)
#define SECOND_HALF	INSN(0, 0, 0, 0, 0)

static int bpf(int command, union bpf_attr *attr)
{
	long result = syscall(SYS_bpf, command, attr, sizeof(*attr));

	MUST(result >= 0);
	return (int)result;
}

/* The kernel wants all of the union that a command does not use to be 0. */
static const union bpf_attr blank;

static int create_map(size_t size)
{
	union bpf_attr attr = blank;

	attr.map_type = BPF_MAP_TYPE_ARRAY;
	attr.key_size = sizeof(uint32_t);
	attr.value_size = size;
	attr.max_entries = 1;
	return bpf(BPF_MAP_CREATE, &attr);
}

static void read_map(int map, void *value)
{
	union bpf_attr attr = blank;
	uint32_t key = 0;

	attr.map_fd = map;
	attr.key = (uintptr_t)&key;
	attr.value = (uintptr_t)value;
	bpf(BPF_MAP_LOOKUP_ELEM, &attr);
}

static int load(enum bpf_prog_type type, const struct bpf_insn *code, size_t bytes)
{
	union bpf_attr attr = blank;

	attr.prog_type = type;
	attr.insns = (uintptr_t)code;
	attr.insn_cnt = bytes / sizeof(*code);
	attr.license = (uintptr_t)"GPL";
	return bpf(BPF_PROG_LOAD, &attr);
}

struct program overflow_counter_load(void)
{
	int map = create_map(sizeof(uint64_t));
	const struct bpf_insn code[] = {
		VALUE(BPF_REG_1, map), SECOND_HALF,
		SET(BPF_REG_0, 1),
		INSN(BPF_STX | BPF_DW | BPF_ATOMIC, BPF_REG_1, BPF_REG_0, 0, BPF_ADD),
		EXIT,
	};

	return (struct program){ load(BPF_PROG_TYPE_PERF_EVENT, code, sizeof(code)), map };
}

uint64_t overflow_counter_read(const struct program *program)
{
	uint64_t count = 0;

	read_map(program->map, &count);
	return count;
}

/* The tracepoint's second argument is the number of the system call. */
struct program snapshot_load(int entries)
{
	int map = create_map(sizeof(struct snapshot));
	const struct bpf_insn code[] = {
		VALUE(BPF_REG_6, map), SECOND_HALF,
		INSN(BPF_LDX | BPF_DW | BPF_MEM, BPF_REG_2, BPF_REG_1, 8, 0),
		INSN(BPF_JMP | BPF_JNE | BPF_K, BPF_REG_2, 0, 6, SYS_getppid),
		INSN(BPF_ALU64 | BPF_MOV | BPF_X, BPF_REG_1, BPF_REG_6, 0, 0),
		INSN(BPF_ALU64 | BPF_ADD, BPF_REG_1, 0, 0, offsetof(struct snapshot, entry)),
		SET(BPF_REG_2, entries * (int)sizeof(struct perf_branch_entry)),
		SET(BPF_REG_3, 0),
		INSN(BPF_JMP | BPF_CALL, 0, 0, 0, BPF_FUNC_get_branch_snapshot),
		INSN(BPF_STX | BPF_DW | BPF_MEM, BPF_REG_6, BPF_REG_0, 0, 0),
		SET(BPF_REG_0, 0),
		EXIT,
	};
	union bpf_attr attr = blank;

	attr.raw_tracepoint.name = (uintptr_t)"sys_enter";
	attr.raw_tracepoint.prog_fd = load(BPF_PROG_TYPE_RAW_TRACEPOINT, code, sizeof(code));
	return (struct program){ bpf(BPF_RAW_TRACEPOINT_OPEN, &attr), map };
}

struct snapshot snapshot_take(const struct program *program)
{
	struct snapshot snapshot;

	getppid();
	read_map(program->map, &snapshot);
	return snapshot;
}
