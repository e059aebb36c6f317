#!/usr/bin/env bats
# Guests that wait for one another, or that make QEMU stop, on programs that are counted by hand.

load causes

@test "two threads that pass a token cost little, with a hint or without, on a stripped QEMU" {
    for target in x86_64 aarch64; do
        for hint in '' hint; do
            # shellcheck disable=SC2086 # no argument at all without a hint
            profile --causes=yes "$(part qemu-11.1)/qemu-$target" "$(guest $target token -pthread)" $hint
            equal "$(cat stdout)" 4000
            (($(total Gi) < 5000000))
            (($(cell_sum calls spin 'jit:wait_') >= 3900))
        done
    done
}

@test "under full, threads that spin give the same bytes twice" {
    for run in first second; do
        profile --deterministic=full --causes=yes "$(part qemu-11.1)/qemu-x86_64" \
            "$(guest x86_64 token -pthread)"
        mv profile $run
    done
    cmp first second
}

@test "spins, exclusive atomics, the big lock, code in a device and refills equal a count by hand" {
    image=$(guest x86_64 causes/waits -m32 -nostdlib -Wl,-Ttext=0x100000,--build-id=none)
    status=0
    profile --deterministic=full --causes=yes --guest-image="$image" \
        "$(part qemu-11.1-debug)/qemu-system-x86_64" -nodefaults -display none -m 16 -vga std -smp 2 \
        -accel tcg,thread=multi -device isa-debug-exit,iobase=0xf4,iosize=1 -kernel "$image" || status=$?
    equal $status 67
    caused spin <<<"pauses: pause 37"
    equal "$(cell_sum calls exit 'jit:pauses: spin')" 37
    caused exclusive <<<"atomics: atomic that stops every thread 23"
    equal "$(cell_sum calls big-lock 'jit:ports: system/physmem.c')" 29
    equal "$(cell_sum calls device-code .)" 31
    equal "$(cell_sum calls tlb-refill 'jit:refills: full, CR3 write')" $((11 * 6 + 1))
    equal "$(cell_sum calls tlb-refill jit:first_touch)" 0
    equal "$(phase syscall Ir)" 0
}

@test "each access to a region that is smaller than a page is a walk of its own" {
    image=$(guest arm causes/mpu -nostdlib -marm -Wl,-Ttext=0,--build-id=none)
    arm-linux-gnueabihf-objcopy -O binary -j .text "$image" ram
    truncate -s 16M ram
    profile --deterministic=full --causes=yes --guest-image="$image" \
        "$(part qemu-11.1-debug)/qemu-system-aarch64" -M none,memory-backend=ram -cpu cortex-r5 \
        -object memory-backend-file,id=ram,size=16M,mem-path=ram -nodefaults -display none -semihosting
    caused tlb-fill <<<"small: page walk, load 1
        small: entry smaller than a page, load 40
        whole: page walk, load 1"
}

@test "a RISC-V guest's address spaces have the instructions that each ran" {
    image=$(guest riscv64 causes/spaces -nostdlib -Wl,-Ttext=0x80000000,--build-id=none)
    profile --deterministic=full "$(part qemu-11.1-riscv)" -M virt -nodefaults \
        -display none -bios none -kernel "$image"
    mapfile -t spaces < <("$TCGPROF" top --by guest-process --format json profile |
        jq '.rows | map(select(.number)) | sort_by(.number)[].Gi')
    equal ${#spaces[@]} 2
    within 0.1 "${spaces[0]}" 60000
    within 0.1 "${spaces[1]}" 20000
}
