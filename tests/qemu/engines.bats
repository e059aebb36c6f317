#!/usr/bin/env bats
# Both engines write the same bytes for QEMU.

load ../profile

FULL=--deterministic=full

@test "on the benchmark's guests" {
    for guest in nbody:40 matmul-int:4 matmul-fp:2 sort:2 paths:4 search:4 run-once:10; do
        for target in x86_64 aarch64; do
            engines_agree "$(part qemu-11.1)/qemu-$target" "$(guest $target "${guest%:*}")" "${guest#*:}"
            grep -q checksum stdout
        done
    done
}

@test "with host code and the predictor, at each level of detail" {
    for detail in function block buffer; do
        engines_agree --jit-detail=$detail --keep-host-code=yes --branch-sim=yes qemu-aarch64 \
            "$(guest aarch64 counted "${BARE[@]}")"
    done
}

@test "with both simulations, on a guest that faults, and on an everyday program" {
    local options=("$FULL" --cache-sim=yes --branch-sim=yes "$(part qemu-11.1)/qemu-x86_64")
    random_guest x86_64 "$SEED"
    engines_agree "${options[@]}" ./random
    engines_agree "${options[@]}" /usr/bin/sqlite3 -init /dev/null :memory: 'select 1'
}

@test "on a guest that faults and rewrites its code" {
    random_guest x86_64 "$SEED"
    engines_agree --dump-instr=yes qemu-x86_64 ./random
    engines_agree "$(part qemu-11.1)/qemu-x86_64" ./random
}

@test "on a guest's threads, signals and flushes, even with a small code cache" {
    engines_agree $FULL --code-cache-bytes=3000000 --separate-threads=yes --max-contexts=3000 \
        "$(part qemu-11.1)/qemu-x86_64" -tb-size 1 "$(guest x86_64 stacks)" 20 threads signals longjmp
    (($(cat profile* | grep -c '^# tcgprof: flushes [1-9]') > 0))
}

@test "on a guest that dies, forks or executes another program" {
    for ending in "raise 11" divide fork "exec /bin/true"; do
        read -ra words <<<"$ending"
        engines_agree $FULL qemu-x86_64 "$(guest x86_64 endings)" "${words[@]}"
    done
}

@test "on dumps at guest functions" {
    engines_agree --zero-before=jit:spin_2000 --dump-before=jit:tear_down qemu-x86_64 \
        "$(guest x86_64 controls)"
    [ -f profile.1 ]
}

@test "on the boot sector, with split-wx too" {
    objcopy -O binary -j .text "$(guest x86_64 boot-loop -c -DPASSES=20000)" boot.img
    for split in off on; do
        engines_agree $FULL qemu-system-x86_64 -accel tcg,split-wx=$split -nodefaults -display none \
            -m 16 -no-reboot -device isa-debug-exit,iobase=0xf4,iosize=1 \
            -drive file=boot.img,format=raw,if=ide
        equal "$(record ended)" "exit 67"
    done
}
