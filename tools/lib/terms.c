// SPDX-License-Identifier: GPL-2.0
#include "lookup.h"
#include "terms.h"

/**
 * struct terms - one event's, being read
 * @model: the CPU
 * @scanner: the text
 * @spec: the event
 * @spelling: what has been read, as perf would have it
 * @given: the fields, config words and other terms that have been seen
 * @nr_given: length of @given
 * @config1: that of the event that was named, unless a term gives another
 */
struct terms {
	const struct xpmu_model *model;
	struct xpmu_scanner *scanner;
	struct xpmu_spec *spec;
	struct xpmu_reason spelling;
	const char *given[XPMU_NAME_SIZE / 2];
	unsigned int nr_given;
	u64 config1;
};

static const struct xpmu_field config_words[] = {
	{ "config", ~0ULL, 0 }, { "config1", ~0ULL, 1 }, { "config2", ~0ULL, 2 },
};

static const char *const other_terms[] = { "name", "period", "freq" };
enum { NAME, PERIOD, FREQ };

static const struct xpmu_field *field_at(const struct terms *terms, unsigned int i)
{
	const struct xpmu_family *family = terms->model->caps.table->family;

	if (i < family->format.nr)
		return &family->format.item[i];
	i -= family->format.nr;
	return i < ARRAY_SIZE(config_words) ? &config_words[i] : NULL;
}

static bool note_given(struct terms *terms, const struct xpmu_word *key, const char *name)
{
	for (unsigned int i = 0; i < terms->nr_given; i++)
		if (terms->given[i] == name)
			return xpmu_fail(terms->scanner->error, key->position, "%s is given twice",
					 name);

	terms->given[terms->nr_given++] = name;
	xpmu_say(&terms->spelling, "%s", name);
	return true;
}

static bool read_number(struct terms *terms, u64 *value)
{
	struct xpmu_error *error = terms->scanner->error;
	struct xpmu_word word;
	int err;

	if (!xpmu_expect_word(terms->scanner, &word, "a number"))
		return false;

	err = xpmu_parse_number(word.text, 10, value);
	if (err == -ERANGE)
		return xpmu_fail(error, word.position, "%s has more than 64 bits", word.text);
	if (err)
		return xpmu_fail(error, word.position,
				 "'%s' is not a number; hexadecimal begins with 0x", word.text);

	if (tolower((u8)word.text[1]) == 'x')
		word.text[1] = 'x';
	xpmu_say(&terms->spelling, "=%s", word.text);
	return true;
}

/* perf would merge or overwrite, depending on its version. */
static bool set_bits(struct terms *terms, const struct xpmu_word *key,
		     const struct xpmu_field *field, u64 value)
{
	struct perf_event_attr *attr = &terms->spec->attr;
	u64 *word = !field->word ? &attr->config : field->word == 1 ? &attr->config1 :
								      &attr->config2;

	if (!field->word && attr->type != PERF_TYPE_RAW)
		return xpmu_fail(terms->scanner->error, key->position,
				 "%s cannot be set for one of perf's generic events", key->text);
	if (*word & field->mask)
		return xpmu_fail(terms->scanner->error, key->position,
				 "%s sets bits that have been set already", key->text);

	*word |= xpmu_deposit(field->mask, value);
	return true;
}

/* A field with no value is a flag. */
static bool read_field(struct terms *terms, const struct xpmu_word *key,
		       const struct xpmu_field *field)
{
	u64 most = xpmu_extract(field->mask, ~0ULL), value = 1;

	if (!note_given(terms, key, field->name))
		return false;
	if (xpmu_accept(terms->scanner, '=') && !read_number(terms, &value))
		return false;
	if (value > most)
		return xpmu_fail(terms->scanner->error, key->position,
				 "%s cannot be more than 0x%llx", field->name, most);
	return set_bits(terms, key, field, value);
}

