// SPDX-License-Identifier: GPL-2.0
/* The pure parts of `xpmu pages`: its sets, its ELF reader and its decoder of stores. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "lib/harness.h"

#include "tools/pages/image.h"
#include "tools/pages/store.h"

#define UNIVERSE	20000

static struct range random_range(u64 longest)
{
	u64 start = random() % (UNIVERSE - longest);

	return (struct range){ start, start + random() % longest };
}

TEST(sets_and_tallies_agree_with_arrays)
{
	static char member[UNIVERSE];
	static u64 count[UNIVERSE];
	struct ranges set = {};
	struct tally tally = {};

	srandom(1);
	for (int step = 1; step <= 30000; step++) {
		struct range range = random_range(4);
		u64 members = 0, counted = 0;

		ranges_add(&set, range);
		memset(member + range.start, 1, size_of(range));
		tally_add(&tally, range.start, 3);
		count[range.start] += 3;
		/* At first, so seldom that they have to tidy themselves. */
		if (step % (step < 10000 ? 5000 : 50))
			continue;

		range = random_range(300);
		ranges_remove(&set, range);
		memset(member + range.start, 0, size_of(range));

		range = random_range(2000);
		for (u64 at = range.start; at < range.end; at++) {
			members += member[at];
			counted += count[at];
		}
		ASSERT_EQ(ranges_within(&set, range), members);
		ASSERT_EQ(tally_within(&tally, range), counted);
	}
	free(set.item);
	free(tally.item);
}

TEST(moving_a_range_leaves_the_rest)
{
	struct ranges from = {}, to = {};

	ranges_add(&from, (struct range){ 1300, 1400 });
	ranges_add(&from, (struct range){ 1100, 1200 });
	ranges_move(&from, (struct range){ 1150, 1310 }, &to, -1000ULL);

	EXPECT_EQ(ranges_within(&from, (struct range){ 1150, 1310 }), 0ULL);
	EXPECT_EQ(ranges_within(&from, (struct range){ 0, UNIVERSE }), 140ULL);
	EXPECT_EQ(ranges_within(&to, (struct range){ 150, 200 }), 50ULL);
	EXPECT_EQ(ranges_within(&to, (struct range){ 300, 310 }), 10ULL);
	EXPECT_EQ(ranges_within(&to, (struct range){ 0, UNIVERSE }), 60ULL);
	free(from.item);
	free(to.item);
}

char planted_first[100] = { 1 }, planted_second[5000];

static const struct symbol *find_symbol(const struct image *image, const char *name)
{
	for_each(symbol, &image->symbols)
		if (!strcmp(symbol->name, name))
			return symbol;
	return NULL;
}

static void free_image(struct image *image)
{
	free(image->symbols.item);
	free(image->names);
}

TEST(symbols_are_where_the_linker_put_them)
{
	const struct symbol *first, *second;
	struct image image;

	read_image(open("/proc/self/exe", O_RDONLY), &image);
	first = find_symbol(&image, "planted_first");
	second = find_symbol(&image, "planted_second");
	ASSERT_TRUE(first && second);
	EXPECT_EQ(second->range.start - first->range.start,
		  (size_t)planted_second - (size_t)planted_first);
	EXPECT_TRUE(contains(image.loaded, second->range.end - 1));
	free_image(&image);
}

