# What the tests of the build share.

# counts_a_guest VALGRIND...
# Fails unless this Valgrind, with --tool=tcgprof, runs a guest rightly and names its function.
counts_a_guest() {
    local sort profile=$BATS_TEST_TMPDIR/profile
    sort=$(guest x86_64 sort)
    rm -f "$profile"
    timeout -s KILL 120 "$@" -q --tool=tcgprof --tcgprof-out-file="$profile" qemu-x86_64 "$sort" 1 \
        >"$profile.output"
    qemu-x86_64 "$sort" 1 | cmp - "$profile.output"
    grep -q 'fn=([0-9]*) jit:compare_values$' "$profile"
    tail -n 1 "$profile" | grep -q '^totals: [1-9]'
}
