#!/usr/bin/env bats
# The build against a second Valgrind, chosen through PKG_CONFIG_PATH.

load ../common
load helpers

@test "the tool built against Valgrind 3.27 profiles a guest under that Valgrind" {
    folder=$(build_327)/libexec/tcgprof
    [[ $(with_lib "$folder" "$folder/valgrind" --version) == valgrind-3.27.* ]]
    counts_a_guest with_lib "$folder" "$folder/valgrind"
}

@test "the command uses the Valgrind it was built against, not the one on PATH" {
    cd "$BATS_TEST_TMPDIR"
    "$(build_327)/bin/tcgprof" record -o profile -- qemu-x86_64 "$(guest x86_64 empty)"
    grep -q '^# tcgprof: setup valgrind .*3\.27' profile
}

@test "a tool run by another Valgrind than its own says so" {
    cd "$BATS_TEST_TMPDIR"
    other=$(part valgrind-3.27)/bin/valgrind
    run with_lib "$TOOL_DIR" "$other" -q --tool=tcgprof "$(guest x86_64 empty)" 1
    [[ $output == *"built for Valgrind $(pkg-config --modversion valgrind | cut -d . -f 1,2)"* ]]
    run with_lib "$TOOL_DIR" valgrind -q --tool=tcgprof "$(guest x86_64 empty)" 1
    [[ $output != *"built for"* ]]
}
