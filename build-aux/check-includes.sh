#!/bin/bash
# Usage: check-includes.sh [FOLDER]
#
# Fails on an include in FOLDER/tool or FOLDER/cli that points up the list of layers, or that goes
# round among modules. A module is a source file with its header. It also fails where the tool names
# a host outside that host's folder.
set -euo pipefail
cd "${1:-tcgprof}"

# From the top down, as in docs/architecture.md. Files at the root stand above them all.
tool_layers='control output engine/engine. engine/direct engine/vex repeat count qemu symbols host valgrind base'
cli_layers='commands html report check time run table compare stacks query listing names code format base'

# Only a host's own folder may have these, and the direct engine, which is amd64's.
host_folders='^\./(host/[^/]+|engine/direct)/'
host_words='VG[AP]_|VGPV_|__(x86_64|amd64|aarch64)__|VexGuest[A-Z0-9]+State|libvex_guest_|HOST_REGISTER'
host_words+='|host_general_registers|__asm__ volatile|"host/[^/]+/'

# Prints "FILE HEADER" for each include of one of the part's own files.
includes() {
    (cd "$1" && grep -rE --include='*.[ch]' '^#include "[^"]*/' . | sort) |
        sed -E 's|^\./([^:]*):#include "([^"]*)".*|\1 \2|'
}

check() {
    local part=$1 layers=$2 status=0 circle
    includes "$part" | awk -v part="$part" -v layers="$layers" '
        function rank(path, i) {
            for (i = 1; i <= count; i++) {
                if (index(path, layer[i] (layer[i] ~ /[.]$/ ? "" : "/")) == 1) {
                    return i
                }
            }
            return index(path, "/") ? -1 : 0
        }
        function fail(why) {
            print part "/" $1 ": includes " $2 ", " why
            failed = 1
        }
        BEGIN { count = split(layers, layer) }
        rank($1) < 0 { fail("from a folder that is in no layer") }
        rank($2) >= 0 && rank($2) < rank($1) { fail("which is in a layer above it") }
        END { exit failed }' >&2 || status=1

    if ! circle=$(includes "$part" | sed -E 's/\.[ch]( |$)/\1/g' | tsort 2>&1 >/dev/null); then
        echo "$part: these modules include each other in a circle:" >&2
        sed -E '/input contains a loop/s/.*//; s/^tsort: /    /' <<<"$circle" >&2
        status=1
    fi
    return $status
}

status=0
if (cd tool && grep -rnE --include='*.[ch]' "$host_words" .) | grep -vE "$host_folders" >&2; then
    echo "tool: those lines assume one host. Put that in its folder, behind host/host.h" >&2
    status=1
fi
check tool "$tool_layers" || status=1
check cli "$cli_layers" || status=1
exit $status
