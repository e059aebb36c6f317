#!/usr/bin/env bats
# The direct engine on programs other than QEMU: against native runs, and against the VEX engine.

load ../profile

FULL=--deterministic=full

@test "random programs with faults end in the same state natively and under both engines" {
    # At the second address, no operand or return address fits in 32 bits.
    for address in 0x400000 0x300000000; do
        for number in "$SEED" $((SEED + 100)) $((SEED + 200)); do
            machine_program $((number + ${#address})) $address
            ./machine 10 >native
            (($(cut -d ' ' -f 1 native | head -n 1) > 0))
            engines_agree --branch-sim="$( ((number == SEED)) && echo yes || echo no)" ./machine 10
            cmp native stdout
        done
    done
}

@test "the cache model counts alike under both engines, with faults, and whatever the geometry" {
    machine_program $((SEED + 4)) 0x300000000
    engines_agree $FULL --cache-sim=yes ./machine 10
    lacks "Run on VEX" log
    engines_agree $FULL --cache-sim=yes --I1=256,8,32 --D1=128,4,32 --LL=12288,3,64 ./machine 10
    (($(total D1mr) > 1000))
    flags_program "$SEED" vectors
    engines_agree $FULL --cache-sim=yes --D1=2048,1,32 ./flags 3
}

@test "signals at random instructions change nothing" {
    machine_program $((SEED + 1)) 0x400000
    unchanged --engine=direct ./machine 200 timer
}

@test "the VEX engine's flags, vectors and x87 are as they are natively too" {
    flags_program $((SEED + 3))
    unchanged --engine=vex ./flags 7
    flags_program $((SEED + 3)) vectors
    unchanged --engine=vex ./flags 3
}

@test "both engines follow recursion, longjmp, signals, coroutines, threads and exceptions alike" {
    modes=(recurse mutual longjmp signals low-stack high-stack coroutines threads)
    engines_agree $FULL --branch-sim=yes --dump-instr=yes "$(native stacks)" 30 "${modes[@]}"
    engines_agree $FULL --separate-threads=yes --max-contexts=20 "$(native stacks -pie)" 9 "${modes[@]}"
    engines_agree $FULL "$(native exceptions -pie)"
}

@test "both engines write the same at every awkward ending" {
    for ending in "exit 3" "raise 6" "raise 11" divide illegal fork "exec /bin/true" \
        "exec /missing" "spawn /bin/true" close avx512; do
        read -ra words <<<"$ending"
        engines_agree $FULL --trace-children=yes "$(native endings)" "${words[@]}"
    done
}

@test "both engines dump, zero and toggle alike" {
    engines_agree --dump-before=work --dump-after=tear_down --zero-before=set_up "$(native controls)" dz
    engines_agree --toggle-collect=work "$(native controls)" tt
    engines_agree --instr-atstart=no --branch-sim=yes "$(native controls)" +-
    equal "$(spins Ir)" "0 2 0"
}

@test "another JIT's new code runs, however it is put in place" {
    for how in place second new protection; do
        engines_agree $FULL "$(native rewriter)" $how
        equal "$(cat stdout) $(lookup object '[jit]' Ir)" "$((2999 * 3000 / 2)) 6000"
    done
}

@test "a full code cache is flushed, and the run goes on" {
    modes=(recurse longjmp signals coroutines threads)
    engines_agree $FULL --code-cache-bytes=4096 "$(native stacks -pie)" 5 "${modes[@]}"
}

@test "the summary says why VEX ran, and --engine=direct refuses" {
    profile "$(native empty)"
    lacks "Run on VEX" log
    profile --vgdb=full --vgdb-prefix="$PWD/vgdb" "$(native empty)"
    grep -q 'Run on VEX.*debugger' log
    run under tcgprof --engine=direct --vgdb=full --vgdb-prefix="$PWD/vgdb" "$(native empty)"
    equal "$status" 1
    [[ $output == *"cannot run, because a debugger"*"--engine=auto"* ]]
}

@test "gdb can attach in mid-run and stop at a breakpoint, and the counts stay exact" {
    mkfifo input output
    under tcgprof --log-file=log --vgdb-prefix="$PWD/vgdb" --tcgprof-out-file=profile \
        "$(native controls)" w. <input >output 3>&- &
    job=$!
    exec 7>input 8<output
    read -r pid <&8
    timeout -s KILL 100 gdb -batch -nx -ex "target remote | $TOOL_DIR/vgdb --vgdb-prefix=$PWD/vgdb --pid=$pid" \
        -ex 'break tear_down' -ex 'shell echo >input' -ex continue -ex delete -ex continue \
        "$(native controls)" >said 2>&1
    wait $job
    grep -q '^Breakpoint 1, .*tear_down' said
    grep -q 'Run on VEX.*debugger' log
    equal "$(spins Ir)" "1 2 1"
}

@test "the engines agree under Valgrind 3.27 too" {
    machine_program $((SEED + 2)) 0x400000
    ./machine 10 >native
    BUILD=$(build_327) engines_agree ./machine 10
    cmp native stdout
    BUILD=$(build_327) engines_agree $FULL qemu-x86_64 "$(native stacks)" 5 signals threads
}
