#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# Usage: install-kernel.sh [--undo] KDIR
#
# Copy xpmu to KDIR/drivers/perf/xpmu and apply the hooks in patches/, or take both
# out again. Files that would not change keep their time stamps, so Kbuild redoes
# the least. These records stay in that folder:
#
#   installed-files  what was copied, relative to the folder
#   installed-sums   their checksums, to tell which the user has edited since
#   patches/         the hooks, which is how an upgrade takes old ones out
#   earlier-hooks    those that the tree had before, such as from git am
#
# A run can be cut short at any moment, and those records are then out of step with
# the tree. So before it changes anything, it writes a journal of all that may be
# ours from then on: the old files and hooks, and the new. It replaces each file by
# one rename, and removes the journal last. If the next run finds a journal, it
# believes that and not the records.
set -eu
export LC_ALL=C

DRIVER=drivers/perf/xpmu
TESTS=tools/testing/selftests/xpmu
UNFINISHED=drivers/perf/xpmu-unfinished

say() {
	echo "$goal: $*" >&2
}

die() {
	say "$@"
	exit 1
}

makefile_value() {
	sed -n "s/^$1 *= *//p" "$kdir/Makefile"
}

# Make the names in a record relative to the tree. They may follow a checksum.
from_record() {
	[ ! -f "$1" ] || sed -E "s|^([0-9a-f]{64}  )?|&$DRIVER/|; s|$DRIVER/(\.\./){3}||" "$1" | sort
}

names_in_sums() {
	cut -c 67- "$@" | sort -u
}

# The checksums of those of the files that the tree has
sums_of() {
	while read -r file; do
		[ ! -f "$kdir/$file" ] || echo "$file"
	done | (cd "$kdir" && xargs -r -d '\n' sha256sum) >"$work/unsorted" ||
		die "cannot tell which files you have edited; nothing was changed"
	sort "$work/unsorted"
}

remove_files() {
	(cd "$kdir" && xargs -r -d '\n' rm -f)
}

# Fill $ours, which is also what a journal holds: the lists files, sums and earlier-hooks,
# and in hooks/ a numbered folder for each version of the hooks.
read_records() {
	if [ -f "$journal" ]; then
		say "the last run in $kdir was cut short; repairing that too"
		tar -xf "$journal" -C "$ours"
		return
	fi

	mkdir -p "$ours/hooks/1000"
	[ ! -d "$dest/patches" ] || cp -R "$dest/patches/." "$ours/hooks/1000"
	[ ! -f "$dest/earlier-hooks" ] || cp "$dest/earlier-hooks" "$ours"
	from_record "$dest/installed-files" >"$ours/files"
	from_record "$dest/installed-sums" >"$work/sums"
	# A file that is listed without a checksum is taken to be as we left it.
	names_in_sums "$work/sums" | comm -13 - "$ours/files" | sums_of |
		sort - "$work/sums" >"$ours/sums"
}

write_journal() {
	rm -rf "$unfinished/new"
	mkdir -p "$unfinished/new"
	tar -cf "$journal.new" -C "$ours" .
	mv -f "$journal.new" "$journal"
}

# Copy the files that $1 lists from $work/tree. A file is never seen half written, and one
# that has hard links in another tree stays as it is there.
replace_files() {
	sed 's|/[^/]*$||' "$1" | sort -u | while read -r folder; do
		sed -n "s|^$folder/\([^/]*\)$|\1|p" "$1" >"$work/names"
		(cd "$work/tree/$folder" && xargs -d '\n' cp --preserve=mode -t "$unfinished/new") \
			<"$work/names"
		mkdir -p "$kdir/$folder"
		(cd "$unfinished/new" && xargs -d '\n' mv -f -t "$kdir/$folder") <"$work/names"
	done
}

replace_if_changed() {
	while read -r file; do
		cmp -s "$work/tree/$file" "$kdir/$file" || echo "$file"
	done >"$work/changed"
	replace_files "$work/changed"
}

try_patch() {
	patch --directory="$work/tree" --strip=1 --force --silent --fuzz=0 \
		--no-backup-if-mismatch --reject-file=- "$@" >/dev/null
}

is_applied() {
	try_patch --dry-run --reverse <"$1"
}

