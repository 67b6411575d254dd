/* SPDX-License-Identifier: GPL-2.0 */
/* Messages about bad input. */
#ifndef XPMU_ERROR_H
#define XPMU_ERROR_H

#include "core/base.h"
#include "xpmu.h"

#define XPMU_NO_POSITION	(-1)

/* These take an @error of NULL too. */
__printf(3, 4) void xpmu_error_set(struct xpmu_error *error, int position, const char *format, ...);
__printf(2, 3) void xpmu_error_add(struct xpmu_error *error, const char *format, ...);

/* Set the error, and evaluate to false. */
#define xpmu_fail(...)		(xpmu_error_set(__VA_ARGS__), false)

/* The search for what a mistyped @word was meant to be. The rest starts zeroed. */
struct xpmu_guess {
	const char *word;
	const char *best;
	unsigned int distance;
};

/* @candidate must outlast the guess. */
void xpmu_guess_offer(struct xpmu_guess *guess, const char *candidate);

/* Add "did you mean" to the message, if some candidate came close. */
bool xpmu_guess_tell(const struct xpmu_guess *guess, struct xpmu_error *error);

#endif /* XPMU_ERROR_H */
