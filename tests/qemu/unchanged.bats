#!/usr/bin/env bats
# Guests that Valgrind's own tools get wrong, and guests that do awkward things.

load ../profile

@test "a guest that resumes after faults gets the right result" {
    for target in x86_64 aarch64; do
        profile qemu-$target "$(guest $target fault-resume)"
        equal "$(cat stdout)" "faults=200 sum=52b2747c5620e1ff"
    done
}

@test "a guest that rewrites its code gets the right result" {
    profile qemu-x86_64 "$(guest x86_64 self-modify)"
    equal "$(cat stdout)" sum=ba48b11cb3d8eada
    equal "$(self 'jit:(anonymous)' Gi)" 1000
}

@test "Valgrind's preload does not reach a dynamically linked guest" {
    program=$(guest aarch64 environment -pie -fPIE)
    qemu-aarch64 -L "$(sysroot aarch64)" "$program" >plain
    profile qemu-aarch64 -L "$(sysroot aarch64)" "$program"
    [ ! -s stderr ]
    # The shell sets _ to the command that it starts.
    alike "$(grep -v ^_= plain)" "$(grep -v ^_= stdout)"
}

@test "a guest's flags are right, after every flag-setting instruction" {
    flags_program $((SEED + 1))
    unchanged qemu-x86_64 ./flags 5
    (($(wc -l <stdout) > 1000))
}

@test "signals, jumps and coroutines in the guest leave QEMU's call graph sound" {
    modes=(longjmp signals low-stack high-stack coroutines)
    profile qemu-x86_64 "$(guest x86_64 stacks)" 020 "${modes[@]}"
    few=$(stack_count)
    unchanged qemu-x86_64 "$(guest x86_64 stacks)" 400 "${modes[@]}"
    equal "$(spins Gi)" "2000 1 1"
    within 1 "$(stack_count)" "$few"
    view stack Ir | grep -P ' > jit:spin_30000\t' | grep -q ' > main > cpu_loop > '
}

@test "a guest with 64 threads is attributed rightly across the flush that the first one causes" {
    unchanged qemu-x86_64 "$(guest x86_64 stacks)" 64 mutual threads longjmp
    equal "$(record flushes)" 1
    equal "$(spins Gi)" "192 1 1"
    lacks 'unattributed|^# tcgprof: warning' profile
}

@test "--zero-before and --dump-before fire on entry to a guest function" {
    profile --zero-before=jit:spin_2000 --dump-before=jit:tear_down qemu-x86_64 \
        "$(guest x86_64 controls)"
    # The second call of spin_2000 zeroes again; its loop and its return to work() do not.
    equal "$(echo profile*)" "profile profile.1"
    equal "$(spins Gi profile.1), $(spins Gi)" "0 1 0, 0 0 1"
    equal "$(phase init Ir profile*)" 0
}

@test "--toggle-collect works on QEMU's functions, even stripped" {
    profile --toggle-collect=tb_gen_code qemu-x86_64 "$(guest x86_64 counted "${BARE[@]}")"
    equal "$(total 'Ir Gi')" "$(phase translate Ir) 0"
    (($(total Ir) > 100000))
}

@test "the branch and cache models leave a guest's counts as they were" {
    program=$(guest x86_64 counted "${BARE[@]}")
    plain_trace qemu-x86_64 "$program"
    unchanged --branch-sim=yes --cache-sim=yes qemu-x86_64 "$program"
    matches_trace Gi "$program"
    grep -qx 'events: Ir Bc Bi Gi Bcm Bim Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw' profile
    (($(self jit:collatz_steps Bcm) > 0 && $(self jit:collatz_steps I1mr) > 0))
}
