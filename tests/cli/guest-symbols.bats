#!/usr/bin/env bats
# A system's guest code: its names, its privilege, and the bytes that were translated.
# shellcheck disable=SC2154,SC2016 # run sets $stderr; awk has variables too

bats_require_minimum_version 1.5.0
load ../common
load reports

# record_pc QEMU PROFILE [OPTION...]
record_pc() {
    tcgprof record -d -q -o "$2" "${@:3}" -- "$1" -nodefaults -display none -m 32 -bios "$ROM" -no-reboot
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    IMAGE=$(guest x86_64 levels -m32 -nostdlib -Wl,-Ttext=0xf0000,--build-id=none)
    export IMAGE ROM=$PWD/rom PC=$PWD/pc
    objcopy -O binary -j .text "$IMAGE" rom
    record_pc "$(part qemu-11.1)/qemu-system-x86_64" pc -t --dump-instr=yes
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# named ARGUMENT...: the Gi of each guest function that has a name.
named() {
    rows 'select(.function | test("^jit:[^0(]")) | .function, .guest_instructions' \
        top --by guest -n 0 "$@" 2>/dev/null | LC_ALL=C sort | xargs
}

privileges() {
    rows 'select(.calls) | .privilege, .calls' top --by privilege "$1" | xargs
}

NAMES='jit:_start 6 jit:kernel 2015 jit:user 604'

@test "an ELF file, the same linked elsewhere, and a map as people save it give the same names" {
    [ "$(named --guest-symbols "$IMAGE" "$PC")" = "$NAMES" ]
    objcopy --change-addresses 0x300000 "$IMAGE" moved
    [ "$(named --guest-symbols moved@0xf0000 "$PC")" = "$NAMES" ]
    printf '\xef\xbb\xbf000f0000 T _start\r\n[ 1.0] a console\r\n%s' "$(nm -n "$IMAGE" | sed '1d; s/$/\r/')" >System.map
    [ "$(named --guest-symbols System.map "$PC")" = "$NAMES" ]
    # With sizes, and with a section's bound at the address of a function that has a worse name.
    nm "$IMAGE" | sed -E 's/ ([tT]) kernel$/ 00000010 \1 kernel/' >sized
    grep ' 00000010 ' sized | sed 's/ .*/ T a_text_end/' >bound
    cat bound >>sized
    [ -s bound ]
    [ "$(named --guest-symbols sized "$PC")" = "$NAMES" ]
    for image in moved@0xf0000 System.map sized; do
        record_pc qemu-system-x86_64 early -t --guest-image=$image
        [ "$(named early)" = "$NAMES" ]
    done
}

@test "a diff warns if only one side's guest has names, and not once both have" {
    record_pc "$(part qemu-11.1)/qemu-system-x86_64" early -t --dump-instr=yes -t --guest-image="$IMAGE"
    run -0 --separate-stderr tcgprof diff early "$PC"
    [[ $stderr == *"only one has names for its guest's code"* ]]
    run -0 --separate-stderr tcgprof diff --guest-symbols "$IMAGE" early "$PC"
    [[ -z $stderr && $output == *'No difference'* ]]
}

@test "guest stacks need their names during the run, and say so" {
    record_pc qemu-system-x86_64 late -g
    run -0 --separate-stderr tcgprof calls jit:kernel --guest-symbols "$IMAGE" late
    [[ $stderr == *--guest-image*'has no stacks'* ]]
    record_pc qemu-system-x86_64 early -g -t --guest-image="$IMAGE"
    run -0 --separate-stderr tcgprof calls jit:kernel --guest-symbols "$IMAGE" early
    [ -z "$stderr" ]
}

@test "every report takes the names, and causes and source lines get them too" {
    symbols=(--guest-symbols "$IMAGE")
    [ "$(rows .calls top --by guest-line --keep "levels.S:$(grep -n 'mov     $1000' "$SRC/tests/programs/levels.S" |
        awk -F : '{ print $1 + 1 }')" "${symbols[@]}" "$PC")" = 1000 ]
    tcgprof calls helper_outb "${symbols[@]}" "$PC" | grep jit:user
    tcgprof annotate jit:kernel "${symbols[@]}" "$PC" | grep iret
    tcgprof export "${symbols[@]}" "$PC" | grep ';jit:user;helper_outb '
    alike "$(tcgprof stat --format=csv "$PC")" "$(tcgprof stat --format=csv "${symbols[@]}" "$PC")"
    id=$(sed -n 's/^c\?fn=(\([0-9]*\)) jit:0xf0000$/\1/p' "$PC")
    label=$(($(grep -c '^# tcgprof: label ' "$PC" || true) + 1))
    sed "/^totals:/i # tcgprof: causes syscall yes\n# tcgprof: label $label syscall made-up\n# tcgprof: cause $label\n#= $id 1 1" \
        <(grep -v '^# tcgprof: causes syscall' "$PC") >caused
    [ "$(rows .function top --by syscall "${symbols[@]}" caused)" = jit:_start ]
}

@test "a kernel function that first ran at its physical address has its name, and namesakes differ" {
    printf '%s\n' '0000000000000000 A fixed_percpu_data' 'ffffffff81000000 T _text' \
        'ffffffff81000000 t early' 'ffffffff81000100 t early' 'ffffffff81000200 T _etext' \
        $'ffffffffc0000000 t early\t[module]' >kallsyms
    [ "$(named --guest-symbols kallsyms --guest-symbols "$IMAGE" "$PC")" = \
        'jit:_start 6 jit:early (static 1) 4 jit:kernel 2015 jit:user 604' ]
    record_pc qemu-system-x86_64 early -t --guest-image=kallsyms
    [ "$(named early)" = 'jit:early (static 1) 4' ]
}

@test "a file that cannot name anything says why, and what to do" {
    sed 's/^[0-9a-f]*/00000000/' <(nm "$IMAGE") >hidden
    echo 'ffffffffffffffff B The real System.map is in the linux-image-<version>-dbg package' >placeholder
    while read -r file cure; do
        refused "$cure" top --guest-symbols "$file" "$PC"
        run -1 under tcgprof --guest-image="$file" /bin/true
        [[ $output == *kallsyms* ]]
    done <<END
$(part linux)/vmlinuz is a bzImage, which has no symbols: give its vmlinux
hidden as root
placeholder lists no function
END
    refused 'No such file' top --guest-symbols missing "$PC"
    strip -o stripped "$IMAGE"
    refused 'has no symbols' top --guest-symbols stripped "$PC"
    run -0 --separate-stderr tcgprof top --guest-symbols "$IMAGE@0x70000000" "$PC"
    [[ $stderr == *'no symbol for any'*nokaslr* ]]
}

@test "opcodes are those that were translated: in 16-bit mode, patched, and in no file" {
    record_pc qemu-system-x86_64 old -t --dump-instr=yes -t --guest-image="$IMAGE"
    for profile in "$PC" old; do
        run -0 --separate-stderr rows 'select(.executions) | .opcode, .executions' top --by opcode -n 0 "$profile"
        [[ $stderr != *address* ]]
        [ "$(LC_ALL=C sort <<<"$output" | xargs)" = "call 2 dec 1300 hlt 1 iret 1 jne 1300 lgdtl 1 ljmp 1 ljmpl 1 \
mov 9 movb 1 movl 1 neg 1 not 1 or 1 out 1 push 5 ret 2 xor 1" ]
    done
    same "$(rows 'select(.kind == "instruction" and .count > 0) | .text' annotate jit:0x1000000 old)" <<'END'
not %eax
neg %eax
ret
END
    tcgprof annotate --asm jit:_start old | grep -F 'xor $0x1234,%ax'
}

@test "x86: kernel and user code have the Gi counted by hand" {
    [ "$(privileges "$PC")" = 'kernel 2026 user 604' ]
    refused 'system mode' top --by privilege "$BY_HAND"
}

@test "a dump from before counting began is only empty" {
    record_pc qemu-system-x86_64 off -t --instr-atstart=no
    [[ $(tcgprof top --by privilege off 2>&1) == *'never switched on'* ]]
    sed 's/^# tcgprof: ended .*/# tcgprof: ended dump/' off >dump
    run -0 --separate-stderr tcgprof top --by privilege dump
    [[ $stderr != *'never switched on'* ]]
}

@test "aarch64: the same, and its opcodes need no image" {
    tcgprof record -q -o p -t --dump-instr=yes -- "$(part qemu-11.1-debug)/qemu-system-aarch64" -M virt \
        -cpu cortex-a57 -nodefaults -display none -kernel "$(guest aarch64 levels -nostdlib -Wl,-Ttext=0x40200000,-N,--build-id=none,--no-warn-rwx-segments)"
    [ "$(privileges p)" = 'kernel 2011 user 602' ]
    [ "$(rows .executions top --by opcode --keep subs p)" = 1300 ]
}
