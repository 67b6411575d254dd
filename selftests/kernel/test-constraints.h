/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The raw codes of the table test-constraints. Each of them counts instructions;
 * the tag in bits 15-8 only picks the rules that it is under.
 */
#ifndef XPMU_TEST_CONSTRAINTS_H
#define XPMU_TEST_CONSTRAINTS_H

#define TEST_CODE(tag)		((tag) << 8 | 0x08)

#define TEST_ANYWHERE		TEST_CODE(0x00)
#define TEST_ON_PMN0		TEST_CODE(0x01)
#define TEST_ON_PMN01		TEST_CODE(0x02)
#define TEST_ON_PMN3		TEST_CODE(0x03)	/* which can neither sample nor filter */
#define TEST_AWAKE_ON_PMN0	TEST_CODE(0x04)	/* synonyms, but only for a task's events */
#define TEST_AWAKE		TEST_CODE(0x05)
#define TEST_MUX_A		TEST_CODE(0x10)
#define TEST_MUX_B		TEST_CODE(0x11)
#define TEST_EITHER_A		TEST_CODE(0x12)	/* synonyms, one for each setting */
#define TEST_EITHER_B		TEST_CODE(0x13)
#define TEST_POOLED		TEST_CODE(0x20)	/* room for two */
#define TEST_GROUPS_01		TEST_CODE(0x30)
#define TEST_GROUPS_12		TEST_CODE(0x31)
#define TEST_GROUPS_02		TEST_CODE(0x32)
#define TEST_DEPENDANT		TEST_CODE(0x40)
#define TEST_PROVIDER		TEST_CODE(0x41)
#define TEST_UNDERSTUDY		TEST_CODE(0x42)	/* synonyms, of which the second provides */
#define TEST_UNDERSTUDY_ON	TEST_CODE(0x43)
#define TEST_PAIR		TEST_CODE(0x50)	/* takes PMN0 and PMN1, or PMN2 and PMN3 */
#define TEST_NARROW		TEST_CODE(0x51)	/* uses only TEST_NARROW_BITS of its counter */

#define TEST_NARROW_BITS	20
#define TEST_MIN_PERIOD		1000

#endif /* XPMU_TEST_CONSTRAINTS_H */
