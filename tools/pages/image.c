// SPDX-License-Identifier: GPL-2.0
/* The file is read and not mapped, so that it can shrink under us without harm. */
#include <endian.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <linux/elf.h>

#include "image.h"

#define OWN_BYTE_ORDER	(htole16(1) == 1 ? ELFDATA2LSB : ELFDATA2MSB)
#define LARGEST_TABLE	BIT(30)

struct reader {
	int fd;
	u64 size;
	bool wide;
};

#define ENTRY_SIZE(reader, type) \
	((reader)->wide ? sizeof(struct elf64_##type) : sizeof(struct elf32_##type))

/* These widen a 32-bit file's entries, as far as they are used. */
static struct elf64_hdr header_of(const struct reader *reader, const void *data)
{
	const struct elf32_hdr *narrow = data;

	if (reader->wide)
		return *(const struct elf64_hdr *)data;
	return (struct elf64_hdr){
		.e_machine = narrow->e_machine, .e_phoff = narrow->e_phoff,
		.e_shoff = narrow->e_shoff, .e_phnum = narrow->e_phnum, .e_shnum = narrow->e_shnum,
	};
}

static struct elf64_phdr segment_at(const struct reader *reader, const void *table, u64 i)
{
	const struct elf32_phdr *narrow = (const struct elf32_phdr *)table + i;

	if (reader->wide)
		return ((const struct elf64_phdr *)table)[i];
	return (struct elf64_phdr){
		.p_type = narrow->p_type, .p_offset = narrow->p_offset,
		.p_vaddr = narrow->p_vaddr, .p_memsz = narrow->p_memsz,
	};
}

static struct elf64_shdr section_at(const struct reader *reader, const void *table, u64 i)
{
	const struct elf32_shdr *narrow = (const struct elf32_shdr *)table + i;

	if (reader->wide)
		return ((const struct elf64_shdr *)table)[i];
	return (struct elf64_shdr){
		.sh_type = narrow->sh_type, .sh_offset = narrow->sh_offset,
		.sh_size = narrow->sh_size, .sh_link = narrow->sh_link,
	};
}

static struct elf64_sym symbol_at(const struct reader *reader, const void *table, u64 i)
{
	const struct elf32_sym *narrow = (const struct elf32_sym *)table + i;

	if (reader->wide)
		return ((const struct elf64_sym *)table)[i];
	return (struct elf64_sym){
		.st_name = narrow->st_name, .st_info = narrow->st_info,
		.st_shndx = narrow->st_shndx, .st_value = narrow->st_value,
		.st_size = narrow->st_size,
	};
}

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

static void read_segments(const struct reader *reader, const struct elf64_hdr *header,
			  struct image *image)
{
	u64 nr = header->e_phnum;
	void *table = read_part(reader, header->e_phoff, nr * ENTRY_SIZE(reader, phdr));

	for (u64 i = 0; table && i < nr; i++) {
		struct elf64_phdr segment = segment_at(reader, table, i);

		if (segment.p_type != PT_LOAD)
			continue;
		if (!image->loaded.end) {
			image->loaded.start = segment.p_vaddr;
			image->first_offset = segment.p_offset;
		}
		image->loaded.end = segment.p_vaddr + segment.p_memsz;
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
	struct elf64_shdr symbols = section_at(reader, sections, index);
	struct elf64_shdr names = section_at(reader, sections, symbols.sh_link);
	void *table = read_part(reader, symbols.sh_offset, symbols.sh_size);
	u64 nr = symbols.sh_size / ENTRY_SIZE(reader, sym);

	image->names = read_part(reader, names.sh_offset, names.sh_size);
	for (u64 i = 0; table && image->names && i < nr; i++) {
		struct elf64_sym symbol = symbol_at(reader, table, i);
		u64 type = ELF_ST_TYPE(symbol.st_info), name = symbol.st_name;
		struct range range = { symbol.st_value };

		/* Bit 0 marks Thumb code. */
		if (is_arm && type == STT_FUNC)
			range.start &= ~1ULL;
		range.end = range.start + symbol.st_size;

		if (type != STT_TLS && symbol.st_shndx != SHN_UNDEF && symbol.st_shndx != SHN_ABS &&
		    size_of(range) && name < names.sh_size && image->names[name])
			*APPEND(&image->symbols) = (struct symbol){ range, image->names + name };
	}
	free(table);
	drop_aliases(image);
}

/* A stripped file may still have the symbols that it exports. */
static void read_sections(const struct reader *reader, const struct elf64_hdr *header,
			  struct image *image)
{
	u64 nr = header->e_shnum, best = nr;
	void *table = read_part(reader, header->e_shoff, nr * ENTRY_SIZE(reader, shdr));

	for (u64 i = 0; table && i < nr; i++) {
		struct elf64_shdr section = section_at(reader, table, i);

		if (section.sh_link < nr &&
		    (section.sh_type == SHT_SYMTAB ||
		     (section.sh_type == SHT_DYNSYM && best == nr)))
			best = i;
	}
	if (best < nr)
		read_symbols(reader, table, best, header->e_machine == EM_ARM, image);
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
	struct elf64_hdr header;
	unsigned char *start;
	struct stat64 status;

	*image = (struct image){};
	if (!is_elf(fd) || fstat64(fd, &status))
		return;

	reader.size = status.st_size;
	start = read_part(&reader, 0, sizeof(header));
	if (!start)
		return;

	reader.wide = start[EI_CLASS] == ELFCLASS64;
	header = header_of(&reader, start);
	free(start);
	read_segments(&reader, &header, image);
	read_sections(&reader, &header, image);
}
