#!/usr/bin/env bats
# Guests that do one awkward thing 100,000 times.

load ../profile

# peak_kilobytes MODE COUNT: profiles the guest, and checks its output.
peak_kilobytes() {
    local run=(qemu-x86_64 "$(guest x86_64 stress)" "$@")
    VALGRIND_LIB=$TOOL_DIR /usr/bin/time -f %M -o peak timeout -s KILL 300 "$TOOL_DIR/valgrind" -q \
        --tool=tcgprof --tcgprof-out-file=profile "${run[@]}" >stdout &&
        "${run[@]}" | cmp - stdout >&2 && cat peak
}

@test "100,000 faults are counted exactly, in the memory that 1,000 take" {
    few=$(peak_kilobytes faults 1000)
    many=$(peak_kilobytes faults 100000)
    sound profile
    equal "$(spins Gi)" "100000 0 0"
    within 5 "$many" "$few"
}

@test "100,000 rewrites are counted exactly" {
    peak_kilobytes rewrites 100000
    sound profile
    equal "$(spins Gi)" "100000 0 0"
    equal "$(self 'jit:(anonymous)' Gi)" 200000
    equal "$(lookup translated 'jit:(anonymous)' calls)" 100000
}
