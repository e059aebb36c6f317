#!/usr/bin/env bats
# `check --time` and `check -- COMMAND`. No test here depends on how long a run takes.
# shellcheck disable=SC2154 # run sets $stderr

bats_require_minimum_version 1.5.0
load ../common
load reports

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    QEMU=$(part qemu-11.1)/qemu-x86_64 GUEST=$(guest x86_64 pictures/halves)
}

@test "a command is a suite of one row, whose QEMU gives its target" {
    run -1 --separate-stderr tcgprof check --against "$(part qemu-debug)" --format json -- \
        "$(part qemu-slow)" "$GUEST" 50000 0
    [ "$(jq -c '.benchmarks | map([.name, .target, .verdict, has("pairs")])' <<<"$output")" = \
        '[["command","x86_64","regressed",false]]' ]
}

@test "both times have an interval, and fail no row whose limit is of Ir" {
    tcgprof check --against "$QEMU" --time --time-for 0.001 --report json=json -- "$QEMU" "$GUEST" 9 9 >text
    jq -e '.benchmarks[0] | .verdict == "ok" and .change == 0 and .pairs >= 5 and
        .cpu_low <= .cpu_percent and .cpu_percent <= .cpu_high and .elapsed_low <= .elapsed_high' json
    grep -E '^command@x86_64 +[0-9]+ +[-+][0-9.]+% \(.* to .*\): ' text
}

@test "a limit of Time does not judge Ir" {
    tcgprof check --against "$(part qemu-debug)" --time --time-for 0.001 --limit '100000% Time' \
        --format json -- "$(part qemu-slow)" "$GUEST" 50000 0 >result
    jq -e '.benchmarks[0] | .verdict == "ok" and .change > 0 and .limit == "100000% Time"' result
}

@test "a row that cannot be timed says why, and fails only if its limit is of Time" {
    printf '%s\n' name,target,command,limit "timed,x86_64,$GUEST 9 9," 'plain,,/bin/true,' \
        'gated,,/bin/true,5% Time' >suite.csv
    run -3 --separate-stderr tcgprof check suite.csv --against "$QEMU" --qemu-dir "$QEMU" --time \
        --time-for 0.001 --format json
    jq -e '.benchmarks | map(.verdict) == ["ok", "new", "failed"] and
        (.[1].notes | any(test("not timed: it has no target")))' <<<"$output"
}

@test "a command that --until ends is not timed, since natively it would go on" {
    tcgprof check --against "$QEMU" --time --until over --format json -- "$QEMU" /bin/echo over >result
    jq -e '.benchmarks[0] | (has("pairs") | not) and (.notes | any(test("only under tcgprof")))' result
}

@test "mistakes about time are refused before anything runs" {
    refused 'give --against QEMU' check --baseline baseline.csv --time -- "$QEMU" "$GUEST"
    refused 'needs --against QEMU and --time' check --against "$QEMU" --limit '5% Time' -- "$QEMU" "$GUEST"
    refused 'is a percentage' check --against "$QEMU" --time --limit '500 Time' -- "$QEMU" "$GUEST"
    printf '%s\n' name,target,command,limit "counted,x86_64,$GUEST 9 9,500" >counted.csv
    refused 'is a percentage' check counted.csv --against "$QEMU" --time --limit '5% Time'
    refused 'begin it with qemu-TARGET' check --against "$QEMU" -- "$GUEST"
    refused 'either a suite or a command' check suite.csv --against "$QEMU" -- "$GUEST"
}
