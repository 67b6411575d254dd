#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# Usage: install-kernel.sh KDIR
#
# Copy xpmu to KDIR/drivers/perf/xpmu and apply the hooks in patches/. Files
# that would not change keep their time stamps, so Kbuild redoes the least.
set -eu
export LC_ALL=C

die() {
	echo "install-kernel: $*" >&2
	exit 1
}

makefile_value() {
	sed -n "s/^$1 *= *//p" "$kdir/Makefile"
}

# The files that the patches in the given folders touch.
hooked_files() {
	find "$@" -name '*.patch' -exec sed -n 's|^+++ b/||p' {} + | sort -u
}

try_patch() {
	patch --directory="$work/tree" --strip=1 --force --silent --fuzz=0 \
		--no-backup-if-mismatch --reject-file=- "$@" >/dev/null
}

is_applied() {
	try_patch --dry-run --reverse <"$1"
}

[ -n "${1:-}" ] || die "name the kernel tree: make install-kernel KDIR=..."
kdir=$1
top=$(cd "$(dirname "$0")/.." && pwd)
dest=$kdir/drivers/perf/xpmu

if [ ! -f "$kdir/Makefile" ] || [ ! -d "$kdir/drivers/perf" ]; then
	die "$kdir is not a Linux source tree"
fi
version=$(makefile_value VERSION).$(makefile_value PATCHLEVEL)
[ "$version" = 6.12 ] || die "$kdir is Linux $version; xpmu needs 6.12"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/applied" "$work/tree"

# Patch copies, so that a hook that does not apply leaves the tree as it was.
# An installed xpmu keeps its patches, which is how an upgrade takes them out.
# Any hook may also have been applied or reverted by other means, such as git.
[ ! -d "$dest/patches" ] || cp -R "$dest/patches/." "$work/applied"
hooked_files "$work/applied" "$top/patches" >"$work/hooked"
while read -r file; do
	(cd "$kdir" && cp --parents "$file" "$work/tree") ||
		die "$kdir lacks $file; nothing was changed"
done <"$work/hooked"

find "$work/applied" -name '*.patch' | sort -r >"$work/undo"
while read -r hook; do
	! is_applied "$hook" || try_patch --reverse <"$hook"
done <"$work/undo"
for hook in "$top"/patches/*.patch; do
	is_applied "$hook" || try_patch <"$hook" ||
		die "${hook##*/} does not apply to $kdir; nothing was changed"
done

(
	cd "$top"
	find Kbuild Kconfig core arch-* events patches selftests/kernel -type f | sort
) >"$work/installed-files"

# Remove only what an earlier install put there: not objects, nor the user's own tables.
if [ -f "$dest/installed-files" ]; then
	sort "$dest/installed-files" | comm -23 - "$work/installed-files" | while read -r file; do
		rm -f "$dest/$file"
	done
fi
rsync --checksum --files-from="$work/installed-files" "$top" "$dest"
rsync --checksum "$work/installed-files" "$dest"
rsync --checksum --recursive "$work/tree/" "$kdir"
