#!/usr/bin/env bats
# `stat --top-down`, against sums by hand; and suites that still name the estimate of cycles.

bats_require_minimum_version 1.5.0
load ../common
load reports

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

@test "stat --top-down puts the misses of the run and of each phase under four headings" {
    cat >profile <<'END'
version: 1
# tcgprof: format 1
events: Ir Bcm Bim I1mr D1mr D1mw ILmr DLmr DLmw
fl=a.c
fn=(1) main
1 1000 2 0 10 4 4 1 1 1
fn=(2) helper_f
2 400 10 10 0 0 0 0 0 0
# tcgprof: qemu user
# tcgprof: phase init 1000 2 0 10 4 4 1 1 1
# tcgprof: phase helper 400 10 10 0 0 0 0 0 0
totals: 1400 12 10 10 4 4 1 1 1
END
    same "$(rows 'select(.retiring > 0) | .phase, .retiring, .bad_speculation, .front_end,
        .front_end_last_level, .back_end, .back_end_last_level' stat --top-down profile)" <<'END'
total 1400 22 10 1 8 2
init 1000 2 10 1 8 2
helper 400 20 0 0 0 0
END
}

@test "it turns the simulations on when it records, and a profile without them gets the cure" {
    [[ $(rows '.retiring, .front_end > 0' stat --top-down -- "$(guest x86_64 pictures/callers -nostdlib)") == \
        '26106 true' ]]
    refused 'record it with --tool-option=--branch-sim=yes' stat --top-down "$BY_HAND"
    refused 'record --time' top -e CEst "$BY_HAND"
}

@test "a suite with a limit of CEst gates on Ir, against the baseline that it had" {
    local program
    program=$(guest x86_64 pictures/callers -nostdlib)
    printf '%s\n' name,command,limit "callers,$program,0" >suite.csv
    tcgprof check suite.csv --baseline baseline.csv --update -t --branch-sim=history -t --cache-sim=yes
    sed -i 's/,total,,,26106,/,total,,,26000,/' baseline.csv
    sed -i 's/,0$/,0 CEst/' suite.csv
    run -1 tcgprof check suite.csv --baseline baseline.csv
    [[ $output == *'is taken as one of Ir'*'regressed: Ir went from 26,000 to 26,106'* ]]
}
