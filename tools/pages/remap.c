// SPDX-License-Identifier: GPL-2.0
/*
 * What mremap() does to the evidence. realloc() may call it for every page that a buffer gains,
 * so the work here must go by what changes, and not by the size of the buffer.
 *
 * A buffer that grows, or that the kernel moves to make room, stays one mapping and keeps its
 * findings. By address alone, a page that moved would count twice, and two pages that had one
 * address in turn would count once. Only where the program names the new place, or keeps the old
 * one mapped, do the findings stay at the old address.
 */
#include "calls.h"

struct remap {
	struct range old;
	u64 new_size;
	u64 flags;
};

/* The kernel rounds both sizes up to the mapping's pages. */
static struct remap remap_of(const struct scan *scan, const struct system_call *call)
{
	const struct mapping *mapping = mapping_at(scan->space, call->argument[0]);
	u64 page_size = mapping ? mapping->area.page_size : BASE_PAGE;

	return (struct remap){
		.old = widen(subject_of(call), page_size),
		.new_size = widen((struct range){ 0, call->argument[2] }, page_size).end,
		.flags = call->argument[3],
	};
}

/* An old size of 0 asks for a second mapping of the same shared pages. */
static bool keeps_findings(const struct remap *remap)
{
	return !(remap->flags & (MREMAP_FIXED | MREMAP_DONTUNMAP)) && size_of(remap->old);
}

/* The kernel moves a buffer only if something is in the way of its growth. */
static bool may_move(const struct scan *scan, const struct remap *remap)
{
	const struct range room = { remap->old.end, remap->old.start + remap->new_size };
	struct areas areas;
	bool is_free;

	if (!keeps_findings(remap))
		return true;
	if (!(remap->flags & MREMAP_MAYMOVE) || !size_of(room))
		return false;
	/* Another thread may yet take the room. */
	if (scan->calls_in_progress || scan->has_own_uffd)
		return true;

	is_free = read_areas(scan->thread, room, &areas) && !areas.nr;
	free_areas(&areas);
	return !is_free;
}

/*
 * Whether pages will look written that were not: those that the kernel adds to a locked mapping,
 * and those that move. The latter does no harm if they have all been found written anyway.
 */
static bool needs_clearing(const struct scan *scan, const struct remap *remap, bool moves)
{
	const struct mapping *mapping = mapping_at(scan->space, remap->old.start);

	if (moves && !(scan->pristine && keeps_findings(remap) && mapping && !mapping->area.shared))
		return true;
	return status_number(scan->thread, "VmLck", 1);
}

void before_mremap(struct scan *scan, struct system_call *call)
{
	const struct remap remap = remap_of(scan, call);
	const struct range cut_off = { remap.old.start + remap.new_size, remap.old.end };
	const bool moves = may_move(scan, &remap);

	if (moves)
		call->mark |= COLLECTED_SUBJECT;

	if (scan->scanner->arms_everything && needs_clearing(scan, &remap, moves)) {
		scan_collect_all(scan);
		scan->pristine = false;
		call->mark |= COLLECTED_ALL;
		return;
	}

	scan_collect(scan, moves ? remap.old : cut_off);
	if (remap.flags & MREMAP_FIXED)
		scan_collect(scan, pages_at(call->argument[4], remap.new_size));
}

static void resize(struct scan *scan, struct range old, struct range new)
{
	const struct range added = { old.end, new.end };
	struct mapping *mapping = mapping_at(scan->space, old.end - 1);
	bool was_registered;

	space_unmap(scan->space, (struct range){ new.end, old.end });
	if (!size_of(added))
		return;

	space_unmap(scan->space, added);
	if (!mapping) {
		scan_arm(scan, new);
		return;
	}

	was_registered = mapping->registered;
	space_extend(scan->space, mapping, added);
	scan_arm(scan, added);
	mapping->registered &= was_registered;
}

/* If may_move() was wrong, the evidence went with the move. */
static void doubt_all(struct scan *scan, struct range range)
{
	for (struct extent *extent = NULL; next_extent(scan->space, range, &extent);)
		ranges_add(&extent->mapping->uncertain[DOUBT_UNTRACKED],
			   overlap(extent->range, range));
}

void after_mremap(struct scan *scan, const struct system_call *call, u64 address)
{
	const struct remap remap = remap_of(scan, call);
	const struct range new = { address, address + remap.new_size };

	/* A method that can only arm everything must not do so unless all has been collected. */
	scan->quiet = call->mark & COLLECTED_ALL;
	if (address == remap.old.start) {
		resize(scan, remap.old, new);
		return;
	}

	if (!(call->mark & COLLECTED_SUBJECT))
		doubt_all(scan, remap.old);

	space_unmap(scan->space, new);
	if (keeps_findings(&remap))
		space_move(scan->space, remap.old, new);
	else if (!(remap.flags & MREMAP_DONTUNMAP))
		space_unmap(scan->space, remap.old);
	scan_arm(scan, new);
}
