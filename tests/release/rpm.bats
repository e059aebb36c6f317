#!/usr/bin/env bats
# The RPM, built by Debian's rpmbuild. No rpm database is here to hold its BuildRequires to.

load ../common
load ../build/helpers
load readme

@test "the RPM requires its Valgrind, and its files make the plain valgrind and the command work" {
    cd "$BATS_TEST_TMPDIR"
    HOME=$PWD make -s -C "$BUILD" rpm RPMBUILD_FLAGS=--nodeps
    package=$BUILD/x86_64/tcgprof-$("$TCGPROF" --version | awk '{ print $2; exit }')-1.x86_64.rpm
    HOME=$PWD rpm --query --requires --package "$package" >requires
    grep -qx "valgrind = $(pkg-config --modversion valgrind)" requires
    grep -q '^libcsv' requires
    mkdir root
    rpm2cpio "$package" | cpio --extract --make-directories --directory root
    ls root/usr/share/man/man1/tcgprof.1*
    [ -f root/usr/share/bash-completion/completions/tcgprof ]
    package_works "$PWD/root"
    readme_works as_if_installed "$PWD/root"
}
