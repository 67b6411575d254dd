// SPDX-License-Identifier: GPL-2.0
#include "scanner.h"

/* Spelled out, so that the locale has no say. */
#define BLANKS		" \t\r\n"
#define WORD_CHARACTERS	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"

char xpmu_peek(struct xpmu_scanner *scanner)
{
	scanner->at += strspn(scanner->at, BLANKS);
	return *scanner->at;
}

int xpmu_position(struct xpmu_scanner *scanner)
{
	xpmu_peek(scanner);
	return (int)(scanner->at - scanner->text);
}

bool xpmu_accept(struct xpmu_scanner *scanner, char sign)
{
	if (xpmu_peek(scanner) != sign)
		return false;

	scanner->at++;
	return true;
}

void xpmu_expected(struct xpmu_scanner *scanner, const char *what)
{
	u8 next = xpmu_peek(scanner);
	size_t length = strspn(scanner->at, WORD_CHARACTERS);

	xpmu_error_set(scanner->error, xpmu_position(scanner), "expected %s, but found ", what);
	if (!next)
		xpmu_error_add(scanner->error, "the end");
	else if (next < ' ' || next > '~')
		xpmu_error_add(scanner->error, "the byte 0x%02x", next);
	else
		xpmu_error_add(scanner->error, "'%.*s'", length > 64 ? 64 : (int)length ?: 1,
			       scanner->at);
}

bool xpmu_expect_word(struct xpmu_scanner *scanner, struct xpmu_word *word, const char *what)
{
	size_t length;

	word->position = xpmu_position(scanner);
	length = strspn(scanner->at, WORD_CHARACTERS);
	if (!length) {
		xpmu_expected(scanner, what);
		return false;
	}
	if (length >= sizeof(word->text))
		return xpmu_fail(scanner->error, word->position, "a word can have %zu characters",
				 sizeof(word->text) - 1);

	memcpy(word->text, scanner->at, length);
	word->text[length] = '\0';
	scanner->at += length;
	return true;
}
