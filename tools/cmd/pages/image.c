// SPDX-License-Identifier: GPL-2.0
/* The file is read and not mapped, so that it can shrink under us without harm. */
#include <elf.h>
#include <endian.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "image.h"

#define OWN_BYTE_ORDER	(__BYTE_ORDER == __LITTLE_ENDIAN ? ELFDATA2LSB : ELFDATA2MSB)
#define LARGEST_TABLE	(1U << 30)

struct reader {
	int fd;
	u64 size;
	bool wide;
};

#define ENTRY_SIZE(reader, type)	((reader)->wide ? sizeof(Elf64_##type) : sizeof(Elf32_##type))
#define FIELD(reader, type, table, i, field)					\
	((reader)->wide ? (u64)((const Elf64_##type *)(table))[i].field :	\
			  (u64)((const Elf32_##type *)(table))[i].field)

/* With a zero byte after it; or NULL if the file does not have it all. */
static void *read_part(const struct reader *reader, u64 offset, u64 size)
{
	char *part;

	if (offset > reader->size || size > reader->size - offset || size > LARGEST_TABLE)
		return NULL;

	part = calloc(size + 1, 1);
	if (part && pread64(reader->fd, part, size, (off64_t)offset) != (ssize_t)size) {
		free(part);
		return NULL;
	}
	return part;
}

static void read_segments(const struct reader *reader, const void *header, struct image *image)
{
	u64 nr = FIELD(reader, Ehdr, header, 0, e_phnum);
	void *table = read_part(reader, FIELD(reader, Ehdr, header, 0, e_phoff),
				nr * ENTRY_SIZE(reader, Phdr));

	for (u64 i = 0; table && i < nr; i++) {
		u64 start = FIELD(reader, Phdr, table, i, p_vaddr);

		if (FIELD(reader, Phdr, table, i, p_type) != PT_LOAD)
			continue;
		if (!image->loaded.end) {
			image->loaded.start = start;
			image->first_offset = FIELD(reader, Phdr, table, i, p_offset);
		}
		image->loaded.end = start + FIELD(reader, Phdr, table, i, p_memsz);
	}
	free(table);
}

/* Of several names for one thing, the first has the fewest leading underscores. */
static int by_place(const void *one, const void *other)
{
	const struct symbol *a = one, *b = other;

	return order(a->range.start, b->range.start) ?: order(b->range.end, a->range.end) ?:
	       order(strspn(a->name, "_"), strspn(b->name, "_")) ?: strcmp(a->name, b->name);
}

static void drop_aliases(struct image *image)
{
	size_t kept = 0;

	SORT(&image->symbols, by_place);
	for_each(symbol, &image->symbols)
		if (!kept || symbol->range.start >= image->symbols.item[kept - 1].range.end)
			image->symbols.item[kept++] = *symbol;
	image->symbols.nr = kept;
}

static void read_symbols(const struct reader *reader, const void *sections, u64 index, bool is_arm,
			 struct image *image)
{
	u64 link = FIELD(reader, Shdr, sections, index, sh_link);
	u64 size = FIELD(reader, Shdr, sections, index, sh_size);
	u64 names_size = FIELD(reader, Shdr, sections, link, sh_size);
	void *table = read_part(reader, FIELD(reader, Shdr, sections, index, sh_offset), size);

	image->names = read_part(reader, FIELD(reader, Shdr, sections, link, sh_offset), names_size);
	for (u64 i = 0; table && image->names && i < size / ENTRY_SIZE(reader, Sym); i++) {
		u64 type = ELF32_ST_TYPE(FIELD(reader, Sym, table, i, st_info));
		u64 section = FIELD(reader, Sym, table, i, st_shndx);
		u64 name = FIELD(reader, Sym, table, i, st_name);
		struct range range = { FIELD(reader, Sym, table, i, st_value) };

		/* Bit 0 marks Thumb code. */
		if (is_arm && type == STT_FUNC)
			range.start &= ~1ULL;
		range.end = range.start + FIELD(reader, Sym, table, i, st_size);

		if (type != STT_TLS && section != SHN_UNDEF && section != SHN_ABS &&
		    size_of(range) && name < names_size && image->names[name])
			*APPEND(&image->symbols) = (struct symbol){ range, image->names + name };
	}
	free(table);
	drop_aliases(image);
}

/* A stripped file may still have the symbols that it exports. */
static void read_sections(const struct reader *reader, const void *header, struct image *image)
{
	u64 nr = FIELD(reader, Ehdr, header, 0, e_shnum), best = nr;
	void *table = read_part(reader, FIELD(reader, Ehdr, header, 0, e_shoff),
				nr * ENTRY_SIZE(reader, Shdr));

	for (u64 i = 0; table && i < nr; i++) {
		u64 type = FIELD(reader, Shdr, table, i, sh_type);

		if (FIELD(reader, Shdr, table, i, sh_link) < nr &&
		    (type == SHT_SYMTAB || (type == SHT_DYNSYM && best == nr)))
			best = i;
	}
	if (best < nr)
		read_symbols(reader, table, best,
			     FIELD(reader, Ehdr, header, 0, e_machine) == EM_ARM, image);
	free(table);
}

bool is_elf(int fd)
{
	unsigned char ident[EI_NIDENT];

	return pread(fd, ident, sizeof(ident), 0) == sizeof(ident) &&
	       !memcmp(ident, ELFMAG, SELFMAG) && ident[EI_DATA] == OWN_BYTE_ORDER;
}

void read_image(int fd, struct image *image)
{
	struct reader reader = { .fd = fd };
	unsigned char *header;
	struct stat64 status;

	*image = (struct image){};
	if (!is_elf(fd) || fstat64(fd, &status))
		return;

	reader.size = status.st_size;
	header = read_part(&reader, 0, sizeof(Elf64_Ehdr));
	if (!header)
		return;

	reader.wide = header[EI_CLASS] == ELFCLASS64;
	read_segments(&reader, header, image);
	read_sections(&reader, header, image);
	free(header);
}
