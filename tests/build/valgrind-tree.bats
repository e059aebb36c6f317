#!/usr/bin/env bats
# The build inside a Valgrind source tree.

load ../common
load helpers

setup_file() {
    export TREE=$BATS_FILE_TMPDIR/valgrind
    cp -a "$(part valgrind-tree)" "$TREE"
    make -s -C "$BUILD" -j"$(nproc)" valgrind-tree VALGRIND_TREE="$TREE"
}

@test "the tree's vg-in-place profiles a guest" {
    counts_a_guest timeout -s KILL 120 "$TREE/vg-in-place"
}

@test "only the tool goes into the tree" {
    [ -f "$TREE/tcgprof/tool/main.c" ]
    [ ! -e "$TREE/tcgprof/cli" ]
}

@test "adding the tool again changes no file" {
    touch "$BATS_TEST_TMPDIR/before"
    make -s -C "$BUILD" valgrind-tree VALGRIND_TREE="$TREE"
    [ -z "$(find "$TREE" -type f -newer "$BATS_TEST_TMPDIR/before")" ]
    [ "$(grep -c tcgprof "$TREE/Makefile.am")" -eq 1 ]
}

# The whole of make install would compile Valgrind's ten other tools.
@test "the tree's make install includes the tool" {
    sed -n '/^TOOLS =/,/^$/p' "$TREE/Makefile" | grep -qw tcgprof
    root=$BATS_TEST_TMPDIR/root
    make -s -C "$TREE" install-am DESTDIR="$root"
    make -s -C "$TREE/coregrind" install DESTDIR="$root"
    make -s -C "$TREE/tcgprof" install DESTDIR="$root"
    counts_a_guest with_lib "$root/usr/local/libexec/valgrind" "$root/usr/local/bin/valgrind"
}

@test "a folder that is not a Valgrind tree is refused" {
    run make -s -C "$BUILD" valgrind-tree VALGRIND_TREE="$BATS_TEST_TMPDIR"
    [ "$status" -ne 0 ]
    [[ $output == *"is not the top of a Valgrind source tree"* ]]
    [ -z "$(ls "$BATS_TEST_TMPDIR")" ]
}
