#!/usr/bin/env bats
# Gi per guest function, against QEMU's own trace. Each guest takes 20 faults that resume.

load ../profile
load helpers

@test "Gi equals the trace on x86_64, single-stepped and chained" {
    traced_run_matches qemu-x86_64 x86_64
    chained_run_matches qemu-x86_64 x86_64
}

@test "Gi equals the trace on aarch64, single-stepped and chained" {
    traced_run_matches qemu-aarch64 aarch64
    chained_run_matches qemu-aarch64 aarch64
}

@test "Gi equals the trace on riscv64, single-stepped and chained" {
    traced_run_matches qemu-riscv64 riscv64
    chained_run_matches qemu-riscv64 riscv64
}

@test "Gi equals the trace on arm, single-stepped and chained" {
    traced_run_matches qemu-arm arm
    chained_run_matches qemu-arm arm
}

@test "Gi equals the trace on s390x, single-stepped and chained" {
    traced_run_matches qemu-s390x s390x
    chained_run_matches qemu-s390x s390x
}

@test "Gi equals the trace on a stripped QEMU 10, single-stepped and chained" {
    traced_run_matches "$(part qemu-10.0)/qemu-aarch64" aarch64
    chained_run_matches "$(part qemu-10.0)/qemu-aarch64" aarch64
}

@test "Gi equals the trace under Valgrind 3.27" {
    BUILD=$(build_327) chained_run_matches qemu-x86_64 x86_64
}

@test "random guests give the right output and Gi" {
    number=0
    for target in x86_64 aarch64 riscv64; do
        random_guest $target $((SEED + ++number))
        plain_trace qemu-$target ./random
        unchanged qemu-$target ./random
        matches_trace Gi random
    done
}

@test "Gi survives a code buffer that fills again and again" {
    program=$(guest aarch64 run-once)
    plain_trace "$(part qemu-10.0)/qemu-aarch64" "$program" 100
    unchanged "$(part qemu-10.0)/qemu-aarch64" -one-insn-per-tb -tb-size 1 "$program" 100
    (($(record flushes) >= 3))
    matches_trace Gi "$program" '^(piece_|main$)'
}

@test "with --dump-instr=yes each guest instruction has the trace's count" {
    program=$(guest aarch64 counted "${BARE[@]}")
    plain_trace qemu-aarch64 "$program"
    profile --dump-instr=yes qemu-aarch64 "$program"
    # The page with the signal's return code is in no file, and moves.
    awk -F / '/Trace/ { sub(/^0*/, "0x", $2); runs[last = $2]++ } /^--- SIGSEGV/ { runs[last]-- }
        END { for (pc in runs) if (length(pc) == 8) print pc "\t" runs[pc] }' trace | sort >expected
    (($(wc -l <expected) > 100))
    view object:address Gi | sed -nE 's/^\[jit\]:(0x4[0-9a-f]{5}\t)/\1/p' | sort | diff expected -
    record guest-insn | awk '$4 == "body" && $3 ~ /^0x4.....$/ { runs[$3] += $6 }
        END { for (pc in runs) if (runs[pc]) print pc "\t" runs[pc] }' | sort | diff expected -
}
