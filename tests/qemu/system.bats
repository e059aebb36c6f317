#!/usr/bin/env bats
# System mode.

load ../profile

MACHINE=(qemu-system-x86_64 -nodefaults -display none -m 16 -no-reboot
    -device "isa-debug-exit,iobase=0xf4,iosize=1")

# boot_loop QEMU_OPTION...: the first pass is in the TB at 0x7c00, and the others have their own.
boot_loop() {
    objcopy -O binary -j .text "$(guest x86_64 boot-loop -c -DPASSES=1000000)" boot.img
    run profile "${MACHINE[@]}" -drive file=boot.img,format=raw,if=ide "$@"
    equal "$status" 67
    equal "$(record qemu)" system
    equal "$(self jit:0x7c0a Gi)" $((4 * 999999))
    lacks 'unattributed|^# tcgprof: warning' profile
    for name in init translate jit helper dispatch other; do
        (($(phase $name Ir) > 0))
    done
    (($(inclusive helper_outb calls) > 0))
}

# firmware CPUS QEMU_OPTION...
firmware() {
    local image
    image=$(guest x86_64 firmware -m32 -nostdlib -DCPUS="$1" -Wl,-Ttext=0xf0000,--build-id=none)
    objcopy -O binary -j .text "$image" rom
    run profile --guest-image="$image" "${MACHINE[@]}" -bios rom -smp "$@"
    equal "$status" 67
    equal "$(self jit:spin Gi)" $(($1 * 200000))
    equal "$(self jit:rewrite Gi)" 405
    equal "$(self jit:0x2000 Gi)" 200
    equal "$(calls jit:boot helper_outb)" 1
}

@test "a boot sector's loop has exact Gi" {
    boot_loop
}

@test "a boot sector's loop has exact Gi with split-wx=on" {
    boot_loop -accel tcg,split-wx=on
}

@test "a TB has its pc under QEMU 11.1, which passes it in a structure" {
    MACHINE[0]=$(part qemu-11.1)/qemu-system-x86_64
    boot_loop
}

@test "--guest-image names the code of four vCPUs, each in its own thread" {
    firmware 4 -accel tcg,thread=multi
}

@test "it does so with split-wx=on" {
    firmware 2 -accel tcg,thread=multi,split-wx=on
}

@test "under -icount the guest's work repeats, with two vCPUs in one thread" {
    firmware 2 -icount shift=0,sleep=off
    view function 'Ir Gi' | grep ^jit: >first
    firmware 2 -icount shift=0,sleep=off
    view function 'Ir Gi' | grep ^jit: | diff first -
}
