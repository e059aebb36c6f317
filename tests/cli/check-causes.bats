#!/usr/bin/env bats
# Causes in diff and check. Each unit of the guest's work makes one getpid, in the function work.

bats_require_minimum_version 1.5.0
load ../common
load reports

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$(guest x86_64 iterations)" prog
    qemu=$(part qemu-11.1-debug)/qemu-x86_64
}

@test "diff shows a kind of cause whose rows together hold a twentieth of the change" {
    local run
    for run in 1 2; do
        printf '%s\n' 'version: 1' '# tcgprof: format 1' 'events: Ir' 'fn=(1) main' "0 ${run}000" \
            '# tcgprof: qemu user' '# tcgprof: causes syscall yes' \
            "# tcgprof: cause syscall 0 1 $((run * 30)) "{read,write} "totals: ${run}000" >$run
    done
    [[ $(rows 'select(.section == "syscall") | .name' diff 1 2 | xargs) == 'read write' ]]
    sed -i /write/d 1 2
    [[ -z $(rows 'select(.section == "syscall") | .name' diff 1 2) ]]
}

@test "diff splits a cause into more and costlier calls, shows it unasked, and names who paid" {
    tcgprof record -q -o old -- "$qemu" ./prog 1000
    tcgprof record -q -o new -- "$qemu" ./prog 3000
    [[ $(rows 'select(.section == "syscall") | .name, .calls_1, .calls_2, .from_calls == .change' diff old new) == \
        'getpid 1000 3000 true' ]]
    [[ $(rows 'select(.section == "payer") | .name, .calls_2' diff --by syscall old new) == 'jit:work 3000' ]]
    [[ $(rows 'select(.name == "getpid") | .calls_per_unit' diff --by syscall --per 2000 old new) == 1 ]]
    refused 'has no rows by device' diff --by device old new
}

@test "check names a system call among the causes, but not against a baseline that could not tell" {
    printf '%s\n' name,target,command 'loop,x86_64,prog 1000' >suite.csv
    tcgprof check suite.csv --qemu-dir "$qemu" --baseline baseline.csv --update
    sed -i s/1000/3000/ suite.csv
    run -1 tcgprof check suite.csv --qemu-dir "$qemu" --baseline baseline.csv --save results.csv
    grep -E '^getpid +syscall .* calls 1,000 -> 3,000, each ([0-9.]+) -> \1$' <<<"$output"

    sed -i -E '/,(run,causes|cause|unlisted,cause),/d' baseline.csv
    run -1 tcgprof check suite.csv --baseline baseline.csv --combine results.csv
    [[ $output == *regressed* && $output != *$'\ngetpid '* ]]
}

@test "check names no cause in a phase that the limit leaves out" {
    printf '%s\n' name,target,command 'loop,x86_64,prog 1000' >suite.csv
    tcgprof check suite.csv --qemu-dir "$qemu" --baseline baseline.csv --update
    sed -i s/1000/3000/ suite.csv
    run -1 tcgprof check suite.csv --qemu-dir "$qemu" --baseline baseline.csv --save results.csv
    [[ $output == *$'\nhelper_lookup_tb_ptr '* && $output == *$'\ngetpid '* ]]
    run -1 --separate-stderr tcgprof check suite.csv --baseline baseline.csv --combine results.csv \
        --format json --limit '0 without init translate helper dispatch syscall other'
    jq -e '.benchmarks[0].causes | map(.name) | any(. == "jit:work") and all(startswith("jit"))' <<<"$output"
}

@test "check keeps the same stacks with -g as without, so either can be the baseline" {
    printf '%s\n' name,target,command 'loop,x86_64,prog 100000' >suite.csv
    tcgprof check suite.csv --qemu-dir "$qemu" --baseline plain.csv --update
    tcgprof check suite.csv --qemu-dir "$qemu" --baseline stacks.csv --update -g
    for baseline in plain stacks; do
        sed -nE 's/.*,stack,"?(jit;jit:[^",]*)"?,[0-9]+,/\1 /p' $baseline.csv >$baseline.kept
    done
    grep 'jit;jit:work ' plain.kept
    diff plain.kept stacks.kept
}
