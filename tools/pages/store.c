// SPDX-License-Identifier: GPL-2.0
/* The encodings are from Intel's SDM, volume 2, chapter 2 and appendix A. */
#include "store.h"

#define OPERAND_SIZE	0x66
#define TWO_BYTES	0x0f00
#define REX_B		BIT(0)
#define REX_X		BIT(1)
#define REX_W		BIT(3)

#define RSP		4
#define RBP		5

/* How many bytes of constant follow the address. */
enum constant { NONE, BYTE, FULL, NOT_A_STORE };

struct cursor {
	const u8 *code;
	unsigned int at;
	unsigned int rex;
	bool narrow;
};

static u8 next_byte(struct cursor *cursor)
{
	return cursor->at++ < LONGEST_INSTRUCTION ? cursor->code[cursor->at - 1] : 0;
}

static u64 next_displacement(struct cursor *cursor, unsigned int size)
{
	u64 value = 0, sign = size ? BIT_ULL(8 * size - 1) : 0;

	for (unsigned int i = 0; i < size; i++)
		value |= (u64)next_byte(cursor) << 8 * i;
	return (value ^ sign) - sign;
}

/* Any other prefix, such as FS, comes out as an opcode that is no store. */
static unsigned int next_opcode(struct cursor *cursor)
{
	u8 byte = next_byte(cursor);

	for (; byte == OPERAND_SIZE || byte == 0xf0 || byte == 0xf2 || byte == 0xf3;
	     byte = next_byte(cursor))
		cursor->narrow |= byte == OPERAND_SIZE;
	if ((byte & 0xf0) == 0x40) {
		cursor->rex = byte;
		byte = next_byte(cursor);
	}

	/* VEX has REX's bits inverted, and stands for the 0x0f. */
	if (byte == 0xc4) {
		byte = next_byte(cursor);
		cursor->rex = ~byte >> 5 & (REX_X | REX_B);
		if ((byte & 0x1f) != 1)
			return TWO_BYTES;
		byte = 0xc5;
	}
	if (byte == 0xc5)
		next_byte(cursor);
	return byte == 0x0f || byte == 0xc5 ? TWO_BYTES | next_byte(cursor) : byte;
}

/* Those that write to their memory operand, and to no general register. */
static enum constant classify(unsigned int opcode)
{
	switch (opcode) {
	case 0x00 ... 0x37:				/* ADD to XOR */
		return (opcode & 7) < 2 ? NONE : NOT_A_STORE;
	case 0x88: case 0x89:				/* MOV */
	case 0xd0 ... 0xd3:				/* shifts */
	case 0xfe:					/* INC, DEC */
	case TWO_BYTES | 0x11: case TWO_BYTES | 0x13:	/* MOVUPS, MOVLPS and their like */
	case TWO_BYTES | 0x17: case TWO_BYTES | 0x29:	/* MOVHPS, MOVAPS */
	case TWO_BYTES | 0x2b: case TWO_BYTES | 0xe7:	/* MOVNTPS, MOVNTDQ */
	case TWO_BYTES | 0x7e: case TWO_BYTES | 0x7f:	/* MOVD, MOVDQA */
	case TWO_BYTES | 0x90 ... TWO_BYTES | 0x9f:	/* SETcc */
	case TWO_BYTES | 0xc3: case TWO_BYTES | 0xd6:	/* MOVNTI, MOVQ */
		return NONE;
	case 0x80: case 0x83: case 0xc0: case 0xc1: case 0xc6:
		return BYTE;
	case 0x81: case 0xc7:
		return FULL;
	default:
		return NOT_A_STORE;
	}
}

static unsigned int constant_size(const struct cursor *cursor, enum constant constant)
{
	if (constant == FULL)
		return cursor->narrow && !(cursor->rex & REX_W) ? 2 : 4;
	return constant == BYTE;
}

u64 address_stored_to(const u8 code[LONGEST_INSTRUCTION], u64 ip, const u64 registers[16])
{
	struct cursor cursor = { code };
	unsigned int opcode = next_opcode(&cursor), modrm = next_byte(&cursor);
	unsigned int mode = modrm >> 6, base = modrm & 7;
	/* The other forms of 0xff are calls and pushes. */
	enum constant constant = opcode == 0xff && (modrm >> 3 & 7) < 2 ? NONE : classify(opcode);
	u64 address = 0;

	if (constant == NOT_A_STORE || mode == 3)
		return 0;

	if (mode == 0 && base == RBP) {
		address = next_displacement(&cursor, 4);
		return address + ip + cursor.at + constant_size(&cursor, constant);
	}

	if (base == RSP) {
		unsigned int sib = next_byte(&cursor);
		unsigned int index = (sib >> 3 & 7) | (cursor.rex & REX_X ? 8 : 0);

		address = index == RSP ? 0 : registers[index] << (sib >> 6);
		base = sib & 7;
		if (mode == 0 && base == RBP)
			return address + next_displacement(&cursor, 4);
	}
	return address + registers[base | (cursor.rex & REX_B ? 8 : 0)] +
	       next_displacement(&cursor, mode == 2 ? 4 : mode);
}
