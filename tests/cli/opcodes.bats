#!/usr/bin/env bats
# Cost by guest opcode and by TB, and guest and host code side by side, under real QEMU.
# shellcheck disable=SC2154,SC2016 # run sets $stderr; jq has variables too

bats_require_minimum_version 1.5.0
load ../common
load reports

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

record_loop() {
    cp "$(guest "$1" opcodes/loop -nostdlib)" loop
    tcgprof record -q -t --dump-instr=yes -o p -- "${2:-qemu-$1}" ./loop
}

# The opcode rows add up to Gi, and to [jit] with its callees as the call graph has them.
adds_up() {
    tcgprof top --by opcode -n 0 --format=json p >opcodes
    tcgprof top --by guest -n 0 --format=json p >guests
    tcgprof stat --format=json p >totals
    jq -se '(.[0].rows | map(.executions) | add) == .[2].events.Gi
        and (.[0].rows | map(.own) | add) == .[2].phases.jit.Ir
        and (.[0].rows | map(.Ir) | add) == (.[1].rows | map(.own + .helpers) | add)' opcodes guests totals
}

# check_loop DIVIDE 'OPCODE EXECUTIONS...'
check_loop() {
    adds_up
    [ "$(rows 'select(.executions) | .opcode, .executions' top --by opcode -n 0 p | LC_ALL=C sort | xargs)" = "$2" ]
    read -r helper cost < <(rows "select(.opcode == \"$1\") | .helper, .helpers" top --by opcode p)
    [[ $helper == helper_*div* ]]
    read -r calls dividing < <(rows '.calls, .Ir' top --by helper --keep "$helper" p)
    # RISC-V's divide may first call a helper to set the rounding mode.
    rounding=$(rows .Ir top --by helper --keep helper_set_rounding_mode p)
    ((calls == 1000 && cost >= dividing && cost <= dividing + rounding))
    jq -e '[.rows[] | select(.opcode | test("^\\(TB e")) | .own > 0] == [true, true]' opcodes
}

@test "x86_64: executions are the count by hand, and the divide carries its helper" {
    record_loop x86_64
    check_loop divsd "add 1000 call 1000 cvtsi2sd 2 dec 1000 divsd 1000 jne 1000 lea 1 mov 4 ret 1000 syscall 1"
}

AARCH64="add 1000 adr 1 b.ne 1000 blr 1000 fdiv 1000 fmov 2 mov 3 ret 1000 subs 1000 svc 1"

@test "aarch64: the same" {
    record_loop aarch64
    check_loop fdiv "$AARCH64"
}

@test "aarch64 on QEMU 10: the same" {
    record_loop aarch64 "$(part qemu-10.0)/qemu-aarch64"
    check_loop fdiv "$AARCH64"
}

@test "riscv64: the same" {
    record_loop riscv64
    check_loop fdiv.d "add 1000 bnez 1000 ecall 1 fcvt.d.w 2 fdiv.d 1000 jal 1 jalr 1000 li 4 ret 1000 sub 1000"
}

@test "arm: Thumb and ARM code are each decoded in their own mode" {
    record_loop arm
    check_loop vdiv.f64 "adds 1000 blx 1000 bne.n 1000 bx 1000 ldr 1 movs 2 movw 1 subs 1000 svc 1 vdiv.f64 1000 vmov.f64 2"
}

@test "system mode: a ROM's opcodes come from --guest-image" {
    image=$(guest x86_64 firmware -m32 -nostdlib -DCPUS=1 -Wl,-Ttext=0xf0000,--build-id=none)
    objcopy -O binary -j .text "$image" rom
    run -67 tcgprof record -o p -t --dump-instr=yes -t --guest-image="$image" -- qemu-system-x86_64 \
        -nodefaults -display none -m 16 -bios rom -device isa-debug-exit,iobase=0xf4
    adds_up
    # 99,999 in spin and 100 in rewrite.
    [ "$(rows .executions top --by opcode --keep dec p)" -eq 100099 ]
    [ "$(rows '.executions, .helper' top --by opcode --keep out p)" = "1 helper_outb" ]
}

@test "perl's opcodes add up, and every one has a mnemonic" {
    tcgprof record -q -t --dump-instr=yes -o p -- qemu-x86_64 "$(command -v perl)" -e 'print 6 * 7'
    adds_up
    jq -e '(.rows | length) > 80 and all(.rows[]; .opcode | test("0x|bad") | not)' opcodes
}

@test "top --by block records what it needs, and says how control left each TB" {
    rows 'select(.executions > 1) | .block, .executions, .guest_instructions, .guest_bytes, .translations,
        .chained + .main_loop, .lookup' top --by block -- qemu-aarch64 "$(guest aarch64 opcodes/loop -nostdlib)" >blocks
    # The first pass belongs to the TB that starts the program.
    same "$(sed 's/@0x[0-9a-f]*//' blocks | LC_ALL=C sort)" <<'END'
jit:_start 1000 2 8 1 1000 0
jit:_start 999 3 12 1 0 999
jit:leaf 1000 1 4 1 0 1000
END
}

