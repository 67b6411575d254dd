// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <sys/param.h>

#include "error.h"

#define LONGEST_GUESS	96

static __printf(2, 0) void append(struct xpmu_error *error, const char *format, va_list args)
{
	size_t length = strlen(error->message);

	vsnprintf(error->message + length, sizeof(error->message) - length, format, args);
}

void xpmu_error_set(struct xpmu_error *error, int position, const char *format, ...)
{
	va_list args;

	if (!error)
		return;

	error->position = position;
	error->message[0] = '\0';
	va_start(args, format);
	append(error, format, args);
	va_end(args);
}

void xpmu_error_add(struct xpmu_error *error, const char *format, ...)
{
	va_list args;

	if (!error)
		return;

	va_start(args, format);
	append(error, format, args);
	va_end(args);
}

static bool alike(char a, char b)
{
	return tolower((u8)a) == tolower((u8)b) || (ispunct((u8)a) && ispunct((u8)b));
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static unsigned int edit_distance(const char *a, const char *b)
{
	size_t rows = strlen(a), columns = strlen(b);
	u8 cost[LONGEST_GUESS + 1][LONGEST_GUESS + 1];

	if (rows > LONGEST_GUESS || columns > LONGEST_GUESS)
		return UINT_MAX;

	for (size_t i = 0; i <= rows; i++) {
		for (size_t k = 0; k <= columns; k++) {
			unsigned int best = i + k;

			if (i && k) {
				unsigned int differ = !alike(a[i - 1], b[k - 1]);

				best = MIN(cost[i - 1][k], cost[i][k - 1]) + 1U;
				best = MIN(best, cost[i - 1][k - 1] + differ);
			}
			if (i > 1 && k > 1 && alike(a[i - 1], b[k - 2]) &&
			    alike(a[i - 2], b[k - 1]))
				best = MIN(best, cost[i - 2][k - 2] + 1U);
			cost[i][k] = best;
		}
	}
	return cost[rows][columns];
}

void xpmu_guess_offer(struct xpmu_guess *guess, const char *candidate)
{
	unsigned int distance = edit_distance(guess->word, candidate);
	size_t length = strlen(guess->word);

	/* A part of a name, such as "a15", is close however much is left out. */
	if (distance > (length + 1) / 3 && (length < 2 || !strcasestr(candidate, guess->word)))
		return;

	if (!guess->best || distance < guess->distance) {
		guess->best = candidate;
		guess->distance = distance;
	}
}

bool xpmu_guess_tell(const struct xpmu_guess *guess, struct xpmu_error *error)
{
	if (guess->best)
		xpmu_error_add(error, "; did you mean '%s'?", guess->best);
	return guess->best;
}
