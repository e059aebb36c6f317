#!/usr/bin/env bats
# The tarball, used as the README says.

load ../common
load ../build/helpers
load readme

@test "quickstart builds the tarball, and once it is installed and gone the README's commands work" {
    cd "$BATS_TEST_TMPDIR"
    make -s -C "$BUILD" dist
    mkdir source
    tar -xf "$BUILD/tcgprof-$("$TCGPROF" --version | awk '{ print $2; exit }').tar.gz" -C source \
        --strip-components=1
    (cd source && env -u TCGPROF_BUILD ./quickstart && make -s -C _build install DESTDIR="$PWD/../root")
    rm -rf source
    readme_works as_if_installed "$PWD/root"
}