static bool read_other(struct terms *terms, const struct xpmu_word *key, unsigned int which)
{
	struct perf_event_attr *attr = &terms->spec->attr;
	struct xpmu_word label;
	u64 unused;

	if (!note_given(terms, key, other_terms[which]))
		return false;
	if (!xpmu_accept(terms->scanner, '=')) {
		xpmu_expected(terms->scanner, "'='");
		return false;
	}

	if (which != NAME) {
		attr->freq = which == FREQ;
		return read_number(terms, &attr->sample_period);
	}
	if (!xpmu_expect_word(terms->scanner, &label, "a name"))
		return false;
	if (!isalpha((u8)label.text[0]) ||
	    (label.text[0] == 'r' && xpmu_parse_number(label.text + 1, 16, &unused) != -EINVAL))
		return xpmu_fail(terms->scanner->error, label.position,
				 "perf takes no name that begins like a number or is a raw code");
	xpmu_say(&terms->spelling, "=%s", label.text);
	return true;
}

/* A table's event, or a raw code. */
static bool read_event(struct terms *terms, const struct xpmu_word *key)
{
	struct xpmu_error *error = terms->scanner->error;
	struct xpmu_spec event = {};

	if (!xpmu_look_up(terms->model, key->text, &event, key->position, error))
		return false;
	if (event.attr.type != PERF_TYPE_RAW)
		return xpmu_fail(error, key->position,
				 "%s is one of perf's generic events, so it takes no PMU's name",
				 event.base);

	xpmu_say(&terms->spelling, "%s", event.base);
	terms->config1 = event.attr.config1;
	return set_bits(terms, key, &config_words[0], event.attr.config);
}

static bool read_term(struct terms *terms)
{
	const struct xpmu_field *field;
	struct xpmu_word key;
	struct xpmu_guess guess = { .word = key.text };

	if (!xpmu_expect_word(terms->scanner, &key, "a term or '/'"))
		return false;

	for (unsigned int i = 0; (field = field_at(terms, i)); i++) {
		if (!strcasecmp(field->name, key.text))
			return read_field(terms, &key, field);
		xpmu_guess_offer(&guess, field->name);
	}
	for (unsigned int i = 0; i < ARRAY_SIZE(other_terms); i++) {
		if (!strcasecmp(other_terms[i], key.text))
			return read_other(terms, &key, i);
		xpmu_guess_offer(&guess, other_terms[i]);
	}
	if (xpmu_peek(terms->scanner) != '=')
		return read_event(terms, &key);

	xpmu_error_set(terms->scanner->error, key.position, "unknown term '%s' for %s", key.text,
		       terms->model->caps.table->name);
	xpmu_guess_tell(&guess, terms->scanner->error);
	return false;
}

/* "cpu" will do for any CPU's PMU, as it does for most in perf. */
static bool read_head(struct terms *terms, const struct xpmu_word *head)
{
	const struct xpmu_table *table = terms->model->caps.table;

	if (!strcasecmp(head->text, table->pmu_name) || !strcasecmp(head->text, "cpu")) {
		terms->spec->attr.type = PERF_TYPE_RAW;
		xpmu_say(&terms->spelling, "%s/", table->pmu_name);
		return true;
	}
	if (xpmu_look_up(terms->model, head->text, terms->spec, head->position, NULL)) {
		xpmu_say(&terms->spelling, "%s/", terms->spec->base);
		terms->config1 = terms->spec->attr.config1;
		terms->spec->attr.config1 = 0;
		return true;
	}
	return xpmu_fail(terms->scanner->error, head->position,
			 "unknown PMU '%s'; that of %s is '%s'", head->text, table->name,
			 table->pmu_name);
}

bool xpmu_parse_terms(const struct xpmu_model *model, struct xpmu_scanner *scanner,
		      const struct xpmu_word *head, struct xpmu_spec *spec)
{
	struct terms terms = { .model = model, .scanner = scanner, .spec = spec };

	if (!read_head(&terms, head))
		return false;

	for (const char *comma = ""; !xpmu_accept(scanner, '/'); comma = ",") {
		xpmu_say(&terms.spelling, "%s", comma);
		if (!read_term(&terms))
			return false;
		if (terms.spelling.length + 1 >= XPMU_NAME_SIZE)
			return xpmu_fail(scanner->error, head->position,
					 "an event can have %d characters", XPMU_NAME_SIZE - 1);
		if (!xpmu_accept(scanner, ',') && xpmu_peek(scanner) != '/') {
			xpmu_expected(scanner, "',' or '/'");
			return false;
		}
	}

	spec->attr.config1 = spec->attr.config1 ?: terms.config1;
	snprintf(spec->base, sizeof(spec->base), "%.*s/", XPMU_NAME_SIZE - 2, terms.spelling.text);
	return true;
}
