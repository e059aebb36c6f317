#!/usr/bin/env bats
# The tarball on a bare Debian 13, with its compiler, its Valgrind 3.24 and its QEMU 10.0.

load ../common
load ../support/parts/debian

@test "on a bare Debian 13, quickstart and the README's commands work, with the source gone" {
    cd "$BATS_TEST_TMPDIR"
    make -s -C "$BUILD" distdir distdir="$PWD/source"
    cat >source/job <<'JOB'
set -eux
cd /source
./quickstart --enable-werror
make -s -C _build install
mv _build/nbody /tmp
cd /tmp
rm -r /source
mkdir results
cd results
. /etc/os-release
echo "$VERSION_ID" >release
qemu-x86_64 ../nbody 100 >plain
valgrind --tool=tcgprof --tcgprof-out-file=direct qemu-x86_64 ../nbody 100 >profiled
for name in old again; do
    tcgprof record -o $name -- qemu-x86_64 ../nbody 100
done
tcgprof record -o new -- qemu-x86_64 ../nbody 200
tcgprof stat old
tcgprof top --by guest old >guests
tcgprof top --by opcode -- qemu-x86_64 ../nbody 100 >opcodes
tcgprof html -o report.html old
tcgprof diff old new >changes
tcgprof check --init perf
tcgprof check perf/suite.csv --baseline baseline.csv --update --only sort
JOB
    mkdir results
    # shellcheck disable=SC2016 # mmdebstrap's shell expands $1 to the root
    mmdebstrap --variant=minbase --format=null --customize-hook='copy-in source /' \
        --customize-hook='chroot "$1" env -u TCGPROF_BUILD PATH=/usr/local/bin:/usr/sbin:/usr/bin \
            sh /source/job' \
        --customize-hook='sync-out /tmp/results results' trixie - "$(debian_mirror)"

    cd results
    [ "$(<release)" = 13 ]
    cmp plain profiled
    cmp old again
    # Each of 100 steps has 120 pairs, each with one square root.
    grep -q '^calls=12000 ' direct
    grep -q attract guests
    grep -q mulsd opcodes
    grep -q attract changes
    [ -s report.html ]
    grep -q jit:quicksort baseline.csv
}
