// SPDX-License-Identifier: GPL-2.0
/* Rankings of symbols, pages and instructions. */
#include "report.h"

static int by_weight(const void *one, const void *other)
{
	const struct place *a = one, *b = other;

	return order(b->weight, a->weight) ?: order(a->range.start, b->range.start);
}

static size_t first_symbol(const struct mapping *mapping, u64 address)
{
	return FIRST_ABOVE(&mapping->image->symbols, range.end, address - mapping->bias);
}

static struct place place_of_symbol(const struct mapping *mapping, size_t index)
{
	const struct symbol *symbol = &mapping->image->symbols.item[index];
	u64 start = symbol->range.start + mapping->bias;

	return (struct place){
		.range = { start, start + size_of(symbol->range) },
		.mapping = mapping,
		.symbol = symbol->name,
		.symbol_start = start,
	};
}

struct places used_symbols(struct mapping *mapping, enum mode mode)
{
	struct places places = {};

	if (!mapping->image)
		return places;

	for (size_t i = first_symbol(mapping, mapping->area.range.start);
	     i < mapping->image->symbols.nr; i++) {
		struct place place = place_of_symbol(mapping, i);

		if (place.range.start >= mapping->area.range.end)
			break;

		place.pages = ranges_within(&mapping->used, widen(place.range, BASE_PAGE)) /
			      BASE_PAGE;
		place.weight = mode == HOT ? tally_within(&mapping->data, place.range) :
					     ranges_within(&mapping->used, place.range);
		if (place.weight)
			*APPEND(&places) = place;
	}
	SORT(&places, by_weight);
	return places;
}

static struct place place_of_address(const struct mapping *mapping, u64 address)
{
	size_t index = mapping->image ? first_symbol(mapping, address) : 0;

	if (mapping->image && index < mapping->image->symbols.nr &&
	    contains(place_of_symbol(mapping, index).range, address))
		return place_of_symbol(mapping, index);
	return (struct place){ .mapping = mapping };
}

/* A page is named after the address in it that missed most. */
static void add_pages(struct places *places, struct mapping *mapping)
{
	struct tally *data = &mapping->data;

	tally_tidy(data);
	for (size_t i = 0; i < data->nr;) {
		const struct hit *most = &data->item[i];
		struct range page = page_around(most->address, mapping->area.page_size);
		struct place *place = APPEND(places);

		for (i++; i < data->nr && contains(page, data->item[i].address); i++)
			if (data->item[i].count > most->count)
				most = &data->item[i];

		*place = place_of_address(mapping, most->address);
		place->range = page;
		place->weight = tally_within(data, page);
	}
}

struct places hot_pages(const struct space *space)
{
	struct places places = {};

	for_each(mapping, &space->mappings)
		add_pages(&places, *mapping);
	SORT(&places, by_weight);
	return places;
}

struct places hot_instructions(const struct space *space)
{
	struct places places = {};

	for_each(mapping, &space->mappings) {
		tally_tidy(&(*mapping)->code);
		for_each(hit, &(*mapping)->code) {
			struct place *place = APPEND(&places);

			*place = place_of_address(*mapping, hit->address);
			place->range = (struct range){ hit->address, hit->address + 1 };
			place->weight = hit->count;
		}
	}
	SORT(&places, by_weight);
	return places;
}
