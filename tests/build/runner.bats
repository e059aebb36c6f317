#!/usr/bin/env bats
# tests/run, which must never let a failure pass.

load ../common

# program NAME SHELL_CODE
program() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export TCGPROF_BUILD=$PWD TCGPROF_NO_SKIP=
}

@test "failures, crashes and silent programs all count as failed" {
    program mixed 'echo "ok 1 a"; echo "not ok 2 b"; echo "# the reason"'
    program crash 'echo "ok 1 a"; exit 134'
    program silent true
    run "$SRC/tests/run" mixed crash silent
    [ "$status" -eq 1 ]
    [ "${lines[-1]}" = "2 passed, 3 failed" ]
    [[ $output == *"# the reason"* ]]
}

@test "a skipped test does not pass, and fails in CI" {
    program skips 'echo "ok 1 a"; echo "ok 2 b # skip no compiler"'
    run "$SRC/tests/run" skips
    [ "$status" -eq 0 ]
    [ "${lines[-1]}" = "1 passed, 0 failed" ]
    TCGPROF_NO_SKIP=1 run "$SRC/tests/run" skips
    [ "$status" -eq 1 ]
    [ "${lines[-1]}" = "1 passed, 1 failed" ]
}
