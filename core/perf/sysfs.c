// SPDX-License-Identifier: GPL-2.0
/* A PMU's cpus, format/, events/ and caps/, all drawn from its table. */
#include <linux/bitmap.h>
#include <linux/device.h>
#include <linux/slab.h>
#include <linux/string_helpers.h>
#include <linux/sysfs.h>

#include "state.h"

/* A file in format/ or in events/. It owns its name. */
struct row_file {
	struct device_attribute attr;
	const struct xpmu_field *field;
	u32 type;
	u64 config;
	u64 config1;
};

/**
 * struct files - all that a PMU allocates for sysfs
 * @groups: its pmu.attr_groups
 * @format: the group of fields
 * @events: and that of events
 * @attrs: the files of both groups, with a NULL after each group
 * @nr_attrs: how much of that is filled in
 * @mapping: room to find out whether an event opens
 * @rows: the files, each at the same index as in @attrs
 */
struct files {
	const struct attribute_group *groups[5];
	struct attribute_group format;
	struct attribute_group events;
	struct attribute **attrs;
	unsigned int nr_attrs;
	struct xpmu_mapping mapping;
	struct row_file rows[];
};

static struct xpmu *xpmu_of(struct device *dev)
{
	return to_xpmu(dev_get_drvdata(dev));
}

static struct files *files_of(const struct xpmu *xpmu)
{
	return container_of(xpmu->pmu.attr_groups, struct files, groups[0]);
}

static ssize_t field_show(struct device *dev, struct device_attribute *attr, char *page)
{
	const struct xpmu_field *field = container_of(attr, struct row_file, attr)->field;
	DECLARE_BITMAP(bits, 64);

	bitmap_from_u64(bits, field->mask);
	if (field->word)
		return sysfs_emit(page, "config%u:%*pbl\n", field->word, 64, bits);
	return sysfs_emit(page, "config:%*pbl\n", 64, bits);
}

/* Append @field of @word to the @length bytes in @page, and return the new length. */
static noinline int add_term(char *page, int length, const struct xpmu_field *field, u64 word)
{
	return length + sysfs_emit_at(page, length, "%s%s=0x%0*llx", length ? "," : "", field->name,
				      field->word ? 1 : 2, xpmu_extract(field->mask, word));
}

static ssize_t event_show(struct device *dev, struct device_attribute *attr, char *page)
{
	const struct xpmu_family *family = xpmu_of(dev)->caps.table->family;
	const struct row_file *file = container_of(attr, struct row_file, attr);
	const struct xpmu_field *for_config1 = NULL;
	u64 rest = file->config;
	int length = 0;

	for (unsigned int i = 0; i < family->format.nr; i++) {
		const struct xpmu_field *field = &family->format.item[i];

		/* config1's fields are alternatives, widest first. Use the narrowest that fits. */
		if (field->word == 1 && file->config1 && !(file->config1 & ~field->mask))
			for_config1 = field;

		/* The first field is always shown, so code 0 has a term. Fields may overlap. */
		if (field->word || (i && !(rest & field->mask)))
			continue;

		length = add_term(page, length, field, rest);
		rest &= ~field->mask;
	}

	if (for_config1)
		length = add_term(page, length, for_config1, file->config1);
	return length + sysfs_emit_at(page, length, "\n");
}

/*
 * An event is listed only if it opens, and then with the raw code that it opens as. sysfs asks
 * once all CPUs are up, and only then is it known whether any of them share a core.
 */
static umode_t event_is_visible(struct kobject *kobj, struct attribute *attr, int index)
{
	struct row_file *file = container_of(attr, struct row_file, attr.attr);
	const struct xpmu *xpmu = xpmu_of(kobj_to_dev(kobj));
	struct xpmu_mapping *mapping = &files_of(xpmu)->mapping;
	struct perf_event_attr event = {
		.type = file->type, .config = file->config, .config1 = file->config1,
	};
	struct xpmu_caps caps = xpmu->caps;

	/* List the event even if its counters are dead, since they may pass a later test. */
	caps.dead = 0;
	if ((xpmu_is_raw(&event) && xpmu_caps_lack_event(&caps, event.config)) ||
	    xpmu_map(mapping, &caps, &event, NULL, false, NULL))
		return 0;

	if (!xpmu_is_raw(&event))
		file->config = mapping->options->code;
	file->config1 = mapping->config1;
	file->type = PERF_TYPE_RAW;
	return attr->mode;
}

