/* SPDX-License-Identifier: GPL-2.0 */
/* Where an x86-64 instruction has stored, worked out from its bytes and the registers after it. */
#ifndef XPMU_PAGES_STORE_H
#define XPMU_PAGES_STORE_H

#include "tools/cmd/command.h"

#define LONGEST_INSTRUCTION	15

/*
 * @registers are in the order of their encodings. The result is 0 for an instruction
 * that may have changed what its address is made of, or that is not known here.
 */
u64 address_stored_to(const u8 code[LONGEST_INSTRUCTION], u64 ip, const u64 registers[16]);

#endif /* XPMU_PAGES_STORE_H */
