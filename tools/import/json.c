// SPDX-License-Identifier: GPL-2.0
/* JSON text to records that know their lines, and a record's values however they are spelled. */
#include <stdlib.h>

#include "import.h"

/* jansson keeps no positions. These are the lines on which objects open, in document order. */
static unsigned int *find_objects(struct import *im, const char *file, const char *text,
				  size_t size)
{
	unsigned int *lines, *next, depth = 0, opened = 0;
	struct place place = { file, 1 };
	size_t braces = 1;
	bool quoted = false;

	for (size_t i = 0; i < size; i++)
		braces += text[i] == '{';
	lines = import_alloc(im, braces, sizeof(*lines));
	next = lines;

	for (size_t i = 0; i < size; i++) {
		place.line += text[i] == '\n';
		if (text[i] == '"')
			quoted = !quoted;
		if (quoted) {
			i += text[i] == '\\';
			continue;
		}

		if (text[i] == '{')
			*next++ = place.line;
		if ((text[i] == '{' || text[i] == '[') && ++depth > IMPORT_DEPTH)
			import_fail(im, &place, "it is nested more than %d deep", IMPORT_DEPTH);
		/* Each costs jansson a hundred times the two bytes that it takes here. */
		if ((text[i] == '{' || text[i] == '[') && ++opened > IMPORT_OBJECTS)
			import_fail(im, &place, "it has more than %d objects and arrays",
				    IMPORT_OBJECTS);
		if ((text[i] == '}' || text[i] == ']') && depth)
			depth--;
	}
	return lines;
}

static size_t count_objects(json_t *json)
{
	size_t nr = json_is_object(json), i;
	const char *key;
	json_t *value;

	json_object_foreach(json, key, value)
		nr += count_objects(value);
	json_array_foreach(json, i, value)
		nr += count_objects(value);
	return nr;
}

static bool is_key(const char *given, const char *key)
{
	size_t length = strlen(key);

	given += strspn(given, " \t");
	return !strncasecmp(given, key, length) && !given[length + strspn(given + length, " \t")];
}

static json_t *member(struct import *im, const struct record *record, const char *key)
{
	json_t *found = NULL, *value;
	const char *given;

	json_object_foreach(record->json, given, value) {
		if (!is_key(given, key))
			continue;
		if (found)
			import_fail(im, &record->place, "%s is given twice", key);
		found = value;
	}
	return json_is_null(found) ? NULL : found;
}

static void add_events(struct import *im, struct place at, json_t *array,
		       const unsigned int *lines, struct records *list)
{
	json_t *entry;
	size_t i;

	json_array_foreach(array, i, entry) {
		if (!json_is_object(entry))
			import_fail(im, &at, "entry %zu of the list is not an object", i + 1);

		at.line = *lines;
		*APPEND(list) = (struct record){ entry, at };
		lines += count_objects(entry);
	}
}

/* An object with no events, such as the kernel's metricgroups.json, adds nothing. */
static void add_head(struct import *im, const struct record *head, const unsigned int *lines,
		     struct records *list)
{
	json_t *events = member(im, head, "Events"), *value;
	const char *key;

	if (!json_is_array(events))
		return;

	json_object_foreach(head->json, key, value) {
		if (value == events)
			break;
		lines += count_objects(value);
	}
	*APPEND(&im->heads) = *head;
	add_events(im, head->place, events, lines + 1, list);
}

static const char *explain(const json_error_t *error)
{
	switch (json_error_code(error)) {
	case json_error_premature_end_of_input:
		return "the file ends too early; is it cut short?";
	case json_error_null_character:
		return "a string has a NUL in it";
	default:
		return error->text;
	}
}

void import_read_json(struct import *im, const char *file, const char *text, size_t size,
		      struct records *list)
{
	const unsigned int *lines = find_objects(im, file, text, size);
	json_error_t error;
	json_t *json = json_loadb(text, size, JSON_REJECT_DUPLICATES, &error);

	if (!json)
		import_fail(im, NULL, "%s:%d:%d: %s", file, error.line, error.column,
			    explain(&error));
	if (json_array_append_new(im->documents, json))
		die("out of memory");

