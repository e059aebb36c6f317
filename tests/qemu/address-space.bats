#!/usr/bin/env bats
# Where the guest lies, and the memory that it is given.

load ../profile

setup_file() {
    NEW=$(part qemu-11.1) OLD=$(part qemu-10.0)
    export NEW OLD
}

# guest_base: prints the one in the file pages, which -d page wrote.
guest_base() {
    sed -n 's/^Locating guest address space @ //p' pages
}

@test "a guest that is no PIE gets guest_base 0, and memory as without the tool" {
    for qemu in qemu-x86_64 "$OLD/qemu-aarch64" "$NEW"/qemu-{x86_64,riscv64}; do
        unchanged "$qemu" -d page -D pages "$(guest "${qemu##*qemu-}" address-space)"
        equal "$(guest_base) $(grep -c ': user$' stdout)" "0x0 6"
    done
}

@test "nothing is handed out below a guest_base that is given" {
    unchanged "$NEW/qemu-x86_64" -B 0x10000000000 "$(guest x86_64 address-space)"
    equal "$(grep -c ': user$' stdout)" 6
}

@test "nothing is handed out below the guest_base of a guest that is too large for 0" {
    unchanged "$NEW/qemu-x86_64" -d page -D pages "$(guest x86_64 address-space -DARRAY_BYTES=0x70000000)"
    (($(guest_base) > 0))
    equal "$(grep -c ': user$' stdout)" 6
}

@test "a 32-bit guest gets memory as without the tool" {
    unchanged "$NEW/qemu-arm" "$(guest arm address-space)"
    lacks incomplete profile
}

@test "a fixed mapping over QEMU or Valgrind is refused, and the cure that is named works" {
    program=$(guest x86_64 address-space)
    for address in 0x40001000 0x58001000; do
        profile "$NEW/qemu-x86_64" "$program" $address
        equal "$(head -n 1 stdout)" "fixed: refused"
        [[ $(record incomplete) == "a mapping at $address was refused"*" -B 0x100000000." ]]
    done
    unchanged "$NEW/qemu-x86_64" -B 0x100000000 "$program" 0x58001000
    lacks incomplete profile
}

@test "the layout is the same under Valgrind 3.27" {
    BUILD=$(build_327) unchanged "$NEW/qemu-x86_64" -d page -D pages "$(guest x86_64 address-space)"
    equal "$(guest_base) $(grep -c ': user$' stdout)" "0x0 6"
}
