#!/usr/bin/env bats
# The estimate of cycles, against sums by hand; and the arithmetic of its fit, on made-up runs.
# shellcheck disable=SC2154 # run sets $stderr

bats_require_minimum_version 1.5.0
load ../common
load reports

WEIGHTS=--weights=Ir=0.5,Bcm=10,Bim=20,I1mr=4,D1mr=3,D1mw=2,ILmr=50,DLmr=60,DLmw=70
LABEL='CEst is a model of cycles, not a measurement: 0.5 Ir + 10 Bcm + 20 Bim + 4 I1mr + 3 D1mr + 2 D1mw + 50 ILmr + 60 DLmr + 70 DLmw'

# With those weights, main is 500 + 20 + 90 + 150 = 760 cycles, and helper_f 200 + 300 = 500.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cat >old <<'END'
version: 1
# tcgprof: format 1
events: Ir Bcm Bim I1mr D1mr D1mw ILmr DLmr DLmw
fl=a.c
fn=(1) main
1 1000 2 0 10 4 4 1 1 1
cfn=(2) helper_f
calls=10 2
1 400 10 10 0 0 0 0 0 0
fn=(2)
2 400 10 10 0 0 0 0 0 0
# tcgprof: context 1 0 1 init 1 1000 2 0 10 4 4 1 1 1
# tcgprof: context 2 1 2 helper 10 400 10 10 0 0 0 0 0 0
# tcgprof: qemu user
# tcgprof: phase init 1000 2 0 10 4 4 1 1 1
# tcgprof: phase helper 400 10 10 0 0 0 0 0 0
totals: 1400 12 10 10 4 4 1 1 1
END
}

@test "stat --top-down splits the run and each phase, under the model's label" {
    same "$(rows 'select(.CEst > 0) | .phase, .CEst, .retiring, .bad_speculation, .front_end, .back_end' \
        stat --top-down "$WEIGHTS" old)" <<'END'
total 1260 700 320 90 150
init 760 500 20 90 150
helper 500 200 300 0 0
END
    run -0 tcgprof stat --top-down "$WEIGHTS" old
    [[ ${lines[0]} == "$LABEL" ]]
    grep -E '^helper +500 +39.68% +0.80 +40.00% +60.00% +0.00% +0.00%$' <<<"$output"
}

@test "top ranks by the estimate, by function, line and phase, and every format has the label" {
    local format
    [[ $(rows '.function, .CEst, .inclusive' top -i -e CEst "$WEIGHTS" old | xargs) == \
        'main 760 1260 helper_f 500 500' ]]
    [[ $(rows '.line, .CEst' top --by line --sort CEst --weights Ir=0,Bim=1000,Bcm=0 old | head -n 1) == \
        'a.c:2 10000' ]]
    [[ $(rows '.function, .CEst' top --phase helper -e CEst "$WEIGHTS" old) == 'helper_f 500' ]]
    for format in text markdown csv json; do
        tcgprof top -e CEst "$WEIGHTS" --format $format old 2>&1 | tr -d "\\\\" | grep -F "$LABEL"
    done
}

@test "diff shows a change that saves instructions and costs cycles" {
    sed 's/400 10 10 /300 10 20 /; s/1400 12 10 /1300 12 20 /' old >new
    [[ $(rows 'select(.name == "helper_f") | .change' diff old new) == -100 ]]
    [[ $(rows 'select(.name == "helper_f") | .change' diff -e CEst "$WEIGHTS" old new) == 150 ]]
    [[ $(tcgprof diff -e CEst "$WEIGHTS" old new) == "$LABEL"*'+150 is in helper_f: costlier calls, 50.0 -> 65.0'* ]]
}

@test "a profile without the simulations, and weights that are wrong, get a cure" {
    refused 'has no Bim, which the model of cycles needs' stat --top-down "$BY_HAND"
    refused '-t --cache-sim=yes' top -e CEst "$BY_HAND"
    refused 'can estimate cycles, as CEst' top -e cycles old
    refused "did you mean 'Bim'?" stat --top-down --weights Bimm=1 old
    refused "not 'Ir=-1'" stat --top-down --weights Ir=-1 old
    refused 'after a point' stat --top-down --weights Ir=0,5 old
    refused '--weights goes with' top --weights Ir=1 old
}