@test "annotate shows the guest's source and instructions with their cost on the host" {
    record_loop aarch64
    cost=$(rows .Ir top --by helper --keep '*div*' p)
    rows 'select(.count == 1000 and (.text | test("div"))) | .kind, .called, .text' annotate jit:_start p |
        tr -s ' ' >listing
    diff -u - listing <<END
line $cost fdiv d0, d0, d1
line-call $cost helper_vfp_divd
instruction $cost fdiv d0, d0, d1
instruction-call $cost helper_vfp_divd
END
}

@test "a guest that has changed or gone is shown as it ran, or by address if the profile lacks its bytes" {
    record_loop x86_64
    grep -v guest-bytes p >older
    sed -i 's/\xf2\x0f\x5e/\xf2\x0f\x59/' loop # divsd becomes mulsd
    for trouble in 'has changed since the run' 'is missing'; do
        for report in 'top --by opcode' 'annotate jit:_start'; do
            read -ra words <<<"$report"
            run -0 --separate-stderr tcgprof "${words[@]}" p
            [[ $output == *' divsd '* && $output != *mulsd* ]]
            run -0 --separate-stderr tcgprof "${words[@]}" older
            [[ $stderr == *"loop $trouble"* && $output == *0x4010* && $output != *mulsd* ]]
        done
        rm -f loop
    done
}

# Prints "GUEST_ADDRESS HOST_ADDRESS BYTE" for each byte of host code that QEMU logged for a guest
# instruction, whether it logged instructions or plain bytes.
logged_bytes() {
    perl -ne '
        $guest = hex $1 if /-- guest addr (0x\w+)/;
        undef $guest if /-- tb slow paths|^OUT:|data:/;
        next unless defined $guest;
        if (/^0x(\w+):\s+((?:[0-9a-f]{2}(?: |$))+)/) { $host = hex $1; @bytes = split " ", $2 }
        elsif (/^0x(\w+):\s*$/) { $host = hex $1; next }
        elsif (/^OBJD-H: (\w+)/) { @bytes = unpack "(A2)*", $1 }
        else { next }
        printf "0x%x %d %s\n", $guest, $host++, $_ for @bytes' "$1" | sort
}

listed_bytes() {
    for name; do
        rows 'select(.kind == "host" and .guest_address) | .guest_address, .address, .bytes' \
            annotate --host -n 0 "$name" p
    done | perl -ane '($guest, $host, @bytes) = @F; $host = hex $host;
        printf "%s %d %s\n", $guest, $host++, $_ for @bytes' | sort
}

@test "the host listing is QEMU's own -d out_asm of the same run, byte for byte" {
    loop=$(guest aarch64 opcodes/loop -nostdlib)
    for qemu in qemu-aarch64 "$(part qemu-10.0)/qemu-aarch64"; do
        tcgprof record -q -t --keep-host-code=yes -o p -- "$qemu" -d out_asm -D log "$loop"
        logged_bytes log >expected
        [ "$(wc -l <expected)" -gt 300 ]
        listed_bytes jit:_start jit:leaf | diff -u expected -
    done
}

@test "annotate --host names the helpers, and keeping host code changes no count" {
    record_loop aarch64
    tcgprof record -q -t --keep-host-code=yes -o kept -- qemu-aarch64 ./loop
    [ -z "$(rows .name diff --by opcode p kept)" ]
    block=$(rows .block top --by block --sort calls --keep 'jit:_start*' p | sed -n 2p)
    run -0 tcgprof annotate --host "$block" -- qemu-aarch64 ./loop
    [[ $output =~ fdiv\ d0.*999\ +0x[0-9a-f]+\ +call\ helper_vfp_divd.*blr\ x20.*call\ helper_lookup_tb_ptr ]]
    [ "$(grep -c '^TB ' <<<"$output")" -eq 1 ]
    own=$(rows .Ir top --by block --keep "$block" p)
    tcgprof annotate --host --format=json "$block" kept | jq -e "(.rows | map(.count) | add) == $own"
}

@test "instructions that objdump does not know have a row each, and a warning" {
    printf '%s\n' '.globl _start; _start: .rept 2; .insn r 0x33, 7, 7, a0, a1, a2; .endr' \
        'li a0, 0; li a7, 93; ecall' >unknown.S
    riscv64-linux-gnu-gcc -march=rv64gc -nostdlib -static -o unknown unknown.S
    run -0 --separate-stderr rows '.opcode, .executions' top --by opcode -n 0 -- \
        "$(part qemu-11.1)/qemu-riscv64" -cpu max ./unknown
    [[ $(grep -cE '^unknown\+0x[0-9a-f]+ 1$' <<<"$output") == 2 && $stderr == *'does not know 2 of'* ]]
}
