#!/usr/bin/env bats
# The tool's decoder, against Zydis.

load ../profile

setup_file() {
    read -ra valgrind < <(pkg-config --cflags valgrind)
    gcc -O2 -o "$BATS_FILE_TMPDIR/decoder" "${valgrind[@]}" -DVGA_amd64=1 -DVGO_linux=1 \
        -DVGP_amd64_linux=1 -I"$SRC"/tcgprof/tool{,/host/amd64} "$SRC/tests/programs/decoder.c" \
        "$SRC"/tcgprof/tool/host/amd64/{insn,forms}.c -lZydis
}

# agrees PERCENT ARGUMENT...: and it must accept that many of the instructions.
agrees() {
    run "$BATS_FILE_TMPDIR/decoder" "${@:2}"
    equal "$status" 0
    read -r accepted declined <<<"$output"
    ((100 * accepted >= $1 * (accepted + declined)))
}

@test "every instruction in QEMU, libc and libm is decoded as Zydis has it, or declined" {
    # libm has x87 code, and libc has AVX-512.
    for case in "99 $(part qemu-11.1)/qemu-x86_64" "99 $(command -v qemu-system-x86_64)" \
        "97 $(gcc -print-file-name=libc.so.6)" "80 $(gcc -print-file-name=libm.so.6)"; do
        objcopy -O binary -j .text "${case#* }" code
        agrees "${case%% *}" code code
    done
}

@test "five million strings of random bytes are decoded as Zydis has them, or declined" {
    agrees 20 random "$SEED" 5000000
}
