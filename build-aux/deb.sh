#!/bin/sh
# Usage: deb.sh TARBALL VERSION MAINTAINER
#
# Builds tcgprof_VERSION_ARCHITECTURE.deb in the current folder, from the release tarball, against the
# distribution's Valgrind. The tool contains that Valgrind's core, so it depends on that version.
set -eu
tarball=$1 version=$2 maintainer=$3

if ! command -v dpkg-shlibdeps >/dev/null; then
    echo "make deb: dpkg-shlibdeps is missing: install the package dpkg-dev" >&2
    exit 1
fi
if ! valgrind=$(dpkg-query --show --showformat '${Version}' valgrind); then
    echo "make deb: the distribution's Valgrind is missing: install the package valgrind" >&2
    exit 1
fi

architecture=$(dpkg --print-architecture)
output=$PWD/tcgprof_${version}_$architecture.deb
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tar -xf "$tarball" -C "$work" --strip-components=1
cd "$work"
umask 022
root=$work/debian/tcgprof
env -u PKG_CONFIG_PATH ./configure --prefix=/usr --enable-valgrind-link
"${MAKE:-make}" install DESTDIR="$root"
strip "$root/usr/bin/tcgprof"
find "$root/usr/share" -name '*.1' -exec gzip -9n {} +
install -D -m 644 COPYING "$root/usr/share/doc/tcgprof/copyright"

: >debian/control
libraries=$(dpkg-shlibdeps -O "$root/usr/bin/tcgprof")
mkdir "$root/DEBIAN"
cat >"$root/DEBIAN/control" <<CONTROL
Package: tcgprof
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk "$root" | cut -f 1)
Depends: valgrind (= $valgrind), ${libraries#shlibs:Depends=}
Recommends: binutils-multiarch, qemu-user
Suggests: gcc, gcc-aarch64-linux-gnu, kcachegrind, libc6-dev, linux-perf
Section: devel
Priority: optional
Description: exact, repeatable profiler for QEMU
 A Valgrind tool that counts the host instructions QEMU executes, down to the
 guest function that caused them, and a command that reports on the profiles.
CONTROL
dpkg-deb --root-owner-group --build "$root" "$output"