# Split a hook into a patch for each file, and name these. A run that was cut short may have
# replaced only some of the files.
parts_of() {
	awk -v stem="$work/part" '
		/^diff --git / { part = stem "." ++nr; print part }
		part { print >part }' "$1"
}

put_in() {
	parts_of "$1" | while read -r part; do
		is_applied "$part" || try_patch <"$part" || exit
	done
}

# If $2 is given, a part that is not applied is added to that file.
take_out() {
	parts_of "$1" | while read -r part; do
		if is_applied "$part"; then
			try_patch --reverse <"$part"
		else
			cat "$part" >>"${2:-/dev/null}"
		fi
	done
}

was_there_before() {
	grep -sqxF "${1##*/}" "$ours/earlier-hooks"
}

was_installed() {
	grep -qxF "$DRIVER/patches/${1##*/}" "$ours/files"
}

# Copies get patched, so that a hook that does not apply leaves the tree as it was.
copy_hooked_files() {
	find "$ours/hooks" "$@" -name '*.patch' -exec sed -n 's|^+++ b/||p' {} + |
		sort -u >"$work/hooked"
	while read -r file; do
		[ -f "$kdir/$file" ] || die "$kdir lacks $file; nothing was changed"
	done <"$work/hooked"
	(cd "$kdir" && xargs -r -d '\n' cp --preserve=mode --parents -t "$work/tree") <"$work/hooked"
	find "$ours/hooks" -name '*.patch' | sort -r >"$work/undo"
}

# Any hook may also have been applied or reverted by other means.
apply_hooks() {
	while read -r hook; do
		take_out "$hook"
	done <"$work/undo"

	for hook in "$top"/patches/*.patch; do
		if was_there_before "$hook" || { ! was_installed "$hook" && is_applied "$hook"; }; then
			echo "${hook##*/}"
		fi
		put_in "$hook" || die "${hook##*/} does not apply to $kdir; nothing was changed"
	done >"$work/earlier-hooks"
}

remove_hooks() {
	mkdir "$work/absent"
	while read -r hook; do
		for newest in "$ours"/hooks/*/"${hook##*/}"; do :; done
		if ! was_there_before "$hook"; then
			take_out "$hook" "$work/absent/${hook##*/}"
		elif [ "$hook" = "$newest" ]; then
			say "${hook##*/} stays: the tree had it before"
		elif ! is_applied "$newest"; then
			# An upgrade was cut short, and the hook must not stay half old and half new.
			take_out "$hook"
			put_in "$newest" ||
				die "the lines around ${hook##*/} have been edited; nothing was changed"
		fi
	done <"$work/undo"

	# What is neither applied nor can be, is there in a form that we cannot take out.
	find "$work/absent" -type f | sort | while read -r hook; do
		parts_of "$hook" | while read -r part; do
			try_patch --dry-run <"$part" ||
				die "the lines around ${hook##*/} have been edited; nothing was changed"
		done
	done
}

# The guest tests reach into the driver's sources, so they stay with them.
stage_files() {
	stage=$work/tree/$DRIVER
	mkdir -p "$stage" "$work/tree/$TESTS"
	(cd "$top" && cp -R --parents Kbuild Kconfig core arch-* events patches selftests/kernel \
		selftests/guest tools/lib tools/sources.mk "$stage")
	cp -R "$top/selftests/in-tree/." "$work/tree/$TESTS"
	# The kernel's .gitignore would keep the hooks' record out of a commit.
	printf '%s\n' '!/patches' '!*.patch' >"$stage/.gitignore"

	(cd "$stage" && find . "../../../$TESTS" -type f) | sed 's|^\./||' | sort >"$work/files"
	(cd "$stage" && xargs -d '\n' sha256sum) <"$work/files" >"$stage/installed-sums"
	cp "$work/files" "$stage/installed-files"
	cp "$work/earlier-hooks" "$stage"
	from_record "$stage/installed-files" >"$work/files"
	from_record "$stage/installed-sums" >"$work/sums"
}

