#!/usr/bin/env bats
# Other programs' readers take a profile of QEMU without a warning, and find the same numbers.

bats_require_minimum_version 1.5.0
load ../common

setup_file() {
    export PROFILE=$BATS_FILE_TMPDIR/profile
    under tcgprof -q --tcgprof-out-file="$PROFILE" "$(part qemu-debug)" "$(guest x86_64 nbody)" 200
    TOTAL=$(awk '/^totals:/ { print $2 }' "$PROFILE")
    export TOTAL
}

# bats sets $stderr.
# shellcheck disable=SC2154
read_quietly() {
    run --separate-stderr "$@"
    echo "$stderr"
    [ "$status" -eq 0 ]
    [ -z "$stderr" ]
}

@test "callgrind_annotate's rows add up to the total" {
    read_quietly callgrind_annotate --auto=no --threshold=100 --show=Ir --show-percs=no "$PROFILE"
    [[ $output == *":jit:attract [[jit]]"* ]]
    sum=$(tr -d , <<<"$output" | awk '/file:function/ { rows = 1 } rows { sum += $1 } END { printf "%.0f", sum }')
    [ "$sum" -eq "$TOTAL" ]
}

@test "callgrind_annotate shows the call tree, inclusive costs and QEMU's source" {
    read_quietly callgrind_annotate --inclusive=yes --tree=both --auto=yes "$PROFILE"
    # 200 steps of 120 pairs, each with one square root.
    grep -q '> .*:helper_sqrtsd (24,000x)' <<<"$output"
    grep -q '^-- Auto-annotated source: .*/fpu/softfloat.c$' <<<"$output"
}

@test "gprof2dot draws the edge from a guest function to its helper" {
    # Debian's is older than the first line of today's Callgrind files.
    read_quietly python3 "$(part gprof2dot)" --format=callgrind <(tail -n +2 "$PROFILE")
    grep -q '"jit:attract" -> "\?helper_sqrtsd"\? .*24000×' <<<"$output"
}

@test "speedscope's importer finds every event, and the total" {
    read_quietly "$SRC/tests/support/speedscope-import" "$PROFILE"
    [ "$(jq -r '[.[].name | split(" -- ")[1]] | join(" ")' <<<"$output")" = "Ir Bc Bi Gi" ]
    # speedscope spreads costs by ratios, and drops what is below 0.01%.
    jq -e --argjson total "$TOTAL" '.[0].total / $total | . > 0.99 and . < 1.01' <<<"$output"
    jq -e '.[0].frames["jit:attract"].self > 0' <<<"$output"
}
