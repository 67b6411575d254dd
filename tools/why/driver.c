// SPDX-License-Identifier: GPL-2.0
/* Both files have lines of key=value, of which the last, the reason, may have blanks. */
#include <stdlib.h>

#include "core/model/reason.h"
#include "tools/lib/spec.h"
#include "driver.h"

static const char *const state_names[] = {
	"off", "waiting", "counting", "starved", "failed", NULL
};

static const char *const past_names[] = { "unused", "waited", "ran", "counted", NULL };

/* From the start of the value to the end of the line; "" if the key is missing. */
static const char *value_of(const char *line, const char *key)
{
	size_t length = strlen(key);

	while (strncmp(line, key, length) != 0 || line[length] != '=') {
		if (!strncmp(line, "reason=", strlen("reason=")) || !strchr(line, ' '))
			return "";
		line = strchr(line, ' ') + 1;
	}
	return line + length + 1;
}

static u64 number_of(const char *line, const char *key)
{
	return strtoull(value_of(line, key), NULL, 0);
}

static void copy_word(char *to, size_t size, const char *line, const char *key)
{
	const char *value = value_of(line, key);

	snprintf(to, size, "%.*s", (int)strcspn(value, " "), value);
}

static unsigned int choice_of(const char *line, const char *key, const char *const *names)
{
	char word[16];

	copy_word(word, sizeof(word), line, key);
	for (unsigned int i = 0; names[i]; i++)
		if (!strcmp(names[i], word))
			return i;
	return 0;
}

static bool read_lines(const char *path, void (*take)(void *list, const char *line), void *list)
{
	FILE *file = fopen(path, "re");
	char *line = NULL;
	size_t size = 0;
	int error;

	if (!file)
		return false;

	while (getline(&line, &size, file) > 0) {
		line[strcspn(line, "\n")] = '\0';
		take(list, line);
	}

	error = feof(file) ? 0 : errno;
	free(line);
	fclose(file);
	errno = error;
	return !error;
}

static void take_log_line(void *log, const char *line)
{
	struct log_entry *entry = APPEND((struct log *)log);
	const char *event = value_of(line, "reason"), *reason = strstr(event, ": ");

	entry->sequence = number_of(line, "seq");
	entry->standing = number_of(line, "count") - number_of(line, "retried");
	entry->age = number_of(line, "age");
	entry->pid = (int)number_of(line, "pid");
	entry->type = number_of(line, "type");
	entry->config = number_of(line, "config");
	entry->error = (int)number_of(line, "errno");
	copy_word(entry->verdict, sizeof(entry->verdict), line, "verdict");
	snprintf(entry->event, sizeof(entry->event), "%.*s",
		 reason ? (int)(reason - event) : 0, event);
	snprintf(entry->reason, sizeof(entry->reason), "%s", reason ? reason + 2 : event);
}

bool read_log(struct log *log)
{
	log->nr = 0;
	return read_lines(LOG_FILE, take_log_line, log);
}

static void take_attr(struct perf_event_attr *attr, const char *line)
{
	u64 excluded = number_of(line, "exclude");

	attr->size = sizeof(*attr);
	attr->type = number_of(line, "type");
	attr->config = number_of(line, "config");
	attr->config1 = number_of(line, "config1");
	attr->config2 = number_of(line, "config2");
	attr->precise_ip = number_of(line, "precise");
	/* Any frequency will do to make it a sampling event. */
	attr->sample_freq = number_of(line, "sampling");
	attr->freq = attr->sample_freq;

	attr->exclude_user = !!(excluded & XPMU_USER);
	attr->exclude_kernel = !!(excluded & XPMU_KERNEL);
	attr->exclude_hv = !!(excluded & XPMU_HV);
	attr->exclude_idle = !!(excluded & XPMU_IDLE);
	attr->exclude_host = !!(excluded & XPMU_HOST);
	attr->exclude_guest = !!(excluded & XPMU_GUEST);
}

static void take_roster_line(void *list, const char *line)
{
	struct open_event *event = APPEND((struct event_list *)list);

	event->id = number_of(line, "id");
	event->group = number_of(line, "group");
	copy_word(event->pmu, sizeof(event->pmu), line, "pmu");
	event->cpu = (int)number_of(line, "cpu");
	event->per_task = number_of(line, "task");
	event->counter = (int)number_of(line, "counter");
	take_attr(&event->attr, line);
	event->pinned = number_of(line, "pinned");
	event->exclusive = number_of(line, "exclusive");

	event->own = *value_of(line, "pid");
	event->pid = (int)number_of(line, "pid");
	event->state = choice_of(line, "state", state_names);
	event->past = choice_of(line, "past", past_names);
	event->stranded = !strncmp(value_of(line, "verdict"), "stranded ", strlen("stranded "));
	snprintf(event->reason, sizeof(event->reason), "%s", value_of(line, "reason"));
}

bool read_event_list(struct event_list *list)
{
	list->nr = 0;
	return read_lines(EVENTS_FILE, take_roster_line, list);
}

void die_of_reading(const char *file)
{
	if (errno == ENOENT)
		die("there is no %s; the kernel needs CONFIG_XPMU_DIAG for it", file);
	die("cannot read %s: %s", file, strerror(errno));
}

const struct xpmu_pmu *pmu_named(const struct xpmu_machine *machine, const char *name)
{
	for (unsigned int i = 0; i < machine->nr_pmus; i++)
		if (!strcmp(machine->pmu[i].name, name))
			return &machine->pmu[i];
	return machine->pmu;
}

const struct xpmu_table *table_of_pmu(const struct xpmu_machine *machine, const char *pmu)
{
	for (unsigned int i = 0; i < machine->nr_pmus; i++)
		if (!strcmp(machine->pmu[i].name, pmu))
			return xpmu_table_by_name(machine->pmu[i].table_name);
	return NULL;
}

void say_name(struct xpmu_reason *text, const struct xpmu_table *table,
	      const struct perf_event_attr *attr)
{
	const struct xpmu_named_event *named = NULL;
	struct xpmu_spec spec;

	/* perf excludes guests unasked. */
	xpmu_spec_from_attr(&spec, attr);
	xpmu_say_spec(text, &spec, "H");

	if (table && xpmu_is_raw(attr))
		named = xpmu_table_event(table, attr->config);
	if (named)
		xpmu_say(text, " (%s)", named->name);
}