/* The headers are at the file's two ends. */
TEST(damaged_files_do_no_harm)
{
	int original = open("/bin/sh", O_RDONLY), copy = memfd_create("damaged", 0);
	unsigned int with_symbols = 0;
	struct stat status;
	char *bytes;

	ASSERT_EQ(fstat(original, &status), 0);
	bytes = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, original, 0);
	srandom(2);
	for (int round = 0; round < 2000; round++) {
		struct image image;

		ASSERT_EQ(pwrite(copy, bytes, status.st_size, 0), status.st_size);
		for (int i = 0; i < 20; i++) {
			long at = random() % (i ? 2000 : 64), value = random();

			ASSERT_EQ(pwrite(copy, &value, 1, i % 2 ? status.st_size - 1 - at : at), 1);
		}
		if (round % 4 == 0)
			ASSERT_EQ(ftruncate(copy, random() % (round % 8 ? status.st_size : 99)), 0);

		read_image(copy, &image);
		for_each(symbol, &image.symbols)
			ASSERT_TRUE(strlen(symbol->name) && size_of(symbol->range));
		with_symbols += image.symbols.nr > 0;
		free_image(&image);
	}
	EXPECT_GT(with_symbols, 500U);
	EXPECT_LT(with_symbols, 1500U);
}

#ifdef __x86_64__

/* The assembler encodes it. It is never run. */
#define ASSEMBLE(text) ({								\
	const u8 *code_;								\
											\
	asm(".pushsection .rodata\n9: " text "\n.fill 15\n.popsection\n"		\
	    "lea 9b(%%rip), %0" : "=r" (code_));					\
	code_;										\
})

#define IP		0x400000
#define DECODE(text)	address_stored_to(ASSEMBLE(text), IP, value)

enum { AX, CX, DX, BX, SP, BP, SI, DI, R8, R9, R10, R11, R12, R13, R14, R15 };

TEST(stores_are_decoded_as_they_are_assembled)
{
	u64 value[16];

	for (int i = 0; i < 16; i++)
		value[i] = (u64)random() << 8;

	EXPECT_EQ(DECODE("mov %%al, (%%rdi)"), value[DI]);
	EXPECT_EQ(DECODE("mov %%r9, -8(%%rbp)"), value[BP] - 8);
	EXPECT_EQ(DECODE("movw $1, 0x1000(%%rsp)"), value[SP] + 0x1000);
	EXPECT_EQ(DECODE("movb $1, (%%r13)"), value[R13]);
	EXPECT_EQ(DECODE("incq (%%r12)"), value[R12]);
	EXPECT_EQ(DECODE("lock addl $1, -300(%%rbx, %%r12, 8)"), value[BX] + 8 * value[R12] - 300);
	EXPECT_EQ(DECODE("xor %%eax, 0x601000(, %%rcx, 4)"), 4 * value[CX] + 0x601000);
	EXPECT_EQ(DECODE("movsd %%xmm9, 8(%%rdx, %%rsi)"), value[DX] + value[SI] + 8);
	EXPECT_EQ(DECODE("movdqa %%xmm0, 16(%%rax)"), value[AX] + 16);
	EXPECT_EQ(DECODE("vmovups %%ymm1, 32(%%rdi)"), value[DI] + 32);
	EXPECT_EQ(DECODE("vmovdqu %%ymm1, (%%r8, %%r15, 2)"), value[R8] + 2 * value[R15]);

	EXPECT_EQ(DECODE("mov %%eax, 9b + 100(%%rip)"), IP + 100ULL);
	EXPECT_EQ(DECODE("movb $1, 9b - 100(%%rip)"), IP - 100ULL);
	EXPECT_EQ(DECODE("movw $1, 9b + 100(%%rip)"), IP + 100ULL);
	EXPECT_EQ(DECODE("movq $1, 9b + 100(%%rip)"), IP + 100ULL);

	EXPECT_EQ(DECODE("mov (%%rdi), %%rdi"), 0ULL);
	EXPECT_EQ(DECODE("xchg %%rdi, (%%rdi)"), 0ULL);
	EXPECT_EQ(DECODE("mov %%eax, %%fs:8(%%rdi)"), 0ULL);
	EXPECT_EQ(DECODE("mov %%eax, (%%edi)"), 0ULL);
	EXPECT_EQ(DECODE("call *(%%rdi)"), 0ULL);
	EXPECT_EQ(DECODE("rep stosb"), 0ULL);
}

#endif

TEST_HARNESS_MAIN
