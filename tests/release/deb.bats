#!/usr/bin/env bats
# The Debian package.

load ../common
load ../build/helpers
load readme

@test "the package can be installed, and then the plain valgrind and the command work" {
    cd "$BATS_TEST_TMPDIR"
    make -s -C "$BUILD" -j"$(nproc)" deb
    package=$BUILD/tcgprof_$("$TCGPROF" --version | awk '{ print $2; exit }')_amd64.deb
    apt-get --simulate --no-install-recommends install "$package"
    dpkg-deb --extract "$package" root
    package_works "$PWD/root"
    readme_works as_if_installed "$PWD/root"
}
