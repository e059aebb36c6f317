# What the tests of whole machines share: Linux guests that boot to a shell, and UEFI firmware.

# shellcheck source=tests/profile.bash
source "$(dirname "${BASH_SOURCE[0]}")/../profile.bash"

# linux_machine TARGET
# Sets MACHINE to a QEMU command with two vCPUs. Its shell has the programs ./three, which works for
# 6 M guest instructions on the first vCPU, and ./one, which works for 2 M on the second.
linux_machine() {
    local linux qemu
    if [[ $1 == x86_64 ]]; then
        linux=$(part linux)
        qemu=("$(part qemu-11.1)/qemu-system-x86_64" -append 'console=ttyS0 nokaslr quiet')
    else
        linux=$(part linux-arm64)
        qemu=("$(part qemu-11.1-debug)/qemu-system-aarch64" -M virt -cpu cortex-a57
            -append 'console=ttyAMA0 nokaslr quiet')
    fi
    mkdir -p initrd/bin
    cp "$linux/busybox" initrd/bin/
    cp "$(guest "$1" pinned -DCPU=0 -DMILLIONS=3)" initrd/three
    cp "$(guest "$1" pinned -DCPU=1 -DMILLIONS=1)" initrd/one
    printf '%s\n' '#!/bin/busybox sh' 'PS1="ready> " exec /bin/busybox sh' >initrd/init
    chmod +x initrd/init
    find initrd -exec touch -d @0 {} +
    (cd initrd && find . | sort | cpio --quiet -o -H newc --reproducible -R 0:0) >initrd.cpio
    # shellcheck disable=SC2034 # the tests use it
    MACHINE=("${qemu[@]}" -nodefaults -display none -serial stdio -smp 2 -m 256
        -kernel "$linux/vmlinuz" -initrd initrd.cpio)
}

# uefi_machine VCPUS: sets MACHINE to firmware with SMM, whose shell says "Shell>" when it is ready.
uefi_machine() {
    local folder
    folder=$(part ovmf)
    # shellcheck disable=SC2034 # the tests use it
    MACHINE=("$(part qemu-11.1)/qemu-system-x86_64" -M "q35,smm=on" -smp "$1" -m 256 -nodefaults
        -display none -serial stdio -global "driver=cfi.pflash01,property=secure,value=on"
        -drive "if=pflash,format=raw,readonly=on,file=$folder/OVMF_CODE_4M.secboot.fd"
        -drive "if=pflash,format=raw,snapshot=on,file=$folder/OVMF_VARS_4M.fd")
}
