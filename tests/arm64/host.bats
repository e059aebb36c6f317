#!/usr/bin/env bats
# Programs for an Arm host, without QEMU.

load ../qemu/repeat

@test "Valgrind's core is as the tool expects" {
    cp "$BUILD/test-cache/arm64/check-core" .
    on_host sh "$SRC/build-aux/check-core.sh" "$BUILD/$HOST_TOOL_DIR" \
        "$BUILD/$HOST_TOOL_DIR/tcgprof-arm64-linux" ./check-core
}

@test "events and calls are those counted by hand, with a link register and exclusive pairs" {
    run profile "$(native arm64/by-hand -nostdlib)"
    equal "$status" 5
    equal "$(view function 'Ir Bc Bi')" "$(printf '%s\t%s\n' _start '12 0 0' atomics '4 0 0' \
        count_down '21 10 0' exclusive '703 300 0' frameless '3 0 0' indirect '5 0 2' \
        leaf '10 0 0' returns_by_jump '1 0 1' tail_caller '2 0 0')"
    equal "$(view call 'calls Ir')" "$(printf '%s\t%s\n' '(root) > _start' '1 761' \
        '_start > atomics' '1 4' '_start > count_down' '1 21' '_start > exclusive' '1 703' \
        '_start > frameless' '1 5' '_start > indirect' '1 9' '_start > leaf' '1 2' \
        '_start > returns_by_jump' '1 1' '_start > tail_caller' '1 4' 'frameless > leaf' '1 2' \
        'indirect > leaf' '2 4' 'tail_caller > leaf' '1 2')"
    equal "$(record 'setup host')" arm64
}

@test "auto says which engine it chose, and the direct one is refused" {
    run profile "$(native arm64/by-hand -nostdlib)"
    grep -q 'Run on VEX.*no direct engine for arm64' log
    run under tcgprof --engine=direct "$(native arm64/by-hand -nostdlib)"
    [[ $status == 1 && $output == *'no direct engine for arm64. Use --engine=auto.'* ]]
}

@test "fused arithmetic, faults and rewritten code give what they do without the tool" {
    unchanged "$(native arm64/needs -frounding-math)" fused faults rewrite
    equal "$(tail -n 4 stdout)" $'signal 11, a read\nsignal 11, a write\nsignal 5, a trap\n5050'
    lacks warning log
}

@test "the generic timer is noise by default, and follows the virtual clock when that is asked for" {
    profile "$(native arm64/needs -frounding-math)" counter
    equal "$(noise)" clock
    repeats "$FULL" "$(native arm64/needs -frounding-math)" counter
    [[ $(<stdout) == '1000 ms from '* ]]
}

@test "threads and system calls keep the kernel's promises at each level, and repeat at the last" {
    cases=(robust spin lock timed priority requeue pipe signals cancel leave)
    for level in no qemu; do
        unchanged --deterministic=$level "$(native repeat/inside)" "${cases[@]}"
    done
    repeats "$FULL" "$(native repeat/inside)" "${cases[@]}"
    equal "$(<stdout)" "${cases[*]}"

    cases=(at-once socket select thread ids adjtimex statfs newer copies)
    repeats "$FULL" "$(native repeat/calls)" "${cases[@]}"
    equal "$(<stdout)" "${cases[*]}"
}

@test "ids and the clock carry on through a shell and execve" {
    # shellcheck disable=SC2016 # the inner shells expand these
    profile "$FULL" --trace-children=yes sh -c 'echo $$; sh -c "echo \$PPID"; exec date +%s'
    equal "$(xargs <stdout)" "5000000 5000000 1700000000"
}
