// SPDX-License-Identifier: GPL-2.0
/* A run from start to end, and whose list it has been given. */
#include <stdlib.h>

#include "draft.h"

/* Metrics have no event's name, and the other PMUs of a chip have a Unit. */
static void keep_core_events(struct import *im)
{
	size_t kept = 0;

	for (size_t i = 0; i < im->events.nr; i++) {
		const struct record *record = &im->events.item[i];
		const char *unit = record_text(im, record, "Unit");

		if (unit && !strncasecmp(unit, "cpu_", strlen("cpu_")))
			import_fail(im, &record->place,
				    "the list is for two kinds of core, and a table describes one");
		if ((!unit || !strcasecmp(unit, "cpu")) && !record_text(im, record, "MetricExpr"))
			im->events.item[kept++] = *record;
	}
	im->events.nr = kept;

	if (!kept)
		import_fail(im, &(struct place){ im->inputs.nr ? im->inputs.item[0] : "the input" },
			    "there are no events of a CPU core here");
	if (kept > IMPORT_EVENTS)
		import_fail(im, &im->events.item[IMPORT_EVENTS].place,
			    "there are more than %d events", IMPORT_EVENTS);
}

/* perf's identities differ in form from one architecture to the next. */
static const struct vendor *vendor_of_identity(const char *pattern)
{
	if (!strncmp(pattern, "GenuineIntel", strlen("GenuineIntel")))
		return &intel_vendor;
	if (!strncmp(pattern, "AuthenticAMD", strlen("AuthenticAMD")))
		return &amd_vendor;
	return arm_is_midr(pattern) ? &arm_vendor : NULL;
}

static const struct vendor *find_vendor(struct import *im, const struct map_row *row)
{
	if (import_first_with(im, "EventName", "PM_"))
		return &power_vendor;
	if (row)
		return vendor_of_identity(row->pattern);

	if (import_first_with(im, "ArchStdEvent", ""))
		return &arm_vendor;
	if (!import_first_with(im, "EventName", ""))
		return import_first_with(im, "code", "") ? &arm_vendor : NULL;
	if (import_first_with(im, "EventName", "ex_ret_"))
		return &amd_vendor;
	if (im->heads.nr || import_first_with(im, "Counter", "") ||
	    import_first_with(im, "SampleAfterValue", ""))
		return &intel_vendor;
	return NULL;
}

static void make_table(struct import *im)
{
	struct draft *draft = import_alloc(im, 1, sizeof(*draft));

	keep_core_events(im);
	draft->im = im;
	draft->vendor = find_vendor(im, mapfile_find_ours(im));
	if (!draft->vendor)
		import_fail(im, &im->events.item[0].place,
			    "this does not look like a list of Arm, Intel, AMD or POWER events");

	draft_start(draft);
	draft->vendor->fill(draft);
	draft_finish(draft);
	draft_write(draft);
}

bool import_run(struct import *im, void (*read)(struct import *im, void *data), void *data)
{
	im->documents = allocated(json_array());
	im->notes = allocated(open_memstream(&im->messages, &im->sizes[1]));

	if (!setjmp(im->failure)) {
		read(im, data);
		make_table(im);
	}

	if (fclose(im->notes) || (im->out && fclose(im->out)))
		die("out of memory");
	return im->table;
}

void import_free(struct import *im)
{
	for (size_t i = 0; i < im->rows.nr; i++)
		if (im->rows.item[i].compiled)
			regfree(im->rows.item[i].compiled);
	free(im->rows.item);
	free(im->inputs.item);
	free(im->heads.item);
	free(im->events.item);
	free(im->standard.item);
	free(im->table);
	free(im->messages);
	json_decref(im->documents);
	xpmu_arena_free(im->arena);
}
