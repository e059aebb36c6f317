# Small stand-ins for the programs, builds and profiles that the manual's commands name.

# make_inputs: fills the current folder with the inputs that every page gets. Its bin/ is on PATH.
make_inputs() {
    local name
    make_commands
    make_builds
    make_guests
    make_suite
    make_machine
    make_root

    tcgprof record -q -o old.prof -- 10.0/qemu-x86_64 ./prog
    tcgprof record -q -o new.prof -- 11.1/qemu-x86_64 ./prog
    tcgprof record -q --detail -- build/qemu-x86_64 ./prog
    mkdir tests
    for name in x86_64 arm amd64 arm64 tests/one; do
        ln callgrind.out.tcgprof $name.prof
    done
    ln old.prof 7.2.prof
    ln old.prof 10.0.prof
    ln new.prof 11.1.prof
    tcgprof record -q -o boot.prof -- qemu-system-x86_64 -nodefaults -display none -no-reboot \
        -kernel vmlinuz -initrd initrd.cpio
    perf record --quiet --no-buildid-cache --event cpu-clock -- qemu-x86_64 ./nbody 500
}

make_commands() {
    mkdir bin home
    ln -s "$(part qemu-11.1)"/qemu-{x86_64,aarch64} "$(part qemu-11.1-debug)/qemu-system-x86_64" bin
    ln -s "$BUILD" home/.local
    script bin/flamegraph.pl "grep ';'"
    script bin/valgrind "VALGRIND_LIB=\${VALGRIND_LIB:-'$TOOL_DIR'} exec '$TOOL_DIR/valgrind' \"\$@\""
    # `check --time` would go on for a minute.
    script bin/tcgprof "case \"\$*\" in check*' --time '*) shift; set -- check --time-for=0.1 \"\$@\" ;; esac
        exec '$TCGPROF' \"\$@\""
}

script() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

# links FOLDER FILE...
links() {
    mkdir -p "$1"
    ln -sf "${@:2}" "$1"
}

make_builds() {
    local folder debug stock
    debug=$(part qemu-11.1-debug) stock=$(part qemu-11.1)
    for folder in build mine qemu/build; do
        links "$folder" "$debug"/qemu-{x86_64,aarch64,riscv64}
    done
    # A stripped QEMU starts sooner.
    for folder in 11.1 {old,new,merge-base}/build; do
        links "$folder" "$stock"/qemu-{x86_64,aarch64,riscv64}
    done
    links old "$(part qemu-debug)"
    links new "$(part qemu-slow)"
    links fix "$(part qemu-slow)"
    links 10.0 "$(part qemu-10.0)"/qemu-{x86_64,riscv64}
}

make_guests() {
    local name
    cp "$(guest x86_64 manual/prog -nostartfiles)" prog
    cp "$(guest aarch64 manual/prog -nostartfiles)" server
    cp "$(guest x86_64 perf-map)" node
    cp "$(guest riscv64 sort)" "$(guest x86_64 causes/big-map)" "$SRC/tests/programs/words.c" .
    cp "$(guest aarch64 matmul-int -fno-tree-vectorize)" matmul
    for name in nbody search; do
        cp "$(guest x86_64 $name)" .
    done
    links _build "$PWD/nbody"
    for name in planted job one three firmware.elf; do
        ln -s prog $name
    done
    script emulator "exec '$(guest x86_64 unicorn -pie -lunicorn)' aarch64"
}

# `check --init` keeps a suite that is already there. These compilers give it guests that are quick.
make_suite() {
    mkdir perf compilers
    printf '%s\n' name,target,command nbody,x86_64,x86_64/nbody sort,aarch64,aarch64/sort >perf/suite.csv
    script compilers/x86_64-linux-gnu-gcc "while [ \"\$1\" != -o ]; do shift; done; cp '$PWD/prog' \"\$2\""
    script compilers/aarch64-linux-gnu-gcc "while [ \"\$1\" != -o ]; do shift; done; cp '$PWD/server' \"\$2\""
}

make_machine() {
    local flags=(-m32 -nostdlib '-Wl,-Ttext=0x100000,--build-id=none')
    cp "$(guest x86_64 manual/kernel "${flags[@]}" -DCOPY)" vmlinuz
    cp "$(guest x86_64 manual/kernel "${flags[@]}")" vmlinux
    nm vmlinuz >kallsyms
    printf '\0' >initrd.cpio
    printf 'ready> # \0' >shell.cpio
    # QEMU looks for its firmware in the current folder first, and qboot is much quicker than SeaBIOS.
    cp "$(part qemu-11.1)/root/usr/share/qemu/qboot.rom" bios-256k.bin
    # But qboot cannot start a boot sector. In its place, this firmware only asks for a reset.
    { head -c 65520 /dev/zero && printf '\xb0\xfe\xe6\x64%12s' ''; } >reset.rom
    truncate -s 512 boot.img
}

make_root() {
    mkdir -p arm64-root/{usr/bin,work,src}
    cp "$(guest aarch64 manual/make)" arm64-root/usr/bin
    cp server arm64-root/usr/bin/cc1
    cp server arm64-root/usr/bin/aarch64-linux-gnu-as
}

# adapt_inputs PAGE: changes the inputs in the current folder for one page, and can set `wrapper`
# to a command that each of the page's commands is run under.
# shellcheck disable=SC2034 # the caller uses wrapper
adapt_inputs() {
    case $1 in
    ci.md)
        wrapper=(env "PATH=$PWD/compilers:$PATH")
        links .. "$PWD/perf"
        links build "$PWD"/11.1/*
        ;;
    pictures.md)
        wrapper=(env "PATH=$PWD/compilers:$PATH")
        links build "$PWD"/11.1/*
        ;;
    finding-a-slow-build.md) wrapper=("$SRC/tests/support/with-binfmt" "$(part qemu-11.1)/qemu-aarch64") ;;
    ops.md) links old "$PWD/build/qemu-x86_64" && links new "$(part qemu-patched)/unfolded/qemu-x86_64" ;;
    repeatability.md) mv reset.rom bios-256k.bin ;;
    esac
}
