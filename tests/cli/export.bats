#!/usr/bin/env bats

bats_require_minimum_version 1.5.0
load ../common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    by_hand=$BATS_TEST_DIRNAME/pictures.prof
}

import() {
    "$SRC/tests/support/speedscope-import" "$1"
}

@test "folded stacks give the counts worked out by hand, which depend on the caller" {
    "$TCGPROF" export --format folded -- "$(guest x86_64 pictures/callers -nostdlib)" >stacks
    diff <(sed -n 's/^[^;]*;//p' stacks | LC_ALL=C sort) - <<'END'
main 2902
main;f1 2200
main;f2 600
main;f2;f1 20400
END
}

@test "a stack is one line whatever its phases, and no name holds the separator" {
    diff <("$TCGPROF" export "$by_hand") - <<'END'
main 150
main;</script><img src=x> 100
main;jit:work 200
main;jit:work;helper_mul 400
main;jit:work;helper_mul;</script><img src=x> 100
main;a:b 50
END
    [[ $("$TCGPROF" export --event Gi "$by_hand") == 'main;jit:work 50' ]]
}

@test "speedscope reads both exports of a QEMU, and each adds up to the profile's total" {
    local total format
    "$TCGPROF" record -o profile -- "$(part qemu-debug)" "$(guest x86_64 pictures/halves)" 1000 0
    total=$(awk '/^totals:/ { print $2 }' profile)
    for format in folded speedscope; do
        "$TCGPROF" export --format "$format" -o "$format.txt" profile
        import "$format.txt" >"$format.json"
        jq -e ".[0] | .total == $total and ([.frames[].self] | add) == $total" "$format.json"
    done
    alike "$(jq -S '.[0].frames' folded.json)" "$(jq -S '.[0].frames' speedscope.json)"
    grep -E ';main;.*;jit:first_half;helper_mulsd [0-9]+$' folded.txt
}

@test "a Callgrind file is refused, because it has no stacks" {
    under callgrind -q --callgrind-out-file=theirs "$(guest x86_64 pictures/callers -nostdlib)"
    run -2 "$TCGPROF" export -o folded theirs
    [[ $output == *'theirs has no call stacks'*'pairs of caller and callee'* && ! -e folded ]]
}

@test "an unknown format or event is refused with the choices" {
    run -2 "$TCGPROF" export --format speedscop "$by_hand"
    [[ $output == *"did you mean 'speedscope'"* ]]
    run -2 "$TCGPROF" export --event Bcm "$by_hand"
    [[ $output == *--branch-sim=yes* ]]
}

@test "a name that ends in a number is not taken for a second count" {
    sed 's/ helper_mul$/ lambda 2/' "$by_hand" >numbered
    "$TCGPROF" export numbered | grep -x 'main;jit:work;lambda_2 400'
}
