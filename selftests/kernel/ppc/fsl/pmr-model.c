// SPDX-License-Identifier: GPL-2.0
#include "pmr-model.h"

/* The manual numbers a register's bits from 32, the highest, to 63. */
static u32 field(u32 word, unsigned int first, unsigned int last)
{
	return word >> (63 - last) & ((2U << (last - first)) - 1);
}

static bool bit(u32 word, unsigned int number)
{
	return field(word, number, number);
}

enum { PMGC0_FAC_AT = 32, PMGC0_PMIE_AT, PMGC0_FCECE_AT };
enum { PMLCA_FC_AT = 32, PMLCA_FCS_AT, PMLCA_FCU_AT, PMLCA_FCM1_AT, PMLCA_FCM0_AT, PMLCA_CE_AT };
enum { PMC_OV_AT = 32 };

void pmr_model_init(struct pmr_model *model, unsigned int version)
{
	bool is_e6500 = version == 0x8040;

	*model = (struct pmr_model){
		.nr_counters	= is_e6500 ? 6 : 4,
		.event_bits	= is_e6500 ? 9 : version >= 0x8023 ? 8 : 7,
		.has_thresholds	= !is_e6500,
	};
}

u32 *pmr_model_register(struct pmr_model *model, unsigned int number)
{
	for (unsigned int i = 0; i < model->nr_counters; i++) {
		if (number == 16 + i)
			return &model->pmc[i];
		if (number == 144 + i)
			return &model->pmlca[i];
		if (number == 272 + i)
			return &model->pmlcb[i];
	}
	return number == 400 ? &model->pmgc0 : NULL;
}

static bool has_enabled_condition(const struct pmr_model *model)
{
	for (unsigned int i = 0; i < model->nr_counters; i++)
		if (bit(model->pmlca[i], PMLCA_CE_AT) && bit(model->pmc[i], PMC_OV_AT))
			return true;
	return false;
}

bool pmr_model_interrupts(const struct pmr_model *model)
{
	return bit(model->pmgc0, PMGC0_PMIE_AT) && has_enabled_condition(model);
}

bool pmr_model_is_frozen(const struct pmr_model *model)
{
	return bit(model->pmgc0, PMGC0_FAC_AT) ||
	       (bit(model->pmgc0, PMGC0_FCECE_AT) && has_enabled_condition(model));
}

static bool counts(const struct pmr_model *model, unsigned int i, const struct pmr_events *events)
{
	u32 a = model->pmlca[i], b = model->pmlcb[i];

	if (bit(a, PMLCA_FC_AT) || bit(a, events->user ? PMLCA_FCU_AT : PMLCA_FCS_AT) ||
	    bit(a, events->marked ? PMLCA_FCM1_AT : PMLCA_FCM0_AT) ||
	    field(a, 48 - model->event_bits, 47) != events->number)
		return false;

	if (model->has_thresholds && events->number >= 76 && events->number <= 81)
		return i < 2 && events->duration > field(b, 58, 63) << field(b, 53, 55);
	return true;
}

/* The events come all at once, so a freeze on overflow affects only the next ones. */
void pmr_model_count(struct pmr_model *model, const struct pmr_events *events)
{
	if (pmr_model_is_frozen(model))
		return;

	for (unsigned int i = 0; i < model->nr_counters; i++)
		if (counts(model, i, events))
			model->pmc[i] += events->amount;
}
