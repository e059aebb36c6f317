# The parts that are QEMU, and a Linux for it to boot.

# The suites that have each release.
suite_10_0=trixie
suite_11_1='trixie trixie-backports'

build_qemu_debug() {
    need ninja "install the packages ninja-build and meson"
    debian_source own qemu
    mkdir source/build
    (cd source/build && ../configure --target-list=x86_64-linux-user --without-default-features \
        --disable-docs --disable-tools --disable-system --disable-werror \
        --with-git-submodules=ignore --meson=meson)
    ninja -C source/build qemu-x86_64
    cp source/build/qemu-x86_64 .
}

# qemu-debug with four more instructions in helper_mulsd. Only the one object is compiled again,
# from a changed copy of its source, so qemu-debug's own tree stays as it was.
build_qemu_slow() {
    local tree object=libqemu-x86_64-linux-user.fa.p/target_i386_tcg_fpu_helper.c.o compile link
    tree=$(dirname "$("${support:?}/part" qemu-debug)")/source
    cp "$tree"/target/i386/{ops_sse.h,tcg/fpu_helper.c} .
    sed -i '/^#define SSE_HELPER_S(/,/^$/ {
        /helper_ ## name ## sd(/ {
            n
            s/{ */{ if (!__builtin_strcmp(#name, "mul")) { asm volatile("nop; nop; nop; nop"); } /
        }
    }' ops_sse.h
    grep -q 'nop; nop' ops_sse.h

    compile=$(ninja -C "$tree/build" -t commands "$object" | tail -n 1)
    compile="${compile%% -MD *} -iquote ../target/i386/tcg"
    compile+=" -o '$PWD/fpu_helper.o' -c '$PWD/fpu_helper.c'"
    link=$(ninja -C "$tree/build" -t commands qemu-x86_64 | tail -n 1)
    link=${link/-o qemu-x86_64/-o \'$PWD/qemu-x86_64\'}
    link=${link/$object/\'$PWD/fpu_helper.o\'}
    (cd "$tree/build" && eval "$compile" && eval "$link")
}

# stock_user_mode SUITE RELEASE
# These programs are static, so they run on any distribution.
stock_user_mode() {
    apt_in "$1" download qemu-user
    is_release "$2" "$(dpkg-deb --field ./*.deb Version)"
    unpack_into_root
    find root/usr/bin -name 'qemu-*' -type f -exec mv -t . {} +
    rm -r root
}

build_qemu_10_0() {
    stock_user_mode "$suite_10_0" 10.0
}

build_qemu_11_1() {
    stock_user_mode "$suite_11_1" 11.1
    debian_closure "$suite_11_1" qemu-system-x86
    use_own_libraries root/usr/bin/qemu-system-x86_64
    # QEMU looks for its firmware and modules under this name, beside itself.
    ln -s ../.. root/usr/bin/qemu-bundle
    ln -s root/usr/bin/qemu-system-x86_64 .
}

build_qemu_11_1_riscv() {
    debian_closure "$suite_11_1" qemu-system-riscv
    use_own_libraries root/usr/bin/qemu-system-riscv64
    ln -s root/usr/bin/qemu-system-riscv64 .
    is_release 11.1 "$(./qemu-system-riscv64 --version)"
}

build_ovmf() {
    debian_packages "$suite_10_0" ovmf
}

# It needs no library that qemu-system-x86 does not.
build_qemu_avr() {
    debian_packages own qemu-system-misc
    mv root/usr/bin/qemu-system-avr .
    rm -r root
}

build_qemu_11_1_source() {
    debian_source "$suite_11_1" qemu
    is_release 11.1 "$(<source/VERSION)"
}

# qemu_11_1_with_debug_info TARGETS OPTION...
# The source is ./source and the build tree ./source/build. The machines are pc, with its default
# devices, virtio-blk and isa-debug-exit, and aarch64's virt. The firmware is the stock build's.
qemu_11_1_with_debug_info() {
    need ninja "install the package ninja-build"
    local here=$PWD firmware programs
    read -ra programs < <(sed -E 's/(\w+)-linux-user/qemu-\1/g; s/(\w+)-softmmu/qemu-system-\1/g' <<<"$1")
    firmware=$("$support/part" qemu-11.1)/root/usr/share
    cp -a "$("$support/part" qemu-11.1-source)" source

    # Debian 12's meson is too old. QEMU's other Python packages serve only its own tests.
    debian_packages "$suite_11_1" meson
    /usr/bin/python3 -m venv python
    cp -r root/usr/lib/python3/dist-packages/* python/lib/python3*/site-packages/
    sed -i -E '/^(pycotap|"qemu.qmp"|"qemu"|"wheel") =/d' source/pythondeps.toml

    printf 'CONFIG_%s=y\n' I440FX VGA_PCI E1000_PCI VIRTIO_PCI VIRTIO_BLK ISA_DEBUG \
        >source/configs/devices/x86_64-softmmu/small.mak
    echo CONFIG_ARM_VIRT=y >source/configs/devices/aarch64-softmmu/small.mak
    mkdir source/build
    (cd source/build && ../configure --python="$here/python/bin/python3" \
        --target-list="$1" "${@:2}" \
        --without-default-features --without-default-devices --with-devices-x86_64=small \
        --with-devices-aarch64=small --enable-fdt=system \
        --enable-plugins --disable-werror --disable-download --disable-install-blobs \
        --disable-containers --disable-relocatable --firmwarepath="$firmware/qemu:$firmware/seabios")
    ninja -C source/build -j"$(nproc)" "${programs[@]}"
    cp "${programs[@]/#/source/build/}" .
}

build_qemu_11_1_debug() {
    qemu_11_1_with_debug_info "$(echo {x86_64,aarch64,riscv64}-linux-user {x86_64,aarch64}-softmmu)"
}

# QEMU's own guest tests, built by its own makefiles, in a folder for each target. The file
# TARGET/runs has a line for each: QEMU's options, then the program.
build_qemu_11_1_tests() {
    local source target make
    source=$("$support/part" qemu-11.1-source)
    for target in x86_64 aarch64 riscv64; do
        mkdir $target
        ln -s "$source/tests/tcg/Makefile.target" $target/Makefile
        make=(make -s -C "$target" SRC_PATH="$source" TARGET="$target-linux-user"
            TARGET_NAME="$target" CC="$("$support/target" triple $target)-gcc" BUILD_STATIC=y
            EXTRA_CFLAGS=-Wno-error PYTHON=python3 QEMU=QEMU)
        "${make[@]}" -j"$(nproc)"
        # shellcheck disable=SC2016 # make expands this
        "${make[@]}" run 'run-test=@echo "$2"' diff-out= skip-test= |
            sed -E 's/.*QEMU +//; s/ 2>.*//; s/ +/ /g' | sort -u >$target/runs
    done
}

# Boot it with: -nographic -no-reboot -kernel vmlinuz -initrd initrd.cpio -append console=ttyS0
build_linux() {
    need cpio "install the package cpio"
    debian_packages "$suite_10_0" busybox-static \
        "$(kernel_package "linux-image-cloud-${architecture:-amd64}")"
    mv root/boot/vmlinuz-* vmlinuz
    mv root/usr/bin/busybox .
    rm -r root

    mkdir -p initrd/{bin,proc}
    cp busybox initrd/bin/
    install "$support/parts/init" initrd/init
    (cd initrd && find . | sort | cpio -o -H newc --reproducible -R 0:0) >initrd.cpio
}


build_linux_arm64() {
    architecture=arm64 build_linux
}
