// SPDX-License-Identifier: GPL-2.0
#include "stock.h"

u32 stock_pvr;

static struct pmr_model model;
static struct pmu *registered;
static const char *registered_name;

u32 *stock_register(unsigned int number)
{
	u32 *pmr = pmr_model_register(&model, number);

	assert(pmr);
	return pmr;
}

void perf_pmu_register(struct pmu *pmu, const char *name, int type)
{
	assert(type == PERF_TYPE_RAW);
	registered = pmu;
	registered_name = name;
}

bool stock_binds(unsigned int version)
{
	stock_pvr = version << 16;
	return stock_init_e500_pmu.call() != -ENODEV || stock_init_e6500_pmu.call() != -ENODEV;
}

const char *stock_probe(unsigned int version)
{
	pmr_model_init(&model, version);
	return stock_binds(version) ? registered_name : NULL;
}

static int open_event(struct perf_event *event, const struct perf_event_attr *attr,
		      struct perf_event *leader)
{
	*event = (struct perf_event){ .attr = *attr, .pmu = registered, .group_leader = leader };
	return registered->event_init(event);
}

int stock_open_group(const struct perf_event_attr *attrs, unsigned int nr)
{
	struct perf_event events[PMR_MODEL_COUNTERS + 1];
	unsigned int opened;
	int err = 0;

	assert(nr <= ARRAY_SIZE(events));
	for (opened = 0; opened < nr; opened++) {
		err = open_event(&events[opened], &attrs[opened], events);
		if (err)
			break;
		if (opened)
			events[opened - 1].next_sibling = &events[opened];
	}

	for (unsigned int i = 0; i < opened; i++)
		events[i].destroy(&events[i]);
	return err;
}

int stock_encode(const struct perf_event_attr *attr, struct pmr_model *registers)
{
	struct perf_event event;
	int err = open_event(&event, attr, &event);

	if (err)
		return err;

	err = registered->add(&event, PERF_EF_START);
	*registers = model;
	registered->del(&event, 0);
	event.destroy(&event);
	return err;
}
