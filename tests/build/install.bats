#!/usr/bin/env bats
# The release tarball, installed and removed.

load ../common
load helpers

# One build serves every test. Its CFLAGS would break the tool if they reached it.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    make -s -C "$BUILD" distdir distdir="$PWD/source"
    mkdir build
    cd build || return
    ../source/configure --quiet CFLAGS='-O0 -fstack-protector-all' LDFLAGS=-pie
    make -s -j"$(nproc)"
}

setup() {
    cd "$BATS_FILE_TMPDIR/build" || return
    root=$BATS_TEST_TMPDIR/root
}

@test "by default the tool is linked into Valgrind's folder, and uninstall removes everything" {
    make -s install DESTDIR="$root"
    link=$(find "$root" -path '*/valgrind/tcgprof-amd64-linux')
    [ "$(readlink "$link")" = /usr/local/libexec/tcgprof/tcgprof-amd64-linux ]
    [ -x "$(dirname "${link#"$root"}")/none-amd64-linux" ]
    [ -x "$root/usr/local/libexec/tcgprof/tcgprof-amd64-linux" ]
    [ -f "$root/usr/local/share/man/man1/tcgprof.1" ]
    [ -f "$root/usr/local/share/bash-completion/completions/tcgprof" ]
    counts_a_guest as_if_installed "$root" valgrind

    make -s install DESTDIR="$root"
    make -s uninstall DESTDIR="$root"
    [ -z "$(find "$root" ! -type d)" ]
}

@test "with a prefix nothing is written outside it, and it works once the source is gone" {
    ../source/configure --quiet --prefix=/opt/tcgprof CFLAGS='-O0 -fstack-protector-all' LDFLAGS=-pie
    make -s -j"$(nproc)" install DESTDIR="$root"
    prefix=$root/opt/tcgprof
    [ -z "$(find "$root" ! -type d ! -path "$prefix/*")" ]

    cd "$BATS_TEST_TMPDIR"
    rm -r "$BATS_FILE_TMPDIR"/{source,build}
    works_from "$prefix"
}