	if (json_is_array(json))
		add_events(im, (struct place){ file }, json, lines, list);
	else
		add_head(im, &(struct record){ json, { file, *lines } }, lines, list);
}

/* A JSON number becomes hexadecimal text, which no radix can mistake. */
static const char *text_of(struct import *im, const struct record *record, const char *key,
			   json_t *value)
{
	double number = json_number_value(value);

	if (json_is_string(value))
		return import_trim(im, json_string_value(value), json_string_length(value));
	if (json_is_boolean(value))
		return json_is_true(value) ? "1" : "0";
	if (json_is_integer(value) && number >= 0)
		return import_format(im, "0x%llx", (u64)json_integer_value(value));
	if (json_is_real(value) && number >= 0 && number < 0x1p53 && number == (double)(u64)number)
		return import_format(im, "0x%llx", (u64)number);
	if (json_is_number(value))
		return import_format(im, "%+g", number);
	import_fail(im, &record->place, "%s is neither text nor a number", key);
}

const char *record_text(struct import *im, const struct record *record, const char *key)
{
	json_t *value = member(im, record, key), *item;
	const char *text = "";
	size_t i;

	if (json_array_size(value) > XPMU_MAX_COUNTERS)
		import_fail(im, &record->place, "%s has too many values", key);
	json_array_foreach(value, i, item)
		text = import_format(im, "%s%s%s", text, i ? "," : "",
				     text_of(im, record, key, item));
	if (value && !json_is_array(value))
		text = text_of(im, record, key, value);

	/* Intel's files spell it as text. */
	return *text && strcmp(text, "null") != 0 ? text : NULL;
}

const char *record_require(struct import *im, const struct record *record, const char *key)
{
	const char *text = record_text(im, record, key);

	if (!text)
		import_fail(im, &record->place, "the event has no %s", key);
	return text;
}

static u64 parse_number(struct import *im, const struct record *record, const char *key,
			const char *word, enum radix radix, u64 max)
{
	bool prefixed = !strncasecmp(word, "0x", 2);
	const char *digits = word + (prefixed ? 2 : 0);
	size_t length = strspn(digits, "0123456789abcdefABCDEF");
	bool suffixed = !prefixed && !strcasecmp(digits + length, "h");
	bool has_letters = strspn(digits, "0123456789") < length;
	bool is_marked = prefixed || suffixed;
	u64 number;

	if (!length || digits[length + suffixed] || (has_letters && !is_marked && radix != HEX))
		import_fail(im, &record->place, "%s: '%.40s' is not a number", key, word);

	errno = 0;
	number = strtoull(digits, NULL, is_marked || radix == HEX ? 16 : 10);
	if (radix == HEX && !is_marked && !has_letters && number > 9)
		import_fail(im, &record->place,
			    "%s: '%.40s' could be decimal or hex; write it in hex, with 0x", key,
			    word);
	if (errno || number > max)
		import_fail(im, &record->place, "%s: %.40s is over the limit of 0x%llx", key, word,
			    max);
	return number;
}

size_t record_numbers(struct import *im, const struct record *record, const char *key,
		      enum radix radix, u64 max, u64 *numbers, size_t room)
{
	const char *text = record_text(im, record, key);
	size_t nr = 0;

	while (text && *text) {
		size_t length = strcspn(text, ",");

		if (nr == room)
			import_fail(im, &record->place, "%s has too many values", key);
		numbers[nr++] = parse_number(im, record, key, import_trim(im, text, length), radix,
					     max);
		text += length + !!text[length];
	}
	return nr;
}

u64 record_number(struct import *im, const struct record *record, const char *key,
		  enum radix radix, u64 max)
{
	u64 number = 0;

	record_numbers(im, record, key, radix, max, &number, 1);
	return number;
}

const struct record *import_first_with(struct import *im, const char *key, const char *prefix)
{
	for (size_t i = 0; i < im->events.nr; i++) {
		const char *text = record_text(im, &im->events.item[i], key);

		if (text && !strncmp(text, prefix, strlen(prefix)))
			return &im->events.item[i];
	}
	return NULL;
}