#define XPMU_CPUS_ATTR(name, mask)								\
static ssize_t name##_show(struct device *dev, struct device_attribute *attr, char *page)	\
{												\
	return sysfs_emit(page, "%*pbl\n", cpumask_pr_args(mask));				\
}												\
static DEVICE_ATTR_RO(name)

#define XPMU_CAPS_ATTR(name, format, value)							\
static ssize_t name##_show(struct device *dev, struct device_attribute *attr, char *page)	\
{												\
	const struct xpmu_caps *caps = &xpmu_of(dev)->caps;					\
												\
	return sysfs_emit(page, format "\n", value);						\
}												\
static DEVICE_ATTR_RO(name)

XPMU_CPUS_ATTR(cpus, &xpmu_of(dev)->cpus);
XPMU_CPUS_ATTR(polled_cpus, &xpmu_of(dev)->polled);
XPMU_CAPS_ATTR(xpmu_table, "%s", caps->table->name);
XPMU_CAPS_ATTR(counters, "%lu", hweight_long(caps->counters));
XPMU_CAPS_ATTR(counter_mask, "0x%lx", caps->counters);
XPMU_CAPS_ATTR(dead_counters, "0x%lx", caps->dead);
XPMU_CAPS_ATTR(cpu_id, "0x%08x", caps->id);
XPMU_CAPS_ATTR(optional_levels, "0x%x", caps->optional_levels);
XPMU_CAPS_ATTR(features, "0x%x", caps->features);
XPMU_CAPS_ATTR(min_period, "%u", caps->min_period);
XPMU_CAPS_ATTR(max_period, "%llu", caps->range.max_period);

static struct attribute *top_attrs[] = {
	&dev_attr_cpus.attr,
	NULL
};

static struct attribute *caps_attrs[] = {
	&dev_attr_xpmu_table.attr,
	&dev_attr_counters.attr,
	&dev_attr_counter_mask.attr,
	&dev_attr_dead_counters.attr,
	&dev_attr_polled_cpus.attr,
	&dev_attr_cpu_id.attr,
	&dev_attr_optional_levels.attr,
	&dev_attr_features.attr,
	&dev_attr_min_period.attr,
	&dev_attr_max_period.attr,
	NULL
};

static const struct attribute_group top_group = { .attrs = top_attrs };
static const struct attribute_group caps_group = { .name = "caps", .attrs = caps_attrs };

/* Returns NULL if there is no memory for its name. */
static struct row_file *add_file(struct files *files, const char *name, u32 type, u64 config)
{
	struct row_file *file = &files->rows[files->nr_attrs];

	file->attr.attr.name = kstrdup(name, GFP_KERNEL);
	if (!file->attr.attr.name)
		return NULL;

	sysfs_attr_init(&file->attr.attr);
	file->attr.attr.mode = 0444;
	file->attr.show = event_show;
	file->type = type;
	file->config = config;
	files->attrs[files->nr_attrs++] = &file->attr.attr;
	return file;
}

static int add_fields(struct files *files, const struct xpmu_caps *caps)
{
	const struct xpmu_family *family = caps->table->family;

	for (unsigned int i = 0; i < family->format.nr; i++) {
		const struct xpmu_field *field = &family->format.item[i];
		struct row_file *file;

		if (field->features & ~caps->features)
			continue;

		file = add_file(files, field->name, 0, 0);
		if (!file)
			return -ENOMEM;
		file->attr.show = field_show;
		file->field = field;
	}
	return 0;
}

