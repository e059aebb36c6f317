#!/usr/bin/env bats
# check --init, with only the compilers that a test leaves on PATH.

bats_require_minimum_version 1.5.0
load ../common

# The machine's own compiler has only its plain name, as on Fedora, and arm's has no libc.
setup() {
    local name
    cd "$BATS_TEST_TMPDIR" || return
    mkdir bin
    for name in as awk cat dirname gcc install ld mkdir rmdir tail uname xargs echo; do
        ln -s "$(type -P $name)" bin/
    done
    printf '#!/bin/sh\necho cannot find -lc; exit 1\n' >bin/arm-linux-gnueabihf-gcc
    chmod +x bin/arm-linux-gnueabihf-gcc
}

init() {
    PATH=$PWD/bin "$TCGPROF" check --init "$@"
}

@test "it builds a suite that runs, names what it left out, and keeps the user's edits" {
    run -0 init 'my perf'
    [[ $output == *'cannot find -lc'*'left out'*' aarch64 alpha arm '*'Next: tcgprof check my\ perf/suite.csv'* ]]
    [[ $(cd 'my perf' && echo *) == 'sources suite.csv x86_64' ]]
    [[ $(grep -c ',x86_64,x86_64/' 'my perf/suite.csv') == 7 ]]
    timeout -s KILL 120 "$TCGPROF" check 'my perf/suite.csv' --baseline baseline.csv --update --only sort
    grep -q '^sort,x86_64,function,jit:quicksort,' baseline.csv

    echo mine | tee -a 'my perf/suite.csv' >'my perf/sources/nbody.c'
    run -2 init 'my perf' x86_64
    [[ $output == *sources/nbody.c*error* && $(tail -n 1 'my perf/suite.csv') == mine ]]
}

@test "guests that were built in two folders are the same guests" {
    for folder in one a-longer-name; do
        init $folder x86_64
    done
    timeout -s KILL 120 "$TCGPROF" check one/suite.csv --baseline baseline.csv --update --only sort
    run -0 timeout -s KILL 120 "$TCGPROF" check a-longer-name/suite.csv --baseline baseline.csv --only sort --limit 0
    [[ $output != *changed* ]]
}

@test "a target that is unknown or has no compiler, or a folder that cannot be made, is refused" {
    run -2 init perf arm64
    [[ $output == *"unknown target 'arm64': choose from aarch64"* && ! -e perf ]]
    run -2 init perf riscv64
    [[ $output == *'gcc-riscv64-linux-gnu libc6-dev-riscv64-cross'* && ! -e perf/suite.csv ]]
    touch file
    run -2 init file
    [[ $output == *'the suite in file was not built'* ]]
}
