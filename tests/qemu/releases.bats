#!/usr/bin/env bats
# What we read from inside QEMU, on each release, against QEMU's own logs.

load ../profile
load helpers

# The helper that divides two doubles.
declare -gA DIVIDE=([x86_64]=helper_divsd [aarch64]=helper_vfp_divd [riscv64]=helper_fdiv_d)

# understood FOLDER RELEASE TARGET...
understood() {
    local target qemu program name
    for target in "${@:3}"; do
        echo "$target"
        qemu=$1/qemu-$target
        [[ $("$qemu" --version) == *"version $2."* ]]
        program=$(guest "$target" counted "${BARE[@]}")
        plain_trace "$qemu" "$program"
        unchanged "$qemu" -d in_asm -D translations "$program"
        matches_trace Gi "$program"
        lacks 'unattributed|^# tcgprof: warning' profile

        for name in init translate jit helper dispatch syscall; do
            (($(phase $name Ir) > 0))
        done
        equal "$(phase jit Gi)" "$(total Gi)"
        equal "$(phase translate Ir)" "$(inclusive tb_gen_code Ir)"
        equal "$(inclusive tb_gen_code calls)" "$(grep -c '^IN:' translations)"
        equal "$(calls jit:floating "${DIVIDE[$target]}")" 10
        (($(inclusive helper_lookup_tb_ptr calls) > 0))
    done
    traced_run_matches "$qemu" "$target"
}

@test "stock QEMU 7.2: Gi, phases and helpers' names" {
    understood /usr/bin 7.2 aarch64 riscv64 x86_64
}

@test "stock QEMU 10.0: the same" {
    understood "$(part qemu-10.0)" 10.0 aarch64 riscv64 x86_64
}

@test "stock QEMU 11.1: the same" {
    understood "$(part qemu-11.1)" 11.1 aarch64 riscv64 x86_64
}

@test "QEMU 11.1 with debug info: the same" {
    understood "$(part qemu-11.1-debug)" 11.1 aarch64 riscv64 x86_64
}

@test "a stripped copy of that QEMU has its phases, and translate is Callgrind's, within 0.1%" {
    # Under Callgrind the guest would see Valgrind's variables. The two paths are equally long.
    guest_run=(-U LD_PRELOAD -U VALGRIND_LIB "$(guest x86_64 nbody)" 20)
    cp "$(part qemu-11.1-debug)/qemu-x86_64" qemu-whole
    strip -o qemu-strip qemu-whole
    profile --count-rep=pass ./qemu-strip "${guest_run[@]}"
    mv profile stripped
    profile --count-rep=pass ./qemu-whole "${guest_run[@]}"
    alike "$(view phase 'Ir Gi' stripped)" "$(view phase 'Ir Gi')"
    equal "$(calls jit:attract helper_sqrtsd stripped)" $((20 * 120))
    callgrind ./qemu-whole "${guest_run[@]}"
    within 0.1 "$(phase translate Ir)" "$(inclusive tb_gen_code Ir theirs)"
}
