#!/usr/bin/env bats
# Reports on real runs: branches, guest stacks, the translator's passes and the bound on contexts.
# shellcheck disable=SC2154 # run sets $stderr

bats_require_minimum_version 1.5.0
load ../common
load reports

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

@test "annotate --asm shows how often a branch was taken" {
    program=$(guest x86_64 by-hand -nostdlib)
    run -3 tcgprof annotate --asm loop_to_entry -- "$program"
    [[ $output =~ jne[^$'\n']*$'\n'\ +'=> 0x'[0-9a-f]+' (taken 9 of 10 times)' ]]
    run -5 tcgprof record -o p -t --dump-instr=yes -t --collect-jumps=yes -- "$program"
    [ "$(rows 'select(.kind == "branch") | .count, .percent' annotate --asm loop_to_entry p p)" = "18 90" ]
}

@test "record counts a rep once, or for each pass if asked" {
    program=$(guest x86_64 by-hand -nostdlib)
    run -5 tcgprof record -o passes --count-rep=pass --  "$program"
    run -5 tcgprof record -o once -- "$program"
    [ "$(rows .Ir top --keep repeat_store passes) $(rows .Ir top --keep repeat_store once)" = "14 4" ]
    refused "did you mean 'once'?" top --count-rep=onec -- "$program"
    refused 'a saved profile cannot change' top -g once
}

@test "guest stacks change no guest function's cost, and no helper's" {
    program=$(guest x86_64 sort)
    tcgprof record -q -o flat -t --dump-instr=yes -- qemu-x86_64 "$program" 2 >/dev/null
    tcgprof record -q -o stacks -g -t --dump-instr=yes -- qemu-x86_64 "$program" 2 >/dev/null
    for key in guest guest-object helper opcode phase; do
        tcgprof top -n 0 --by "$key" --format=csv flat | same "$(tcgprof top -n 0 --by "$key" --format=csv stacks)"
    done
    tcgprof stat flat | same "$(tcgprof stat stacks)"
    total=$(tcgprof stat --format=json stacks | jq .events.Ir)
    [ "$(tcgprof export stacks | awk '{ sum += $NF } END { printf "%.0f", sum }')" = "$total" ]
}

@test "the translator's passes add up to its phase, and a stripped QEMU is refused" {
    program=$(guest x86_64 by-hand -nostdlib)
    run -5 tcgprof record -o p -- "$(part qemu-11.1-debug)/qemu-x86_64" "$program"
    phase=$(tcgprof stat --format=json p | jq .phases.translate.Ir)
    tcgprof top --by pass --format=json p | jq -e "(.rows | length) == 6 and ([.rows[].Ir] | add) == $phase"
    [ "$(rows .Ir top --by pass --keep optimiser p)" = "$(rows .inclusive top --by function -i --keep tcg_optimize p)" ]
    [ "$(tcgprof top --phase translate --format=json p | jq .kept)" = "$phase" ]
    run -5 tcgprof record -o stripped -- qemu-x86_64 "$program"
    refused 'use a QEMU that is not stripped' top --by pass stripped
}

@test "a function's callers and callees are the same past the bound on contexts" {
    program=$(guest x86_64 by-hand -nostdlib)
    qemu=$(part qemu-11.1-debug)/qemu-x86_64
    run -5 tcgprof record -o all -- "$qemu" "$program"
    run -5 tcgprof record -o few -t --max-contexts=100 -- "$qemu" "$program"
    [[ $output == *'more than 100 call stacks'* ]]
    alike "$(rows '.pass, .Ir' top --by pass few)" \
        "(not split: stacks were merged) $(tcgprof stat --format json all | jq .phases.translate.Ir)"
    for function in tcg_gen_code tcg_op_alloc; do
        tcgprof calls --format=csv "$function" few | same "$(tcgprof calls --format=csv "$function" all)"
    done
}

@test "the translator's functions and calls are the same with guest stacks" {
    program=$(guest x86_64 by-hand -nostdlib)
    qemu=$(part qemu-11.1-debug)/qemu-x86_64
    run -5 tcgprof record -o plain -- "$qemu" "$program"
    run -5 tcgprof record -g -o stacks -- "$qemu" "$program"
    for profile in plain stacks; do
        {
            rows 'select(.Ir > 0) | .function, .Ir, .calls' top --phase translate -n 0 $profile
            tcgprof top --phase translate --by pass $profile
            tcgprof calls --phase translate --format=csv tcg_gen_code $profile
            tcgprof calls --callees -d 0 --format=csv tb_gen_code $profile
            tcgprof calls --callers -d 3 --format=csv tcg_optimize $profile
            tcgprof calls --callers -d 2 --format=csv malloc $profile
        } >$profile.report
    done
    grep -q '^tcg_optimize [1-9]' plain.report
    diff plain.report stacks.report
    [[ $(rows .function calls --callers -d 0 tcg_optimize stacks) == *$'tb_gen_code\njit:'* ]]
    refused "no function 'tcg_optimize' ran in the part of plain that --where phase=jit selects" \
        calls --phase jit tcg_optimize plain
}

@test "the closing sentence enters the translator with guest stacks, on either side or both" {
    qemu=$(part qemu-11.1-debug)/qemu-x86_64
    cp "$(guest x86_64 by-hand -nostdlib)" small
    cp "$(guest x86_64 empty)" large
    for program in small large; do
        run tcgprof record -o $program.plain -- "$qemu" ./$program
        run tcgprof record -g -o $program.stacks -- "$qemu" ./$program
    done
    sentence() {
        tcgprof diff --format=json "small.$1" "large.$2" 2>warnings | jq -r .explanation
    }
    [[ $(sentence plain plain) == *'Within that'*tcg_gen_code* ]]
    [[ $(sentence plain stacks) == "$(sentence plain plain)" ]]
    [[ $(sentence stacks stacks) == "$(sentence plain plain)" ]]
    [[ $(tcgprof diff large.plain large.stacks 2>&1) == *'only one has guest stacks'* ]]
    [[ $(tcgprof diff large.stacks -- "$qemu" ./large 2>&1) != *'only one has guest stacks'* ]]
}

@test "within a phase, recursive calls are not those of the outer caller" {
    cat >p <<'END'
version: 1
# tcgprof: format 1
events: Ir
fn=(1) main
0 1
cfn=(2) descend
calls=1 0
0 110
fn=(2)
0 100
cfn=(2)
calls=50 0
0 0
cfn=(3) helper_f
calls=1 0
0 10
fn=(3)
0 10
# tcgprof: context 1 0 1 jit 1 1
# tcgprof: context 2 1 2 jit 51 100
# tcgprof: context 3 2 3 helper 1 10
# tcgprof: phase jit 101
# tcgprof: phase helper 10
totals: 111
END
    tcgprof calls --callers --phase helper descend p >report
    grep -E ' 10 +1 +10.00 +main' report
    grep -E ' 0 +50 +descend \(recursive\)' report
}

@test "annotate gives a native JIT's function its cost" {
    run -0 tcgprof annotate jit:toy_second -- "$(guest x86_64 perf-map)"
    [[ $output == *'; 4,002 self'* && $output != *'build it with -g'* ]]
}
