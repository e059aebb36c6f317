# The parts of the emulated Arm host that tests/support/on-arm64 starts.

# Its root folder, which is also the sysroot that tcgprof and QEMU are cross-built against. It is of
# the machine's own release, as the cross-compiler is.
build_arm64_host() {
    local link folder
    architecture=arm64 debian_closure own bash binutils-multiarch coreutils dash debianutils \
        diffutils findutils grep libc6-dev libcsv-dev libdw-dev libfdt-dev libglib2.0-dev \
        libjansson-dev make mawk mount perl sed util-linux valgrind
    ln -s mawk root/usr/bin/awk
    ln -s which.debianutils root/usr/bin/which
    for folder in bin lib sbin; do
        if [[ -d root/$folder && ! -L root/$folder ]]; then
            cp -al --remove-destination "root/$folder" root/usr/
            rm -r "root/${folder:?}"
        fi
        ln -sfn "usr/$folder" "root/$folder"
    done
    # The linker would follow an absolute link out of the sysroot.
    find root/usr/lib -type l -lname '/*' | while read -r link; do
        ln -sfnr "root$(readlink "$link")" "$link"
    done
}

# The stock QEMU 11.1 for an Arm host.
build_arm64_qemu() {
    architecture=arm64 build_qemu_11_1
}

# The user-mode QEMU of the machine's own release, which on Debian 12 is 7.2.
build_arm64_qemu_own() {
    architecture=arm64 debian_packages own qemu-user-static
    mv root/usr/bin/qemu-x86_64-static qemu-x86_64
    rm -r root
}

# QEMU 11.1 with debug info, for an Arm host.
build_arm64_qemu_debug() {
    local root
    root=$("${support:?}/part" arm64-host)
    PKG_CONFIG=pkg-config PKG_CONFIG_SYSROOT_DIR=$root \
        PKG_CONFIG_LIBDIR=$root/usr/lib/aarch64-linux-gnu/pkgconfig:$root/usr/share/pkgconfig \
        qemu_11_1_with_debug_info 'x86_64-linux-user x86_64-softmmu' \
        --cross-prefix=aarch64-linux-gnu- --extra-cflags="--sysroot=$root" \
        --extra-ldflags="--sysroot=$root"
}

build_arm64_emulator() {
    debian_closure "${suite_11_1:?}" qemu-system-arm
    use_own_libraries root/usr/bin/qemu-system-aarch64
    ln -s root/usr/bin/qemu-system-aarch64 .
}

# arm64_kernel PACKAGE
# A kernel, and an initrd that runs /job/init from the folder that the emulator shares as "job".
arm64_kernel() {
    need cpio "install the package cpio"
    need xz "install the package xz-utils"
    # shellcheck disable=SC2034 # debian.bash reads it
    local architecture=arm64 module
    debian_packages "${suite_10_0:?}" busybox-static "$(kernel_package "$1")"
    mv root/boot/vmlinuz-* vmlinuz
    mkdir -p initrd/{bin,job,modules}
    mv root/usr/bin/busybox initrd/bin/
    printf '%s\n' '#!/bin/busybox sh' '/bin/busybox --install -s /bin' >initrd/init
    # In the order in which they need each other. Whichever has no file is built in.
    for module in virtio_mmio virtio_console netfs 9pnet 9pnet_virtio 9p overlay binfmt_misc; do
        if find root -name "$module.ko.xz" -exec xz -dc {} + >"initrd/modules/$module" &&
            [[ -s initrd/modules/$module ]]; then
            echo "insmod /modules/$module" >>initrd/init
        fi
    done
    echo 'mount -t 9p job /job && exec sh /job/init' >>initrd/init
    chmod +x initrd/init
    (cd initrd && find . | sort | cpio -o -H newc --reproducible -R 0:0) >initrd.cpio
    rm -r root initrd
}

build_arm64_kernel() {
    arm64_kernel linux-image-arm64
}

build_arm64_kernel_16k() {
    arm64_kernel linux-image-arm64-16k
}
