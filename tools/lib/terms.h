/* SPDX-License-Identifier: GPL-2.0 */
/* The form pmu/term=value,.../ and its cousin event/term=value,.../ */
#ifndef XPMU_TERMS_H
#define XPMU_TERMS_H

#include "model.h"
#include "scanner.h"
#include "spec.h"

/* @head and the first slash have been read. Read on past the second. */
bool xpmu_parse_terms(const struct xpmu_model *model, struct xpmu_scanner *scanner,
		      const struct xpmu_word *head, struct xpmu_spec *spec);

#endif /* XPMU_TERMS_H */
