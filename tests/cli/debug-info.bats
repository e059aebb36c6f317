#!/usr/bin/env bats
# Source lines from the debug info that compilers really write, and what is said when there is none.
# shellcheck disable=SC2154 # run sets $stderr

bats_require_minimum_version 1.5.0
load ../common
load reports

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    units=("$SRC"/tests/programs/units/{first,second}.c)
}

teardown() {
    [[ -z ${server-} ]] || kill "$server"
}

# shows_source TARGET: ./guest's function in its second unit is shown with its source.
shows_source() {
    tcgprof record -q -t --dump-instr=yes -- "qemu-$1" ./guest
    run -0 --separate-stderr tcgprof annotate --source jit:other
    [[ $output == *second.c*' 16 '*'return count(passes) + 1;'* && -z $stderr ]]
}

@test "a guest built by clang, which writes no .debug_aranges, has its lines" {
    clang -O1 -g -static -o guest "${units[@]}"
    objcopy --remove-section=.debug_aranges guest
    shows_source x86_64
}

@test "a guest with split debug info has its lines" {
    cc -O1 -g -gsplit-dwarf -static -o guest "${units[@]}"
    shows_source x86_64
}

@test "debug info compressed with zstd is read, in a guest of any target or in its debug file" {
    aarch64-linux-gnu-gcc -O1 -g -static -Wl,--compress-debug-sections=zstd -o guest "${units[@]}"
    readelf -t guest | grep -q ZSTD
    shows_source aarch64
    cc -O1 -g -static -o guest "${units[@]}"
    objcopy --only-keep-debug --compress-debug-sections=zstd guest guest.debug
    objcopy --strip-debug --add-gnu-debuglink=guest.debug guest
    shows_source x86_64
}

@test "no debuginfod server is asked about a guest without debug info" {
    cc -O1 -static -Wl,--build-id -o guest "${units[@]}"
    tcgprof record -q -t --dump-instr=yes -- qemu-x86_64 ./guest
    mkdir empty
    python3 -u -m http.server --bind 127.0.0.1 --directory empty 0 >started 2>requests 3>&- &
    server=$!
    timeout 30 sh -c 'until grep -q port started; do sleep 0.1; done'
    DEBUGINFOD_URLS=$(grep -oE 'http://127.0.0.1:[0-9]+' started)
    export DEBUGINFOD_URLS DEBUGINFOD_CACHE_PATH=$PWD/cache no_proxy=127.0.0.1
    run -0 tcgprof annotate --source jit:other
    [[ $output == *'no line information'* ]]
    tcgprof annotate jit:other
    # The server does log whoever asks.
    python3 -c 'import sys, urllib.request as r; r.urlopen(sys.argv[1])' "$DEBUGINFOD_URLS"
    [[ $(grep -c GET requests) == 1 ]]
}

@test "reports by line and by inlined function say that a stripped QEMU has neither" {
    strip -o qemu "$(part qemu-debug)"
    tcgprof record -q -o stripped -- ./qemu "$(guest x86_64 opcodes/loop -nostdlib)"
    run -0 --separate-stderr tcgprof top --by line stripped
    [[ $stderr == *"/qemu has no debug info, so its "*"% of the run has no source lines"* ]]
    run -0 --separate-stderr tcgprof diff --by inline "$BY_HAND" stripped
    [[ $stderr == *"/qemu has no debug info, so its "*"% of the run has no inlined functions"* ]]
    [[ $stderr != *"/old/qemu-x86_64 has no debug info"* ]]
}

@test "a function that begins with an inlined callee is still in its own file" {
    printf 'static inline __attribute__((always_inline)) void first(void) { asm volatile("nop"); }\n' >inner.h
    printf '\n#include "inner.h"\nint main(void) {\n first();\n return 0; }\n' >outer.c
    gcc -O2 -g -fcf-protection=none -o prog outer.c
    tcgprof record -q -o p -- ./prog
    [[ $(rows .file top --by function --keep main p) == */outer.c ]]
    [[ $(rows '.file, .Ir' top --keep inner.h p) == */inner.h' 1' ]]
}
