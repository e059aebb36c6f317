# The sections on time: how well Ir and Time place it, and what `check --time` finds.
# shellcheck disable=SC2154,SC2034 # shares its variables with run and programs.bash

# Prints "FUNCTION COST" for each row of a profile, with all generated code as one. So is each shared
# library, for whose functions perf chooses other names.
costs_by_function() {
    "$TCGPROF" top --by function --rows 0 --event "$2" --format json "$1" 2>/dev/null |
        jq -r --arg event "$2" '.rows[] | (.object | sub(".*/"; "")) as $file |
            "\(if $file | test("^\\[jit|\\.so") then $file else .function end) \(.[$event])"'
}

# The same from perf's own report of a run of its own.
costs_by_perf() {
    perf record --quiet --no-buildid-cache --event cpu-clock --freq 10000 --output "$work/perf" -- \
        "$@" >/dev/null 2>&1 </dev/null
    perf report --input "$work/perf" --quiet --stdio --fields period,dso,symbol --field-separator '|' 2>/dev/null |
        awk -F '|' 'NF { sub(/^\[.\] /, "", $3); print $2 ~ /^\[JIT\]/ ? "[jit]" : $2 ~ /\.so/ ? $2 : $3, $1 }'
}

# misplaced FILE FILE: half the sum of the absolute differences in share.
misplaced() {
    awk '{ side = FILENAME == ARGV[1]; names[$1]; cost[side, $1] += $NF; total[side] += $NF }
        END {
            for (name in names) {
                apart = cost[0, name] / total[0] - cost[1, name] / total[1]
                sum += apart < 0 ? -apart : apart
            }
            printf "%.1f%%", 50 * sum
        }' "$1" "$2"
}

section_accuracy() {
    local name PATH=$PATH
    begin "Time that is put in another function than an independent run of perf puts it"
    PATH=$(part qemu-11.1-debug):$PATH
    printf '\n| run | Ir | Time | a second run of perf |\n|---|--:|--:|--:|\n'
    for name in sqlite3 cc1 boot; do
        "program_$name"
        timeout -s KILL 900 "$TCGPROF" record --time -o "$work/profile" -- "${command[@]}" >/dev/null 2>&1 </dev/null
        costs_by_perf "${command[@]}" >"$work/truth"
        echo "| $name | $(misplaced "$work/truth" <(costs_by_function "$work/profile" Ir))" \
            "| $(misplaced "$work/truth" <(costs_by_function "$work/profile" Time))" \
            "| $(misplaced "$work/truth" <(costs_by_perf "${command[@]}")) |"
    done
}

# stand_in NAME GUEST ARGUMENT...: a build of QEMU, in $work/NAME, that always runs this guest.
stand_in() {
    mkdir -p "$work/$1"
    printf '#!/bin/sh\nexec "%s" "%s" %s\n' "$(command -v qemu-x86_64)" "$(guest x86_64 "$2")" "${*:3}" \
        >"$work/$1/qemu-x86_64"
    chmod +x "$work/$1/qemu-x86_64"
}

# count_findings TRIALS OLD NEW: how often `check --time` makes each finding of CPU time.
count_findings() {
    local trial
    for ((trial = 0; trial < $1; trial++)); do
        "$TCGPROF" check --against "$work/$2" --time --time-for 3 --limit 1000% --format json -- \
            "$work/$3/qemu-x86_64" unused 2>/dev/null |
            jq -r '.benchmarks[0] | "\(.cpu_finding), where Ir changed by \(.change_percent | round)%"'
    done | sort | uniq -c
}

section_timing() {
    local busy
    begin "Findings of check --time, with another core busy"
    stand_in plain pictures/halves 5000000 0
    stand_in longer pictures/halves 5500000 0
    stand_in orderly pictures/walk 4000000 1
    stand_in scattered pictures/walk 3000000 4099
    timeout 3600 sh -c 'while :; do :; done' &
    busy=$!
    echo "A build against itself:"
    count_findings "$(scaled 40)" plain plain
    echo "A tenth more work:"
    count_findings "$(scaled 10)" plain longer
    echo "Fewer instructions, which miss the cache:"
    count_findings "$(scaled 5)" orderly scattered
    kill $busy
}