/* Set @attr to generic event @number, and @name to what sysfs calls it. */
static void name_generic(unsigned int number, struct perf_event_attr *attr,
			 struct xpmu_reason *name)
{
	xpmu_generic_event(number, attr);
	xpmu_reason_clear(name);
	if (number == PERF_COUNT_HW_CPU_CYCLES)
		xpmu_say(name, "cpu-cycles");
	else if (number == PERF_COUNT_HW_BRANCH_INSTRUCTIONS)
		xpmu_say(name, "branch-instructions");
	else
		xpmu_say_config(name, attr);
}

/* Whether @name is that of a generic event. In sysfs, it would override perf's own event. */
static bool is_generic_name(const char *name, struct perf_event_attr *attr,
			    struct xpmu_reason *room)
{
	for (unsigned int i = 0; i < XPMU_GENERIC_EVENTS && !strpbrk(name, "_."); i++) {
		name_generic(i, attr, room);
		if (!strcasecmp(name, room->text) ||
		    (i < PERF_COUNT_HW_MAX && !strcasecmp(name, xpmu_hardware_names[i])))
			return true;
	}
	return false;
}

/* The table's .missing events are listed too: they open, and the stock drivers list them. */
static int add_events(struct files *files, const struct xpmu_table *table)
{
	const struct xpmu_named_event *event;
	struct perf_event_attr attr;
	struct xpmu_reason name;
	struct row_file *file;

	for (unsigned int i = 0; (event = xpmu_table_event_at(table, i)); i++) {
		/* perf prefers a name in sysfs to its own definition of that name. */
		bool is_perfs = i - table->family->events.nr < table->perf_events.nr;

		if (is_perfs || is_generic_name(event->name, &attr, &name))
			continue;

		strscpy(name.text, event->name);
		string_lower(name.text, name.text);
		file = add_file(files, name.text, PERF_TYPE_RAW, event->code);
		if (!file)
			return -ENOMEM;
		file->config1 = event->config1;
	}

	for (unsigned int i = 0; i < table->family->generic_in_sysfs; i++) {
		name_generic(i, &attr, &name);
		if (xpmu_perf_can_name(&attr) &&
		    !add_file(files, name.text, attr.type, attr.config))
			return -ENOMEM;
	}
	return 0;
}

/* xpmu_sysfs_free() cleans up after a failure too. */
int xpmu_sysfs_setup(struct xpmu *xpmu)
{
	const struct xpmu_table *table = xpmu->caps.table;
	const struct xpmu_family *family = table->family;
	unsigned int events = family->events.nr + table->events.nr + family->generic_in_sysfs;
	unsigned int most = family->format.nr + 1 + events + 1;
	struct files *files = kvzalloc(struct_size(files, rows, most), GFP_KERNEL);
	const struct attribute_group **group;

	if (!files)
		return -ENOMEM;

	xpmu->pmu.attr_groups = files->groups;
	group = files->groups;
	*group++ = &caps_group;
	*group++ = &files->format;
	if (events)
		*group++ = &files->events;
	/*
	 * A PMU that is on all CPUs gets no "cpus" file. The perf tool would try to open events on
	 * every CPU in it, including those that are offline.
	 */
	if ((!xpmu->is_raw_type && !family->is_software) || xpmu_adopts_cpus(xpmu))
		*group = &top_group;

	files->attrs = kcalloc(most, sizeof(*files->attrs), GFP_KERNEL);
	if (!files->attrs || add_fields(files, &xpmu->caps))
		return -ENOMEM;

	files->format.name = "format";
	files->format.attrs = files->attrs;
	files->events.name = "events";
	files->events.attrs = &files->attrs[++files->nr_attrs];
	files->events.is_visible = event_is_visible;
	return add_events(files, table);
}

void xpmu_sysfs_free(struct xpmu *xpmu)
{
	struct files *files;

	if (!xpmu->pmu.attr_groups)
		return;

	files = files_of(xpmu);
	for (unsigned int i = 0; i < files->nr_attrs; i++)
		kfree(files->rows[i].attr.attr.name);
	kfree(files->attrs);
	kvfree(files);
}
