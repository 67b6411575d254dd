/* SPDX-License-Identifier: GPL-2.0 */
/* Read the words and signs of an event list. Blanks may stand between any two. */
#ifndef XPMU_SCANNER_H
#define XPMU_SCANNER_H

#include "error.h"

struct xpmu_scanner {
	const char *text;
	const char *at;
	struct xpmu_error *error;
};

struct xpmu_word {
	char text[128];
	int position;
};

/* The next character that is not a blank, which is left unread; and where it is. */
char xpmu_peek(struct xpmu_scanner *scanner);
int xpmu_position(struct xpmu_scanner *scanner);

/* Read @sign if it is next. */
bool xpmu_accept(struct xpmu_scanner *scanner, char sign);

/* Read a word, or fail saying that @what was expected. */
bool xpmu_expect_word(struct xpmu_scanner *scanner, struct xpmu_word *word, const char *what);

/* Set the error to "expected @what, but found" whatever is next. */
void xpmu_expected(struct xpmu_scanner *scanner, const char *what);

#endif /* XPMU_SCANNER_H */
