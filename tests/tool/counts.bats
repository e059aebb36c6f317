#!/usr/bin/env bats
# Instructions and branches of programs without libc, against ptrace and against counts by hand.

load ../profile

# like_ptrace PROGRAM
like_ptrace() {
    on_host "$(native single-step)" "$1" >stepped
    profile "$1"
    cmp stepped stdout
    matches_trace Ir "$1"
    equal "$(total Ir)" "$(wc -l <trace)"
}

@test "Ir equals ptrace's steps in every function, across faults in the middle of a block" {
    like_ptrace "$(native counted "${BARE[@]}")"
    equal "$(tail -n 1 stdout)" 00000014
}

@test "Ir equals ptrace's steps on a random program that faults and rewrites its code" {
    random_guest "$HOST_TARGET" "$SEED"
    like_ptrace ./random
}

@test "events and calls are those counted by hand" {
    run profile --count-rep=pass "$(native by-hand -nostdlib)"
    equal "$status" 5
    equal "$(view function 'Ir Bc Bi')" "$(printf '%s\t%s\n' _start '8 0 0' indirect '4 0 3' \
        leaf '6 0 0' loop_to_entry '21 10 0' repeat_store '14 11 0' tail_caller '2 0 0')"
    equal "$(view call 'calls Ir')" "$(printf '%s\t%s\n' '(root) > _start' '1 55' \
        '_start > indirect' '1 8' '_start > loop_to_entry' '1 21' '_start > repeat_store' '1 14' \
        '_start > tail_caller' '1 4' 'indirect > leaf' '2 4' 'tail_caller > leaf' '1 2')"
    equal "$(record ended)" "exit 5"
    grep -qx 'events: Ir Bc Bi' profile
}

@test "--count-rep=pass counts one more than ptrace's steps, for the last test" {
    run "$(native single-step)" "$(native by-hand -nostdlib)"
    run profile --count-rep=pass "$(native by-hand -nostdlib)"
    run matches_trace Ir "$(native by-hand -nostdlib)"
    equal "$output" $'repeat_store: 13 in the trace, 14 in the profile\n54 6 1'
}

@test "--dump-instr=yes gives each address ptrace's count" {
    program=$(native counted "${BARE[@]}")
    "$(native single-step)" "$program"
    profile --dump-instr=yes "$program"
    sort trace | uniq -c | awk '{ print "counted:0x" $2 "\t" $1 }' | LC_ALL=C sort >expected
    view object:address Ir | diff expected -
}

@test "each source line has its own cost" {
    run profile "$(native by-hand -nostdlib)"
    line=$(grep -n 'jnz *loop_to_entry' "$SRC/tests/programs/by-hand.S")
    equal "$(lookup file:line "by-hand.S:${line%%:*}" 'Ir Bc')" "10 10"
}

@test "sorting the input removes a branch's mispredictions" {
    profile --branch-sim=yes "$(native branchy)" unsorted
    equal "$(self count_large Bc)" 40000
    # A coin cannot be predicted, so half of the 20,000 are wrong.
    within 5 "$(self count_large Bcm)" 10000
    profile --branch-sim=yes "$(native branchy)" sorted
    (($(self count_large Bcm) < 100))
}

@test "another program's generated code is a plain [jit], with nothing else in it" {
    profile "$(native fake-qemu)"
    equal "$(view object:function Ir | grep jit)" $'[jit]:jit:(buffer)\t1160'
    lacks '^# tcgprof: (qemu|phase [a-z])|^events:.*Gi' profile
    # This one has TCG's prologue, so the only warning says why it has no more.
    [[ $(record warning) == 'the program runs code that TCG generated'*'or causes.' ]]
}

@test "a program that rewrites its code runs the new code" {
    unchanged "$(native self-modify)"
    equal "$(lookup object '[jit]' Ir)" 1000
}

@test "every flag-setting instruction and every user of flags acts as it does natively" {
    flags_program "$SEED"
    unchanged ./flags
    (($(wc -l <stdout) > 5000))
}

@test "random vector and x87 instructions act as they do natively" {
    grep -qw fma /proc/cpuinfo || skip "this processor has no FMA"
    flags_program "$SEED" vectors
    unchanged ./flags
    equal "$(cut -d : -f 2 stdout | sort -u | wc -l)" 500
}

@test "flags, vectors and x87 act as they do natively under Valgrind 3.27 too" {
    grep -qw fma /proc/cpuinfo || skip "this processor has no FMA"
    for script in flags vectors; do
        flags_program $((SEED + 2)) $script
        BUILD=$(build_327) unchanged ./flags
    done
}

@test "a rep counts as one instruction, under both engines" {
    # repeat_store has three other instructions, and a rep of ten.
    run engines_agree "$(native by-hand -nostdlib)"
    equal "$status $(self repeat_store 'Ir Bc')" "0 4 1"
    run engines_agree --count-rep=pass "$(native by-hand -nostdlib)"
    equal "$status $(self repeat_store 'Ir Bc')" "0 14 11"
}

@test "the predictor with history learns an indirect call's round, and Callgrind's never does" {
    profile --branch-sim=yes "$(native round-robin)"
    equal "$(self main Bi) $(self main Bim)" "3000 3000"
    # Four calls with the start-up in their history, then each of the three for the first time.
    engines_agree --branch-sim=history "$(native round-robin)"
    equal "$(self main Bi) $(self main Bim)" "3000 7"
}
