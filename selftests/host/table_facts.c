// SPDX-License-Identifier: GPL-2.0
/* For the tests that cover every table: what an emulator needs to pose as its CPU, as JSON. */
#include "arch-x86/intel.h"

static void print_intel(const struct xpmu_table *table)
{
	const struct intel_model *model = table->detail;
	u64 offcore = 0;

	for (unsigned int i = 0; i < model->extras.nr; i++)
		if (model->extras.item[i].resource == INTEL_OFFCORE_1)
			offcore = model->extras.item[i].valid;
	printf(", \"lbr_depth\": %u, \"offcore\": %llu, \"eventing_ip\": %d", model->lbr_depth,
	       offcore, !!(table->features & INTEL_HAS_EVENTING_IP));
}

int main(void)
{
	for (const struct xpmu_table_link *link = xpmu_tables; link; link = link->next) {
		const struct xpmu_table *table = link->table;

		printf("{\"name\": \"%s\", \"pmu_name\": \"%s\", \"backend\": \"%s\", \"id\": %u",
		       table->name, table->pmu_name, table->family->backend,
		       table->ids.nr ? table->ids.item[0].value : 0);
		if (xpmu_table_is_for(table, INTEL_BACKEND))
			print_intel(table);
		puts("}");
	}
	return 0;
}