@test "a report that records turns the simulations on, and the estimate is the sum of its events" {
    local program total
    program=$(guest x86_64 pictures/callers -nostdlib)
    tcgprof top --format=json -e CEst,Ir,Bcm,Bim,I1mr,D1mr,D1mw,ILmr,DLmr,DLmw "$WEIGHTS" -- "$program" >report
    jq -e '.rows | any(.function == "f1" and .Ir == 22600) and all(.CEst == (0.5 * .Ir + 10 * .Bcm +
        20 * .Bim + 4 * .I1mr + 3 * .D1mr + 2 * .D1mw + 50 * .ILmr + 60 * .DLmr + 70 * .DLmw | round))' report

    run -0 tcgprof stat --top-down -t --branch-sim=yes -- "$program"
    [[ $output == *'the default weights are for --branch-sim=history'* ]]

    printf '%s\n' name,command,limit "callers,$program,0 CEst" >suite.csv
    tcgprof check suite.csv --baseline baseline.csv --update
    grep -q ',setup,options,.* --branch-sim=history --cache-sim=yes' baseline.csv
    # Not the total of top: a row has a TMPDIR, which moves the stack, and so may add a miss.
    total=$(awk -F , 'NR == 1 { for (i = 1; i <= NF; i++) { at[$i] = i } }
        $3 == "total" && $at["Ir"] == 26106 {
            print 0.5 * $at["Ir"] + 10 * $at["Bcm"] + 20 * $at["Bim"] + 4 * $at["I1mr"] + 3 * $at["D1mr"] + \
                2 * $at["D1mw"] + 50 * $at["ILmr"] + 60 * $at["DLmr"] + 70 * $at["DLmw"] }' baseline.csv)
    run -0 --separate-stderr tcgprof check suite.csv --baseline baseline.csv "$WEIGHTS" --format json
    jq -e --argjson total "$total" --arg text "$LABEL" \
        '.benchmarks[0] | [.event, .old, .new, .notes] == ["CEst", $total, $total, [$text]]' <<<"$output"
}

@test "check fails on the estimate where Ir fell, and names the function" {
    printf '%s\n' name,command a,true >suite.csv
    printf '%s\n' name,target,kind,item,value,Ir,Bcm,Bim,I1mr,D1mr,D1mw,ILmr,DLmr,DLmw ,,format,tcgprof,1 \
        a,,total,,,1400,12,10,10,4,4,1,1,1 a,,function,f,,400,10,10,0,0,0,0,0,0 >baseline.csv
    sed 's/400,\(1[02]\),10,/300,\1,20,/' baseline.csv >results.csv
    tcgprof check suite.csv --baseline baseline.csv --combine results.csv
    run -1 tcgprof check suite.csv --baseline baseline.csv --combine results.csv --limit '1% CEst' "$WEIGHTS"
    [[ $output == *'CEst went from 1,260 to 1,410'*"a: $LABEL"* ]]
    grep -E '^f +function +500 +650 +\+150' <<<"$output"
}

# made_up RELEASE GUEST IR BIM CYCLES: counts for one unit, and two rounds of times at 1 GHz.
made_up() {
    local event
    for event in I1mr D1mr D1mw ILmr DLmr DLmw; do
        echo "$1 t $2 cache $event 0"
    done >>counts
    printf "$1 t $2 %s\n" "cache Ir $3" 'p Bcm 0' "p Bim $4" >>counts
    printf "$1 t $2 %s\n" '1 0.2 0.1' "1000000001 $5 0.3" '1 5 0' '1000000001 99999 0' >>seconds
}

fit() {
    awk -v ghz=1 -v predictors=p -v pull=0 -f "$SRC/tests/bench/cycles.awk" counts seconds
}

@test "the fit finds the weights that made-up times have, and judges on runs that it has not seen" {
    made_up one a 100 0 50
    made_up one b 100 5 150
    made_up one c 200 1 120
    made_up two c 180 2 130
    run -0 fit
    [[ $output == *'=p` | 0.0% | 0.0% | 0.0% | 0.0% | 1 of 1 |'*'Ir=0.500,Bcm=15.000,Bim=20.000,'* ]]
    # By Ir, c falls to 0.9 of its first release where it truly rose to 13/12.
    grep -E '^\| .Ir. \|.* 16.9% \| 16.9% \| 0 of 1 \|$' <<<"$output"

    # Each of two guests is predicted by the other's cycles for an instruction, 0.5 or 1.
    rm counts seconds
    made_up one a 100 0 50
    made_up one b 100 0 100
    fit | grep -F '| 75.0% | 100.0% |'
}
