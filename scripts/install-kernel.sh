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
set -eu
export LC_ALL=C

DRIVER=drivers/perf/xpmu
TESTS=tools/testing/selftests/xpmu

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

try_patch() {
	patch --directory="$work/tree" --strip=1 --force --silent --fuzz=0 \
		--no-backup-if-mismatch --reject-file=- "$@" >/dev/null
}

is_applied() {
	try_patch --dry-run --reverse <"$1"
}

was_there_before() {
	grep -sqxF "${1##*/}" "$dest/earlier-hooks"
}

was_installed() {
	grep -sqxF "patches/${1##*/}" "$dest/installed-files"
}

# Copies get patched, so that a hook that does not apply leaves the tree as it was.
copy_hooked_files() {
	[ ! -d "$dest/patches" ] || cp -R "$dest/patches/." "$work/applied"
	find "$work/applied" "$@" -name '*.patch' -exec sed -n 's|^+++ b/||p' {} + |
		sort -u >"$work/hooked"
	while read -r file; do
		(cd "$kdir" && cp --parents "$file" "$work/tree") ||
			die "$kdir lacks $file; nothing was changed"
	done <"$work/hooked"
	find "$work/applied" -name '*.patch' | sort -r >"$work/undo"
}

# Those that differ from what an install has left
list_edited_files() {
	[ ! -f "$dest/installed-sums" ] || (
		cd "$dest"
		sha256sum --check --ignore-missing installed-sums 2>/dev/null | sed -n 's/: FAILED$//p'
	)
}

# Those that an install is about to write, and that no earlier one wrote
list_users_files() {
	{ [ ! -f "$dest/installed-files" ] || sort "$dest/installed-files"; } |
		comm -13 - "$work/files" | while read -r file; do
		[ ! -f "$dest/$file" ] || echo "$file"
	done
}

# Any hook may also have been applied or reverted by other means.
apply_hooks() {
	while read -r hook; do
		! is_applied "$hook" || try_patch --reverse <"$hook"
	done <"$work/undo"

	for hook in "$top"/patches/*.patch; do
		if was_there_before "$hook" || { ! was_installed "$hook" && is_applied "$hook"; }; then
			echo "${hook##*/}"
		fi
		is_applied "$hook" || try_patch <"$hook" ||
			die "${hook##*/} does not apply to $kdir; nothing was changed"
	done >"$work/earlier-hooks"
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
}

install_xpmu() {
	version=$(makefile_value VERSION).$(makefile_value PATCHLEVEL)
	[ "$version" = 6.12 ] || die "$kdir is Linux $version; xpmu needs 6.12"

	copy_hooked_files "$top/patches"
	apply_hooks
	stage_files

	{ list_edited_files && list_users_files; } | while read -r file; do
		cmp -s "$dest/$file" "$stage/$file" && continue
		cp --backup=numbered "$dest/$file" "$dest/$file.edited"
		say "your changes to $DRIVER/$file are now in ${file##*/}.edited"
	done

	# Remove only what an earlier install put there: not objects, nor the user's own tables.
	if [ -f "$dest/installed-files" ]; then
		sort "$dest/installed-files" | comm -23 - "$work/files" | while read -r file; do
			rm -f "$dest/$file"
		done
	fi
	rsync --checksum --recursive "$work/tree/" "$kdir"
}

uninstall_xpmu() {
	if [ ! -f "$dest/installed-files" ]; then
		say "$kdir has no xpmu to take out"
		return
	fi

	# Without them the hooks would stay, and refer to a driver that is gone.
	grep '^patches/' "$dest/installed-files" | while read -r file; do
		[ -f "$dest/$file" ] ||
			die "$DRIVER/$file is gone; install again first; nothing was changed"
	done

	copy_hooked_files
	while read -r hook; do
		if was_there_before "$hook"; then
			say "${hook##*/} stays: the tree had it before"
		elif is_applied "$hook"; then
			try_patch --reverse <"$hook"
		elif ! try_patch --dry-run <"$hook"; then
			die "the lines around ${hook##*/} have been edited; nothing was changed"
		fi
	done <"$work/undo"
	rsync --checksum --recursive "$work/tree/" "$kdir"

	list_edited_files | sort >"$work/edited"
	sort "$dest/installed-files" | comm -23 - "$work/edited" | while read -r file; do
		rm -f "$dest/$file"
	done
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

if [ ! -f "$kdir/Makefile" ] || [ ! -d "$kdir/drivers/perf" ]; then
	die "$kdir is not a Linux source tree"
fi
[ -w "$kdir/drivers/perf" ] || die "you may not write to $kdir; nothing was changed"
for tool in patch rsync; do
	command -v $tool >/dev/null || die "it needs $tool; nothing was changed"
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/applied" "$work/tree"

if [ $goal = install-kernel ]; then
	install_xpmu
else
	uninstall_xpmu
fi
