#!/usr/bin/env bats
# What is committed, built from a clone.

load ../common
load ../build/helpers
load readme

@test "a clone builds in place without dirtying itself, installs, and works once it is gone" {
    cd "$BATS_TEST_TMPDIR"
    git clone --quiet "file://$SRC" clone
    (cd clone && ./autogen.sh && ./configure --quiet --prefix="$BATS_TEST_TMPDIR/prefix" &&
        make -s -j"$(nproc)" && make -s install)
    git -C clone status --porcelain | diff /dev/null -
    rm -rf clone
    works_from "$PWD/prefix"
    readme_works env PATH="$PWD/prefix/bin:$PATH" VALGRIND_LIB="$PWD/prefix/libexec/tcgprof"
}
