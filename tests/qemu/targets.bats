#!/usr/bin/env bats
# Where one target's translator differs from the others'.

load ../profile
load ../cli/reports

@test "AVR's instructions go to their own functions, though its insn_start counts words" {
    # first: 4 nops, and on into second: 4 nops and a jump. Then a byte to the UART, and sleep.
    perl -e 'print pack "v*", (0) x 8, 0xc000, 0xe008, 0x9300, 0xc1, 0x9300, 0xc6, 0x9588, 0xcffe' >rom
    printf '%08x T %s\n' 0 first 8 second 18 rest 32 _etext >map
    # shellcheck disable=SC2016 # sh expands this
    profile --guest-image=map "$(part qemu-avr)" -M uno -bios rom -display none -serial file:uart \
        -monitor stdio < <(timeout 100 sh -c 'until [ -s uart ]; do sleep 0.1; done; echo quit')
    equal "$(self jit:first Gi) $(self jit:second Gi)" "4 5"
}

@test "aarch64's check of an indirect branch's target belongs to the TB's entry" {
    tcgprof record -t --dump-instr=yes -o profile -- "$(part qemu-11.1)/qemu-aarch64" \
        "$(guest aarch64 opcodes/loop -nostdlib)"
    read -r calls check < <(rows '.calls, .Ir' top --by helper --keep helper_guarded_page_check profile)
    equal "$calls" 1000
    equal "$(rows 'select(.opcode == "(TB entry)") | .helpers' top --by opcode profile)" "$check"
}
