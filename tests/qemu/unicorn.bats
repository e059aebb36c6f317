#!/usr/bin/env bats
# Unicorn, which is TCG as a library. tests/programs/unicorn.c has the guests and their counts.

load ../profile
load ../cli/reports

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    UNICORN=$(native unicorn -pie -lunicorn)
}

@test "guest instructions equal a count by hand, in several engines that open and close" {
    for case in stores:1000000 aarch64:3001 arm:1001 \
        'aarch64 arm aarch64 close arm aarch64 close aarch64:14006'; do
        read -ra guests <<<"${case%:*}"
        unchanged "$UNICORN" "${guests[@]}"
        equal "$(total Gi)" "${case#*:}"
        lacks warning log
    done
}

@test "both engines agree" {
    engines_agree --deterministic=full --causes=yes --detail=yes "$UNICORN" aarch64 arm close aarch64
}

@test "helpers, opcodes and causes lead to the cost of the stores" {
    tcgprof record -q --detail -o p -- "$UNICORN" stores aarch64 arm
    equal "$(rows '.helper, .calls' top --by helper -n 1 p)" "helper_le_stl_mmu_x86_64 200000"
    equal "$(rows '.opcode, .helper' top --by opcode -n 1 p)" "mov helper_le_stl_mmu_x86_64"
    equal "$(rows .executions top --by opcode -k subs p)" 1500
    equal "$(rows '.tlb_fill, .function' top --by tlb-fill -n 1 p)" "check for code, store jit:0x11000"
    equal "$(rows .phase top --by phase -n 1 p)" helper
}

@test "--guest-symbols names its guest" {
    printf '%s\n' '00010000 T count' '00011000 T store' >map
    tcgprof record -q -o p --guest-symbols map -- "$UNICORN" stores
    equal "$(rows '.function, .guest_instructions' top --by guest -n 2 p | xargs)" \
        "jit:store 600000 jit:count 400000"
}

@test "Python's engines are counted too, with a hook" {
    cat >loop.py <<'PYTHON'
from unicorn import *
for passes in 100, 20:
    engine = Uc(UC_ARCH_X86, UC_MODE_64)
    engine.mem_map(0x1000, 0x1000)
    # mov ecx, passes; dec ecx; jnz
    engine.mem_write(0x1000, bytes([0xb9, passes, 0, 0, 0, 0xff, 0xc9, 0x75, 0xfc]))
    seen = []
    engine.hook_add(UC_HOOK_CODE, lambda *arguments: seen.append(arguments))
    engine.emu_start(0x1000, 0x1009)
    print(len(seen))
PYTHON
    unchanged /usr/bin/python3 loop.py
    equal "$(xargs <stdout) $(total Gi)" "201 41 242"
}

@test "it can be linked into the program, which gets one warning once it is stripped" {
    program=$(native unicorn -pie -l:libunicorn.a)
    profile "$program" aarch64
    equal "$(total Gi)" 3001
    strip -o stripped "$program"
    profile ./stripped aarch64 arm
    equal "$(record warning | grep -c 'neither QEMU .* nor Unicorn')" 1
}
