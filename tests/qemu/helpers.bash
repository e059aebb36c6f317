# What the tests of guest instruction counts share with make check-targets.

# traced_run_matches QEMU TARGET
# Gi per function must equal the trace that the profiled run writes, on a guest with libc.
traced_run_matches() {
    local program flags=()
    # Debian 12's libc for sh4 never reaches main under QEMU 7.2, even without Valgrind.
    [[ $2 != sh4 ]] || flags=("${BARE[@]}")
    program=$(guest "$2" counted "${flags[@]}") &&
        profile_with_trace "$1" "$program" &&
        equal "$(tail -n 1 stdout)" 00000014 &&
        matches_trace Gi "$program"
}

# chained_run_matches QEMU TARGET
# Gi per function of an ordinary run must equal a plain run's trace, on a guest without libc.
chained_run_matches() {
    local program
    program=$(guest "$2" counted "${BARE[@]}") &&
        plain_trace "$1" "$program" &&
        unchanged "$1" "$program" &&
        equal "$(tail -n 1 stdout)" 00000014 &&
        matches_trace Gi "$program"
}
