#!/bin/sh
# Usage: plain-archive.sh ARCHIVE COPY
#
# Copies a static library, with machine code in place of each member that was left for link-time
# optimisation. Members are compiled one by one, so that the linker can still wrap the calls
# between them. $CC must be the GCC that built the library.
set -eu
archive=$1 copy=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

members=$(ar t "$archive")
(
    cd "$work"
    for member in $members; do
        # Two members can have one name, so each gets a number.
        echo "$member" >>names
        ar xN "$(grep -cxF "$member" names)" "$archive" "$member"
        plain=$(wc -l <names)-$member
        if grep -q '\.gnu\.lto_' "$member"; then
            ${CC:-gcc} -r -nostdlib -flto -flto-partition=one -flinker-output=nolto-rel \
                -o "$plain" "$member"
            rm "$member"
        else
            mv "$member" "$plain"
        fi
    done
    ar rcs plain.a ./*.o
)
mv "$work/plain.a" "$copy"
