#!/bin/sh
# Usage: check-core.sh TOOL_FOLDER TOOL PROGRAM
#
# The tool relies on layouts in Valgrind's core that no installed header declares. This runs
# check-core.S under the tool that has just been linked, so that a Valgrind which has changed one of
# them fails the build, whatever its number.
set -eu
folder=$(cd "$1" && pwd) tool=$2 program=$3

for engine in vex auto; do
    rm -f "$program.out"
    if ! VALGRIND_LIB=$folder VALGRIND_LAUNCHER=$folder/valgrind timeout -s KILL 120 "$tool" \
        --tool=tcgprof --command-line-only=yes -q --vgdb=no --engine=$engine --deterministic=full \
        --tcgprof-out-file="$program.out" "$program" ||
        ! grep -q '^summary: 19 ' "$program.out"; then
        echo "tcgprof does not work with this Valgrind: a small program fails, or is counted wrongly." >&2
        echo "Releases 3.19 and 3.27 are tested. Add the lib/pkgconfig folder of one to PKG_CONFIG_PATH." >&2
        exit 1
    fi
done
