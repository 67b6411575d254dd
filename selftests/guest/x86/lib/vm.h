/* SPDX-License-Identifier: GPL-2.0 */
/* A KVM guest on an AMD CPU, which runs a loop of known length under its virtual PMU. */
#ifndef XPMU_TEST_X86_VM_H
#define XPMU_TEST_X86_VM_H

#include <stdint.h>

/* Labels in the guest's code */
extern const char guest_start[], guest_nmi[], guest_end[];

#define VM_COUNTER_BITS	48

struct vm {
	int fd, vcpu;
	struct kvm_run *run;
	char *memory;
};

/**
 * struct vm_job - what the guest does, and what it has found
 * @counter: the number of the counter to use
 * @select: its event select while the loop runs
 * @start: its value before the loop, and after each overflow interrupt
 * @rounds: of the loop, which has two instructions, and one of them is a branch
 * @end: the counter's value afterwards
 * @interrupts: how many overflow interrupts the guest has taken
 */
struct vm_job {
	uint32_t counter;
	uint32_t select;
	uint64_t start;
	uint32_t rounds;
	uint32_t interrupts;
	uint64_t end;
};

struct vm vm_create(void);
void vm_destroy(const struct vm *vm);
struct vm_job vm_run(const struct vm *vm, struct vm_job job);

#endif /* XPMU_TEST_X86_VM_H */
