#!/usr/bin/env bats
# The cost of one unit of work, in diff and check. tests/programs/iterations.c has the count by hand.
# shellcheck disable=SC2154 # run sets $stderr

bats_require_minimum_version 1.5.0
load ../common
load reports

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$(guest x86_64 iterations)" prog
}

suite() {
    printf '%s\n' name,command,sizes,limit,target "$@" >suite.csv
}

check() {
    tcgprof check suite.csv --baseline baseline.csv "$@"
}

@test "diff --per gives the count by hand, for the total and every row, and no warning" {
    tcgprof record -d -q -o small -- ./prog 100
    tcgprof record -d -q -o large -- ./prog 350
    run -0 --separate-stderr rows '.name, .per_unit, .calls_per_unit' diff --per 250 small large
    [[ -z $stderr ]]
    same "$output" <<'END'
Ir 19 
step 12 3
work 7 0
END
    tcgprof diff --per 250 small large | grep -E '^ +12.00 +63.16% +step '
    refused 'the smaller run first' diff --per 250 large small
    refused 'from 1 up' diff --per 0 small large
    refused 'whole number of units' diff --per small large
    refused 'two runs' diff --per 250 small large large
}

@test "under QEMU a unit has the guest's instructions and system call, and no start-up" {
    tcgprof record -d -q -o small -- qemu-x86_64 ./prog 100
    tcgprof record -d -q -o large -- qemu-x86_64 ./prog 350
    [[ $(rows 'select(.section == "total") | .per_unit' diff -e Gi --per 250 small large) == 19 ]]
    [[ $(rows 'select(.name == "helper_lookup_tb_ptr") | .calls_per_unit' diff --per 250 small large |
        head -n 1) == 3 ]]
    [[ -z $(rows 'select(.name == "init" or .name == "translate") | .name' diff --per 250 small large) ]]

    run -0 --separate-stderr tcgprof diff --per 250 small large
    [[ -z $stderr ]]
    run -0 --separate-stderr tcgprof diff --per 250 small -- qemu-x86_64 /bin/true
    [[ $stderr == *"only the smaller run has $PWD/prog"* ]]
}

@test "a row with sizes is judged by one unit, and its limit is for one unit" {
    suite 'loop,./prog {size},100 to 350'
    check --update
    grep -q "^loop,,total,,,$((19 * 250))," baseline.csv
    cp "$(guest x86_64 iterations -DSLOWER)" prog
    check --limit 3
    run -1 check --limit 2 --report json=report --report github-benchmark=points
    [[ $output == *'Ir per unit went from 19.00 to 22.00 (+15.79%)'* ]]
    grep -A1 '^cause' <<<"$output" | grep -E '^step +function +12.00 +15.00 +3.00'
    jq -e '.benchmarks[0] | [.event, .old, .new, .change] == ["Ir per unit", 19, 22, 3]' report
    jq -e '.[0].value == 22' points
}

@test "counts of other sizes, or of a whole run, are never compared" {
    suite 'loop,./prog {size},100 to 350'
    check --update --save results.csv
    suite 'loop,./prog {size},100 to 300'
    run -2 check
    [[ $output == *'the baseline was measured with the sizes 100 to 350: use --update'* ]]
    refused 'with other sizes' check suite.csv --baseline baseline.csv --combine results.csv
    suite 'loop,./prog 100'
    run -2 check
}

@test "sizes that are wrong or change nothing never pass, and a column of notes is let be" {
    suite 'loop,./prog {size},350 to 100'
    refused 'suite.csv:2: sizes are two whole numbers' check suite.csv --save results.csv
    suite 'loop,./prog {size} 5,100 to 350'
    run -3 check --update
    [[ $output == *'larger size cost no more'* ]]
    suite 'loop,./prog 100,small and large'
    run -0 check --update
    [[ $output == *'suite.csv:2: the whole run is counted'* ]]
}

@test "a phase that is left out does not count even if it is cheaper in the larger run" {
    cp "$(guest x86_64 iterations -DCHATTY)" prog
    suite 'loop,./prog {size},100 to 999,0 without init translate,x86_64'
    check --update
    grep -E '^loop,x86_64,fall,translate,,[1-9]' baseline.csv
    grep -E '^loop,x86_64,fall,total,,[1-9]' baseline.csv
    sum=$(awk -F , '$4 !~ /^(init|translate|total)$/ { sum += $6 * (($3 == "phase") - ($3 == "fall")) }
        END { print sum }' baseline.csv)
    run -0 --separate-stderr check --format json
    jq -e --argjson sum "$sum" '$sum > 0 and (.benchmarks[0].new * 899 | round) == $sum' <<<"$output"
    suite 'loop,./prog {size},100 to 999,0,x86_64'
    run -3 check
    [[ $output == *'larger size cost no more'* ]]
}
