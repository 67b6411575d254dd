// SPDX-License-Identifier: GPL-2.0
/* A PMU's cpus, format/, events/ and caps/, all drawn from its table. */
#include <linux/bitmap.h>
#include <linux/device.h>
#include <linux/slab.h>
#include <linux/string_helpers.h>
#include <linux/sysfs.h>

#include "state.h"

/* The file for one row of a table. */
struct row_file {
	struct device_attribute attr;
	const void *row;
};

/* A group of such files. Their names are its own. */
struct row_group {
	struct attribute_group group;
	unsigned int nr_files;
	struct row_file files[];
};

struct groups {
	const struct attribute_group *list[5];
	struct row_group *format, *events;
};

static const struct xpmu *xpmu_of(struct device *dev)
{
	return to_xpmu(dev_get_drvdata(dev));
}

static const void *row_of(struct device_attribute *attr)
{
	return container_of(attr, struct row_file, attr)->row;
}

static ssize_t field_show(struct device *dev, struct device_attribute *attr, char *page)
{
	const struct xpmu_field *field = row_of(attr);
	DECLARE_BITMAP(bits, 64);

	bitmap_from_u64(bits, field->mask);
	if (field->word)
		return sysfs_emit(page, "config%u:%*pbl\n", field->word, 64, bits);
	return sysfs_emit(page, "config:%*pbl\n", 64, bits);
}

static ssize_t event_show(struct device *dev, struct device_attribute *attr, char *page)
{
	const struct xpmu_family *family = xpmu_of(dev)->unit.table->family;
	const struct xpmu_named_event *event = row_of(attr);
	int length = 0;

	/* The first field is always given, so that code 0 has a term. */
	for (unsigned int i = 0; i < family->format.nr; i++) {
		const struct xpmu_field *field = &family->format.item[i];
		u64 value = field->word ? 0 : xpmu_field_value(field, event->code);

		if (value || !i)
			length += sysfs_emit_at(page, length, "%s%s=0x%02llx", i ? "," : "",
						field->name, value);
	}
	return length + sysfs_emit_at(page, length, "\n");
}

static ssize_t cpus_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return cpumap_print_to_pagebuf(true, page, &xpmu_of(dev)->cpus);
}
static DEVICE_ATTR_RO(cpus);

static ssize_t xpmu_table_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "%s\n", xpmu_of(dev)->unit.table->name);
}
static DEVICE_ATTR_RO(xpmu_table);

static ssize_t counters_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "%u\n", hweight32(xpmu_of(dev)->unit.counters));
}
static DEVICE_ATTR_RO(counters);

static ssize_t counter_mask_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "0x%x\n", xpmu_of(dev)->unit.counters);
}
static DEVICE_ATTR_RO(counter_mask);

static ssize_t min_period_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "%llu\n", xpmu_of(dev)->unit.min_period);
}
static DEVICE_ATTR_RO(min_period);

static ssize_t max_period_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "%llu\n", xpmu_of(dev)->unit.max_period);
}
static DEVICE_ATTR_RO(max_period);

static struct attribute *top_attrs[] = {
	&dev_attr_cpus.attr,
	NULL
};

static struct attribute *caps_attrs[] = {
	&dev_attr_xpmu_table.attr,
	&dev_attr_counters.attr,
	&dev_attr_counter_mask.attr,
	&dev_attr_min_period.attr,
	&dev_attr_max_period.attr,
	NULL
};

static const struct attribute_group top_group = { .attrs = top_attrs };
static const struct attribute_group caps_group = { .name = "caps", .attrs = caps_attrs };

static struct row_group *alloc_group(const char *name, unsigned int nr_files)
{
	struct row_group *rows = kzalloc(struct_size(rows, files, nr_files), GFP_KERNEL);

	if (!rows)
		return NULL;

	rows->group.name = name;
	rows->group.attrs = kcalloc(nr_files + 1, sizeof(*rows->group.attrs), GFP_KERNEL);
	if (!rows->group.attrs) {
		kfree(rows);
		return NULL;
	}
	return rows;
}

static void free_group(struct row_group *rows)
{
	if (!rows)
		return;

	for (unsigned int i = 0; i < rows->nr_files; i++)
		kfree(rows->files[i].attr.attr.name);
	kfree(rows->group.attrs);
	kfree(rows);
}

static int add_file(struct row_group *rows, const char *name, const void *row,
		    ssize_t (*show)(struct device *, struct device_attribute *, char *))
{
	struct row_file *file = &rows->files[rows->nr_files];
	char *lower = kstrdup(name, GFP_KERNEL);

	if (!lower)
		return -ENOMEM;

	string_lower(lower, lower);
	sysfs_attr_init(&file->attr.attr);
	file->attr.attr.name = lower;
	file->attr.attr.mode = 0444;
	file->attr.show = show;
	file->row = row;
	rows->group.attrs[rows->nr_files++] = &file->attr.attr;
	return 0;
}

static int add_fields(struct row_group *rows, const struct xpmu_family *family)
{
	int err = 0;

	for (unsigned int i = 0; i < family->format.nr && !err; i++)
		err = add_file(rows, family->format.item[i].name, &family->format.item[i],
			       field_show);
	return err;
}

static int add_events(struct row_group *rows, const struct xpmu_event_list *events)
{
	int err = 0;

	for (unsigned int i = 0; i < events->nr && !err; i++)
		err = add_file(rows, events->item[i].name, &events->item[i], event_show);
	return err;
}

/* After a failure too, xpmu_sysfs_free() cleans up. */
int xpmu_sysfs_setup(struct xpmu *xpmu)
{
	const struct xpmu_table *table = xpmu->unit.table;
	const struct xpmu_family *family = table->family;
	struct groups *groups = kzalloc(sizeof(*groups), GFP_KERNEL);

	if (!groups)
		return -ENOMEM;
	xpmu->pmu.attr_groups = groups->list;

	groups->format = alloc_group("format", family->format.nr);
	groups->events = alloc_group("events", family->events.nr + table->events.nr);
	if (!groups->format || !groups->events)
		return -ENOMEM;

	groups->list[0] = &top_group;
	groups->list[1] = &caps_group;
	groups->list[2] = &groups->format->group;
	groups->list[3] = &groups->events->group;

	/* The family's events that this CPU misses are listed too, as the stock drivers do. */
	return add_fields(groups->format, family) ?: add_events(groups->events, &family->events) ?:
	       add_events(groups->events, &table->events);
}

void xpmu_sysfs_free(struct xpmu *xpmu)
{
	struct groups *groups;

	if (!xpmu->pmu.attr_groups)
		return;

	groups = container_of(xpmu->pmu.attr_groups, struct groups, list[0]);
	free_group(groups->format);
	free_group(groups->events);
	kfree(groups);
}
