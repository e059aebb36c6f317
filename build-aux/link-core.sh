#!/bin/sh
# Usage: link-core.sh VALGRIND_TOOL_DIR LAUNCHER PLATFORM FOLDER
#
# Makes FOLDER usable as VALGRIND_LIB. Valgrind takes its preload, suppressions and gdbserver files
# from the folder that holds the tool, so they are linked there. So are the other tools, which can
# then be compared with ours in one environment, and the launcher and vgdb of the same Valgrind.
set -eu
tool_dir=$1 launcher=$2 platform=$3 folder=$4

mkdir -p "$folder"
find "$folder" -maxdepth 1 -type l -delete
find "$tool_dir/" -mindepth 1 -maxdepth 1 ! -name 'tcgprof-*' \
    \( -name "*-$platform" -o -name "*-$platform.so" -o -name '*.supp' -o -name '*.xml' \
    -o -name '*.py' \) -exec ln -s -t "$folder" {} +
ln -s "$launcher" "$folder/valgrind"
ln -s "$(dirname "$launcher")/vgdb" "$folder/vgdb"
