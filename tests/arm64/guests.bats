#!/usr/bin/env bats
# The stock QEMU 11.1 on an Arm host, in user mode.

load ../qemu/repeat
load ../qemu/helpers
load ../cli/reports

@test "an x86_64 guest that faults and resumes has the trace's Gi, and two runs give the same bytes" {
    program=$(guest x86_64 counted "${BARE[@]}")
    plain_trace qemu-x86_64 "$program"
    repeats qemu-x86_64 "$program"
    equal "$(tail -n 1 stdout)" 00000014
    matches_trace Gi "$program"
    equal "$(record program)" "$program"
    lacks 'unattributed|^# tcgprof: warning' profile
    for name in init translate jit helper dispatch syscall; do
        (($(phase $name Ir) > 0))
    done
    callgrind_annotate --threshold=100 profile >annotated
    equal "$(awk '/PROGRAM TOTALS/ { gsub(/,/, ""); print $1 }' annotated)" "$(total Ir)"
    grep -q jit:collatz_steps annotated
}

@test "an aarch64 guest has the trace's Gi" {
    chained_run_matches qemu-aarch64 aarch64
}

@test "a riscv64 guest has the trace's Gi" {
    chained_run_matches qemu-riscv64 riscv64
}

@test "so has a guest that is moved to another guest_base" {
    program=$(guest x86_64 counted "${BARE[@]}")
    plain_trace qemu-x86_64 "$program"
    profile qemu-x86_64 -B 0x123450000 "$program"
    matches_trace Gi "$program"
}

@test "a guest that rewrites its code ends as it does without the tool" {
    unchanged qemu-x86_64 "$(guest x86_64 self-modify)"
    equal "$(self 'jit:(anonymous)' Gi)" 1000
}

@test "a guest with threads ends as it does without the tool, and its system calls are counted" {
    unchanged --causes=yes qemu-x86_64 "$(guest x86_64 two-threads)"
    equal "$(rows '.syscall, .calls' top --by syscall --keep getppid --keep getuid profile | sort | xargs)" \
        'getppid 300 getuid 500'
}

@test "guest threads repeat that spin, time out, signal each other and share a pipe" {
    cases=(spin lock timed pipe signals)
    repeats "$FULL" qemu-x86_64 "$(guest x86_64 repeat/inside)" "${cases[@]}"
    equal "$(<stdout)" "${cases[*]}"
}

@test "a guest's stacks are those on amd64, and its instructions and helpers can be compared" {
    program=$(guest x86_64 nbody)
    on_host tcgprof record -g --detail -o profile -- qemu-x86_64 "$program" 20
    tcgprof record -g --detail -o amd64 -- "$(ARM64_HOST='' part qemu-11.1)/qemu-x86_64" "$program" 20
    alike "$(rows '.function, .guest_instructions' top --by guest --keep jit:attract amd64)" \
        "$(rows '.function, .guest_instructions' top --by guest --keep jit:attract profile)"
    (($(calls jit:attract helper_mulsd) > 0))
    equal "$(calls jit:attract helper_mulsd)" "$(calls jit:attract helper_mulsd amd64)"
    alike "$(view call calls amd64 | grep '> jit:attract')" "$(view call calls | grep '> jit:attract')"

    tcgprof diff --by opcode amd64 profile >by-opcode 2>&1
    grep -q "the hosts differ: 'amd64' against 'arm64'" by-opcode
    grep -qw mulsd by-opcode
    tcgprof diff --by helper amd64 profile 2>/dev/null | grep -qw helper_mulsd

    # Each host's command shows the other's generated code.
    tcgprof annotate --host -n 1 jit:attract profile | grep -qE 'ldr x[0-9]+, \[x19'
    on_host tcgprof annotate --host -n 1 jit:attract amd64 | grep -qF '(%rbp)'
}

@test "a foreign program is followed through binfmt_misc, and x86_64 is foreign" {
    program=$(guest x86_64 counted "${BARE[@]}")
    plain_trace qemu-x86_64 "$program"
    printf '%s' ":x86_64:M:18:\\x3e\\x00::$(part qemu-11.1)/qemu-x86_64:F" >handler
    # shellcheck disable=SC2016 # sh expands this
    on_host unshare --map-root-user --mount sh -c \
        'mount -t binfmt_misc none /proc/sys/fs/binfmt_misc &&
        cat handler >/proc/sys/fs/binfmt_misc/register && tcgprof record -o profile -- sh -c "$0; :"' \
        "$program" >stdout
    equal "$(tail -n 1 stdout)" 00000014
    matches_trace Gi "$program"
}

@test "QEMU 7.2's goto_tb, which has another form, is followed" {
    chained_run_matches "$(part arm64-qemu-own)" x86_64
    lacks 'unattributed|^# tcgprof: warning' profile
}

@test "chaining discards no translation, so a run is not quadratic" {
    profile --stats=yes qemu-x86_64 "$(guest x86_64 run-once)" 40
    (($(record translated-code | cut -d ' ' -f 1) > 2000))
    (($(awk '/transtab: discarded/ { gsub(/,/, ""); print $4 }' log) < 200))
}
