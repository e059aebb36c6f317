#!/usr/bin/env bats
# The stock QEMU 11.1 on an Arm host, in system mode.

load ../profile

MACHINE=(qemu-system-x86_64 -nodefaults -display none -m 16 -no-reboot
    -device "isa-debug-exit,iobase=0xf4,iosize=1")

@test "a boot sector's loop has exact Gi" {
    objcopy -O binary -j .text "$(guest x86_64 boot-loop -c -DPASSES=100000)" boot.img
    run profile "${MACHINE[@]}" -drive file=boot.img,format=raw,if=ide -icount shift=7,sleep=off
    equal "$status" 67
    within 0.01 "$(self jit:0x7c0a Gi)" $((4 * 99999))
    lacks 'unattributed|^# tcgprof: warning' profile
}

# Each vCPU has 256 MB of the buffer, so one's TBs are out of reach of a `b` in the other's.
@test "two vCPUs have exact Gi, with goto_tb's far form and with split-wx=on" {
    image=$(guest x86_64 firmware -m32 -nostdlib -DCPUS=2 -DSHUTTLE -Wl,-Ttext=0xf0000,--build-id=none)
    objcopy -O binary -j .text "$image" rom
    run profile --guest-image="$image" "${MACHINE[@]}" -bios rom -smp 2 \
        -accel tcg,thread=multi,split-wx=on,tb-size=4096
    equal "$status" 67
    equal "$(self jit:spin Gi) $(self jit:rewrite Gi) $(self jit:0x2000 Gi)" "400000 405 200"
    equal "$(self jit:shuttle Gi)" $((2 * 3 + 1000 * 3))
    # Both jumps of a pass end in a br, once they are chained.
    within 1 "$(self jit:shuttle Bi)" 2000
    lacks 'unattributed|^# tcgprof: warning' profile
}
