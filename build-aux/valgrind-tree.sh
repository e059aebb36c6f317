#!/bin/sh
# Usage: valgrind-tree.sh TREE SOURCE_FOLDER FILE...
#
# Copies the tool's FILEs into a Valgrind source tree, registers the tool beside Callgrind, and
# builds the core and the tool. Whatever is already done is left alone.
set -eu
tree=$1 source=$2
shift 2
make=${MAKE:-make}

fail() {
    echo "make valgrind-tree: $*" >&2
    exit 2
}

[ -n "$tree" ] || fail "name a Valgrind source tree: make valgrind-tree VALGRIND_TREE=PATH"
[ -f "$tree/Makefile.tool.am" ] ||
    fail "$tree is not the top of a Valgrind source tree: it has no Makefile.tool.am"
cd "$tree"
# The tool wraps some of the core's functions at link time, which needs them in plain objects.
if grep -qs '^LTO_CFLAGS = .*-flto' Makefile; then
    fail "$tree is configured with --enable-lto: configure it again without that"
fi

for file; do
    install -C -D -m 644 "$source/$file" "$file"
done
# Valgrind's framework descends into every tool's tests folder.
mkdir -p tcgprof/tests
[ -f tcgprof/tests/Makefile.am ] || echo '# The tests are in the tcgprof distribution.' \
    >tcgprof/tests/Makefile.am

grep -q tcgprof Makefile.am ||
    sed -i -E 's|^([[:space:]]*)callgrind \\$|&\n\1tcgprof \\|' Makefile.am
grep -q tcgprof configure.ac ||
    sed -i -E 's|^( *)callgrind/Makefile$|\1tcgprof/Makefile\n\1tcgprof/tests/Makefile\n&|' configure.ac
for file in Makefile.am configure.ac; do
    grep -q tcgprof $file ||
        fail "found no list of tools in $tree/$file: add tcgprof there by hand, as callgrind is"
done

[ -f tcgprof/Makefile.in ] || ./autogen.sh
[ -f Makefile ] || ./configure --enable-only64bit
# In parallel, the rules that configure the tree again would trip over each other.
MAKEFLAGS='' "$make" -s Makefile config.h
"$make" include/vgversion.h all-am
for folder in VEX coregrind tcgprof; do
    "$make" -C $folder
done
echo "Built. Try: $PWD/vg-in-place --tool=tcgprof PROGRAM"
