#!/usr/bin/env bats
# The timeline, the script that drives a console, and the export for Perfetto.
# shellcheck disable=SC2154 # run sets $stderr

bats_require_minimum_version 1.5.0
load ../common
load reports

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    # Each line that it reads is a number of passes.
    cat >chat.sh <<'END'
echo ready
while read -r passes; do
    echo "began $passes"
    i=0; while [ $i -lt "$passes" ]; do i=$((i + 1)); done
    echo "ended $passes"
done
END
}

ir() {
    tcgprof top -n 0 --format json "$@" | jq '.rows | map(.Ir) | add'
}

record_two() {
    tcgprof record -q -d "$@" --expect ready --send 3000 --expect 'ended 3000' --send 1000 \
        --mark 'began 3000' --mark 'began 1000' --until 'ended 1000' -- \
        "$(part qemu-11.1)/qemu-x86_64" /bin/sh chat.sh
}

@test "marks split a run where their text appears, and ranges of intervals add up" {
    record_two
    gi() { tcgprof top --by mark --where "mark=$1" --format json | jq '.rows[0].Gi'; }
    ratio=$((100 * $(gi 'began 3000') / $(gi 'began 1000')))
    ((ratio > 295 && ratio < 315))
    [ $(($(ir --by phase --where interval=0-8M) + $(ir --by phase --where interval=8M-1G))) = "$(ir)" ]
}

@test "console lines are kept only with --detail" {
    record_two -o plain
    record_two -o detailed --detail
    [ "$(grep -c '^# tcgprof: moment .* mark ' plain)" = 2 ]
    run ! grep 'moment .* line ' plain
    grep -x '# tcgprof: moment [0-9]* line ended 3000' detailed
}

@test "text that never appears is an error, which shows the last lines" {
    run -125 --separate-stderr tcgprof record --until absent -- /bin/sh -c 'echo first; echo last'
    [[ $stderr == *absent*first*last* ]]
}

@test "a row of a suite can type a command, and measure only that" {
    printf '%s\n' name,command,expect,send,from,until \
        'long,/bin/sh chat.sh,ready,3000,began,ended' 'short,/bin/sh chat.sh,ready,1000,began,ended' >suite.csv
    tcgprof check suite.csv --baseline baseline.csv --update
    ratio=$(tcgprof check suite.csv --baseline baseline.csv --format json | jq '.benchmarks | 100 * .[0].new / .[1].new | floor')
    ((ratio > 295 && ratio < 315))
}

# The rules are those of the document "Trace Event Format", for the four types of event used.
@test "the export for Perfetto keeps the Trace Event Format's rules, and adds up to the run" {
    record_two --detail
    tcgprof export --format perfetto -o trace.json
    jq -e '.displayTimeUnit == "ns" and (.traceEvents | all(
        (.name | type) == "string" and all(.pid, .tid, .ts; type == "number") and
        if .ph == "X" then .dur >= 0
        elif .ph == "i" then .s == "t"
        elif .ph == "C" then all(.args[]; type == "number")
        else .ph == "M" and (.name | IN("process_name", "thread_name", "thread_sort_index")) end))
    ' trace.json
    # The slices of one track must not overlap.
    jq -e '[.traceEvents[] | select(.ph == "X")] | group_by(.tid) | all(sort_by(.ts) |
        [.[:-1], .[1:]] | transpose | all(.[0].ts + .[0].dur <= .[1].ts + 1e-6))' trace.json
    [ "$(jq '[.traceEvents[] | select(.ph == "C").args[]] | add' trace.json)" = "$(ir)" ]
    jq -e 'any(.traceEvents[]; .ph == "i" and .name == "ended 3000")' trace.json
}
