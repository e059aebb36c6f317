# What the tests of the build share.

# counts_a_guest VALGRIND...
# Fails unless this Valgrind, with --tool=tcgprof, runs a guest rightly and names its function.
counts_a_guest() {
    local sort profile=$BATS_TEST_TMPDIR/profile
    sort=$(guest x86_64 sort)
    rm -f "$profile"
    "$@" -q --tool=tcgprof --tcgprof-out-file="$profile" qemu-x86_64 "$sort" 1 >"$profile.output"
    qemu-x86_64 "$sort" 1 | cmp - "$profile.output"
    grep -q 'fn=([0-9]*) jit:compare_values$' "$profile"
    tail -n 1 "$profile" | grep -q '^totals: [1-9]'
}

# as_if_installed ROOT COMMAND...
# Runs COMMAND with ROOT's files laid over /usr, in a mount namespace of its own.
as_if_installed() {
    # shellcheck disable=SC2016 # the inner shell expands these
    unshare --map-root-user --mount sh -c \
        'mount -t overlay -o "lowerdir=$0/usr:/usr" none /usr && exec timeout -s KILL 120 "$@"' "$@"
}

# with_lib FOLDER VALGRIND [ARGUMENT...]
with_lib() {
    VALGRIND_LIB=$1 timeout -s KILL 120 "${@:2}"
}

# works_from PREFIX: the tool and the command installed there must both profile a guest.
works_from() {
    counts_a_guest with_lib "$1/libexec/tcgprof" valgrind
    "$1/bin/tcgprof" top --by guest -- qemu-x86_64 "$(guest x86_64 sort)" 1 >"$BATS_TEST_TMPDIR/top"
    grep -q compare_values "$BATS_TEST_TMPDIR/top"
}

# package_works ROOT: with a package's files in place, the plain valgrind and the command work.
package_works() {
    counts_a_guest as_if_installed "$1" valgrind
    as_if_installed "$1" tcgprof top -- qemu-x86_64 "$(guest x86_64 sort)" 1 >"$BATS_TEST_TMPDIR/top"
    grep -q tb_gen_code "$BATS_TEST_TMPDIR/top"
}