add_staged_to_ours() {
	touch "$ours/earlier-hooks"
	for list in files sums earlier-hooks; do
		sort -u -o "$ours/$list" "$ours/$list" "$work/$list"
	done
	set -- "$ours"/hooks/*
	cp -R "$top/patches" "$ours/hooks/$((1000 + $#))"
}

install_xpmu() {
	version=$(makefile_value VERSION).$(makefile_value PATCHLEVEL)
	[ "$version" = 6.12 ] || die "$kdir is Linux $version; xpmu needs 6.12"
	# Before that, perf does not tell a driver of every context switch, or of the task.
	sublevel=$(makefile_value SUBLEVEL)
	[ "$sublevel" -ge 112 ] || die "$kdir is Linux 6.12.$sublevel; xpmu needs 6.12.112 or later"

	read_records
	copy_hooked_files "$top/patches"
	apply_hooks
	stage_files
	add_staged_to_ours
	sums_of <"$ours/files" >"$work/present"
	write_journal

	comm -23 "$work/present" "$ours/sums" | names_in_sums | while read -r file; do
		say "your changes to $file are now in ${file##*/}.edited"
		mv -T --backup=numbered "$kdir/$file" "$kdir/$file.edited"
	done
	# Remove only what an earlier install put there: not objects, nor the user's own tables.
	comm -23 "$ours/files" "$work/files" | remove_files

	# The hooks go in last, as they refer to the driver.
	comm -23 "$work/sums" "$work/present" | names_in_sums >"$work/outdated"
	replace_files "$work/outdated"
	printf "$DRIVER/%s\n" installed-files installed-sums earlier-hooks | replace_if_changed
	replace_if_changed <"$work/hooked"
}

uninstall_xpmu() {
	if [ ! -f "$journal" ] && [ ! -f "$dest/installed-files" ]; then
		say "$kdir has no xpmu to take out"
		return
	fi

	# Without them the hooks would stay, and refer to a driver that is gone.
	[ -f "$journal" ] || grep '^patches/' "$dest/installed-files" | while read -r file; do
		[ -f "$dest/$file" ] ||
			die "$DRIVER/$file is gone; install again first; nothing was changed"
	done

	read_records
	copy_hooked_files
	remove_hooks
	sums_of <"$ours/files" >"$work/present"
	write_journal

	replace_if_changed <"$work/hooked"
	comm -12 "$work/present" "$ours/sums" | names_in_sums | remove_files
	rm -rf "$dest/installed-files" "$dest/installed-sums" "$dest/earlier-hooks" \
		"${kdir:?}/$TESTS/bin"

	for folder in "$dest" "$kdir/$TESTS"; do
		[ -d "$folder" ] || continue
		find "$folder" \( -name '*.o' -o -name '.*.cmd' -o -name '.*.o.d' -o -name built-in.a \
			-o -name modules.order -o -type d -empty \) -delete
		[ ! -d "$folder" ] || find "$folder" ! -type d | while read -r file; do
			say "$file stays: it is yours, or you have edited it"
		done
	done
}

clean_up() {
	rm -rf "$work"
	[ ! -f "$journal" ] ||
		say "$kdir is half changed; make install-kernel or make uninstall-kernel repairs it"
}

goal=install-kernel
if [ "${1:-}" = --undo ]; then
	goal=uninstall-kernel
	shift
fi
[ -n "${1:-}" ] || die "name the kernel tree: make $goal KDIR=..."

# No shell has seen a ~ that follows KDIR= on make's command line, unless it is bash.
case $1 in
\~/*) kdir=$HOME/${1#\~/} ;;
/*) kdir=$1 ;;
*) kdir=$PWD/$1 ;;
esac
top=$(cd "$(dirname "$0")/.." && pwd)
dest=$kdir/$DRIVER
unfinished=$kdir/$UNFINISHED
journal=$unfinished/journal.tar

if [ ! -f "$kdir/Makefile" ] || [ ! -d "$kdir/drivers/perf" ]; then
	die "$kdir is not a Linux source tree"
fi
[ -w "$kdir/drivers/perf" ] || die "you may not write to $kdir; nothing was changed"
for tool in awk patch tar; do
	command -v $tool >/dev/null || die "it needs $tool; nothing was changed"
done

# Wait for another run, or for what is left of one that was killed. Not every file system can.
exec 9<"$kdir/drivers/perf"
flock 9 2>/dev/null || true

work=$(mktemp -d)
trap clean_up EXIT
trap 'exit 1' HUP INT TERM
ours=$work/ours
mkdir "$ours" "$work/tree"

if [ $goal = install-kernel ]; then
	install_xpmu
else
	uninstall_xpmu
fi
rm -rf "$unfinished"
