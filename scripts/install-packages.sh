#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# Usage: install-packages.sh GROUP...
#
# Install those Debian packages of each group that are missing.
set -eu

# The rig builds QEMU itself, with models of the PMUs.
qemu_build="dpkg-dev meson ninja-build pkgconf libglib2.0-dev libpixman-1-dev libfdt-dev zlib1g-dev"

packages_of() {
	case $1 in
	kernel)
		echo gcc git libc6-dev bc bison flex patch perl rsync xz-utils lz4 cpio python3 \
			debian-archive-keyring linux-source-6.12
		;;
	armv6)
		echo "$(packages_of board:arm-linux-gnueabi-)" device-tree-compiler "$qemu_build"
		;;
	armv7)
		echo "$(packages_of board:arm-linux-gnueabihf-)" device-tree-compiler "$qemu_build"
		;;
	ppc32)
		# Debian has no such port, so the rig builds the guest's programs.
		echo "$(packages_of board:powerpc-linux-gnu-)" qemu-system-ppc
		;;
	ppc64le)
		# The libraries are for QEMU 10, which the rig unpacks into its cache.
		echo gcc-powerpc64le-linux-gnu libc6-dev-ppc64el-cross libaio1 libbpf1 libcapstone4 \
			libfdt1 libfuse3-3 libglib2.0-0 libibverbs1 libjpeg62-turbo libnuma1 \
			libpixman-1-0 libpmem1 libpng16-16 librdmacm1 libsasl2-2 libslirp0 liburing2 \
			libvdeplug2
		;;
	x86_64)
		echo gcc libelf-dev qemu-system-data seabios "$qemu_build"
		;;
	board:arm-linux-gnueabi-)
		echo gcc-arm-linux-gnueabi libc6-dev-armel-cross
		;;
	board:arm-linux-gnueabihf-)
		echo gcc-arm-linux-gnueabihf libc6-dev-armhf-cross
		;;
	board:powerpc-linux-gnu-)
		echo gcc-powerpc-linux-gnu libc6-dev-powerpc-cross dpkg-dev bzip2 cmake m4
		;;
	board:*)
		# Any other compiler is the user's to provide.
		;;
	tools)
		echo libjansson-dev
		;;
	tests)
		# The kernel's own configurations sign modules, and so need OpenSSL.
		echo sparse clang-tidy shellcheck flake8 mypy mandoc clang libclang-rt-dev pkgconf \
			g++ python3-unicorn libssl-dev valgrind ccache
		;;
	*)
		echo "unknown target '$1'; the rig has: armv6, armv7, ppc32, ppc64le, x86_64" >&2
		exit 2
		;;
	esac
}

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	else
		sudo "$@"
	fi
}

wanted=
for group; do
	wanted="$wanted $(packages_of "$group")"
done

if ! command -v dpkg-query >/dev/null; then
	echo "the rig needs Debian 12, for these packages:$wanted" >&2
	exit 1
fi

installed=$(dpkg-query --show --showformat='${Package}:${db:Status-Status} ')
set --
for package in $wanted; do
	case " $installed" in
	*" $package:installed "*) ;;
	*) set -- "$@" "$package" ;;
	esac
done
[ $# -gt 0 ] || exit 0

echo "xpmu: installing $*" >&2
# Another clone may be at it, and apt-get update does not wait for its lock.
exec 9</var/lib/apt
flock 9
# One broken source that we do not use must not stop us; the install decides.
as_root apt-get -qq update >&2 || true
if ! apt-cache show linux-source-6.12 >/dev/null 2>&1; then
	echo "xpmu: APT has no linux-source-6.12; add bookworm-security to its sources" >&2
	exit 1
fi
as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 \
	-o Dpkg::Use-Pty=0 install --no-install-recommends "$@" >&2 </dev/null
