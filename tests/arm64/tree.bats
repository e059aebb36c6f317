#!/usr/bin/env bats
# The build inside a Valgrind source tree, cross-compiled.

load ../profile

@test "the tree's tool counts a program on an Arm host" {
    cp -a "$(part valgrind-tree)" tree
    (cd tree && make -s distclean && ./configure -q --host=aarch64-linux-gnu --enable-only64bit CFLAGS=-O1)
    make -s -C "$BUILD" -j"$(nproc)" valgrind-tree VALGRIND_TREE="$PWD/tree"
    run on_host timeout -s KILL 120 tree/vg-in-place --tool=tcgprof --tcgprof-out-file=profile \
        "$(native arm64/by-hand -nostdlib)"
    equal "$status $(total Ir)" '5 761'
}
