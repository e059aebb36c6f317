#!/usr/bin/env bats
# The names that generated code gets.

load ../profile

# The guest "counted" runs the same instructions every time, so its variants can be compared.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    GUEST=$(guest x86_64 counted "${BARE[@]}")
    export GUEST NAMED=$PWD/profile
    profile qemu-x86_64 -d in_asm -D translations "$GUEST"
}

# address_of FUNCTION
address_of() {
    nm "$GUEST" | awk -v name="$1" '$3 == name { sub(/^0*/, "0x", $1); print $1 }'
}

# named_share: prints the percentage of [jit]'s Ir that has a guest function's name.
named_share() {
    view function Ir | awk -F '\t' '/^jit:/ { all += $2 } /^jit:[^(]/ && !/\+0x/ { named += $2 }
        END { print int(100 * named / all) }'
}

@test "a guest function's file is the guest's, and its TBs are those that QEMU logs" {
    equal "$(lookup file:function counted:jit:fibonacci Gi "$NAMED")" "$(self jit:fibonacci Gi "$NAMED")"
    sed -n 's/^IN: \(..*\)/jit:\1/p' "$BATS_FILE_TMPDIR/translations" | LC_ALL=C sort | uniq -c |
        awk '{ print $2 "\t" $1 }' >expected
    (($(wc -l <expected) > 10))
    view translated calls "$NAMED" | grep -Fwf <(cut -f 1 expected) | diff expected -
    equal "$(record flushes "$NAMED")" 0
}

@test "a stripped guest has one stand-in per function" {
    strip -o stripped "$GUEST"
    profile qemu-x86_64 ./stripped
    for function in main fibonacci collatz_steps store_to_guarded; do
        equal "$(self "jit:stripped+$(address_of $function)" Gi)" "$(self jit:$function Gi "$NAMED")"
    done
    lacks '^# tcgprof: warning' profile
}

@test "a separate debug file is found by its link" {
    objcopy --only-keep-debug "$GUEST" symbols.debug
    objcopy --strip-all --add-gnu-debuglink=symbols.debug "$GUEST" stripped
    profile qemu-x86_64 ./stripped
    alike "$(view function Gi "$NAMED")" "$(view function Gi)"
}

@test "a separate debug file is found by build id" {
    id=$(readelf -n "$GUEST" | awk '/Build ID/ { print $3 }')
    mkdir -p "debug/.build-id/${id:0:2}"
    objcopy --only-keep-debug "$GUEST" "debug/.build-id/${id:0:2}/${id:2}.debug"
    strip -o stripped "$GUEST"
    profile --guest-debug-dir=debug qemu-x86_64 ./stripped
    alike "$(view function Gi "$NAMED")" "$(view function Gi)"
}

# damage OFFSET: puts a huge number into a copy of the guest, and expects one warning.
damage() {
    cp "$GUEST" damaged
    printf '\xf0\xff\xff\xff\xff\xff\xff\x7f' | dd of=damaged bs=1 seek="$1" conv=notrunc status=none
    unchanged qemu-x86_64 ./damaged
    equal "$(total Gi)" "$(total Gi "$NAMED")"
    equal "$(record warning | grep -c damaged)" 1
    equal "$(grep -ci 'warning.*damaged' log)" 1
}

@test "a guest with a damaged section table or symbol table gives one warning, and exact totals" {
    damage 40
    table=$(readelf -h "$GUEST" | awk '/Start of section headers/ { print $5 }')
    index=$(readelf -SW "$GUEST" | sed -n 's/^ *\[ *\([0-9]*\)\] \.symtab .*/\1/p')
    damage $((table + 64 * index + 32))
}

@test "an unknown TB layout gives one warning, and exact totals" {
    unchanged "$(native fake-qemu -DDISGUISED)"
    equal "$(record qemu)" user
    equal "$(record warning | wc -l)" 1
    equal "$(grep -ci warning log)" 1
    equal "$(lookup object '[jit]' Ir)" 1160
    (($(self 'jit:(unattributed)' Ir) >= 1020))
}

@test "--jit-detail=block has a row per TB, which add up to the functions" {
    profile --jit-detail=block qemu-x86_64 "$GUEST"
    view function Gi | awk -F '[@\t]' '{ sum[$1] += $NF } END { for (f in sum) print f "\t" sum[f] }' |
        LC_ALL=C sort | diff <(view function Gi "$NAMED") -
    (($(self "jit:fibonacci@$(address_of fibonacci)" Gi) > 0))
    (($(view function Gi | grep -c '^jit:fibonacci@') > 2))
}

@test "--jit-detail=buffer has one row" {
    profile --jit-detail=buffer qemu-x86_64 "$GUEST"
    equal "$(view function Gi)" "jit:(buffer)"$'\t'"$(total Gi "$NAMED")"
    equal "$(self 'jit:(buffer)' Ir)" "$(lookup object '[jit]' Ir "$NAMED")"
}

@test "a dynamically linked C++ guest has demangled names, in the program and its libraries" {
    program=$(guest aarch64 exceptions -pie -fPIE)
    unchanged qemu-aarch64 -L "$(sysroot aarch64)" "$program"
    # The destructor has no branch, and runs 120 times.
    size=$(nm -SC "$program" | awk '/Guard::~Guard/ { print $2; exit }')
    equal "$(lookup file:function 'exceptions:jit:shapes::Guard::~Guard()' Gi)" $((120 * 0x$size / 4))
    view file:function Gi >rows
    grep -q '^exceptions:jit:void shapes::thrower<int>(int)' rows
    grep -q '^libstdc++[^:]*:jit:__cxa_throw' rows
}

@test "a 32-bit position-independent guest has its names" {
    program=$(guest arm counted -pie -fPIE)
    unchanged qemu-arm -L "$(sysroot arm)" "$program"
    plain_trace qemu-arm -L "$(sysroot arm)" "$program"
    # The program was moved, so the functions are named by QEMU's reading of its symbols.
    for function in fibonacci collatz_steps jump_table; do
        equal "$(self jit:$function Gi)" "$(grep "\] $function$" -c trace)"
        (($(self jit:$function Gi) > 100))
    done
}

@test "a library loaded where another was gets its own rows" {
    # QEMU does not reuse an address unless it is asked for.
    library=(plugin -shared -fPIC "-Wl,-Ttext-segment=0x300000000")
    unchanged qemu-x86_64 "$(native plugins -pie -fPIE)" \
        "$(native "${library[@]}" -DNAME=apple)" apple 1000 \
        "$(native "${library[@]}" -DNAME=melon)" melon 30 \
        "$(native "${library[@]}" -DNAME=lemon)" lemon 20
    equal "$(xargs <stdout)" "same address same address"
    pass=$((($(self jit:melon Gi) - $(self jit:lemon Gi)) / 10))
    ((pass >= 4))
    equal "$(self jit:apple Gi)" $(($(self jit:melon Gi) + 970 * pass))
}

@test "99% of the generated code that the benchmark's guests run has a function's name" {
    for run in 'x86_64 sort 20' 'aarch64 search 40' 'x86_64 paths 40' 'aarch64 matmul-int 40'; do
        read -r target name size <<<"$run"
        profile "qemu-$target" "$(guest "$target" "$name")" "$size"
        echo "$run: $(named_share)%"
        (($(named_share) >= 99))
    done
}

@test "gzip, which has no symbols, has rows per function, and its libc has names" {
    unchanged qemu-x86_64 "$(command -v gzip)" -c "$SRC/COPYING"
    view file:function Gi | sort -t $'\t' -k 2,2nr >rows
    [[ $(head -n 1 rows) == gzip:jit:gzip+0x* ]]
    (($(grep -c '^gzip:' rows) > 20))
    # This one is static, so only libc's separate debug file has it.
    grep -q '^ld-linux[^:]*:jit:do_lookup_x' rows
    grep -q '^libc.so.6:jit:' rows
}

@test "perl has rows per library and function" {
    # shellcheck disable=SC2016 # Perl's
    unchanged qemu-x86_64 /usr/bin/perl -e '$x += sqrt for 1 .. 5000; print $x'
    view file:function Gi >rows
    (($(grep -P '^(lib)?perl[^:]*:jit:Perl_pp_add\t' rows | cut -f 2) > 10 * 5000))
    grep -q '^libc.so.6:jit:_int_malloc' rows
}

@test "static guest functions of one name have a row each, by their files" {
    gcc -O1 -static -o units "$SRC"/tests/programs/units/*.c
    profile qemu-x86_64 ./units
    within 1 "$(self 'jit:count (second.c)' Gi)" $((4 * $(self 'jit:count (first.c)' Gi)))
    equal "$(self jit:count Gi)" 0
    (($(self jit:caller Gi) > 0))
}

@test "they still answer to their plain name, which is all that an earlier profile has" {
    gcc -O1 -static -o units "$SRC"/tests/programs/units/*.c
    profile --toggle-collect=jit:count qemu-x86_64 ./units
    both=$(($(self 'jit:count (first.c)' Gi) + $(self 'jit:count (second.c)' Gi)))
    ((both > 0))
    equal "$(view total Gi | cut -f 2)" $both
    equal "$("$TCGPROF" top --by guest --keep jit:count --format=json profile | jq '[.rows[].guest_instructions] | add')" $both
    for name in jit:count count; do
        "$TCGPROF" calls --event Gi $name profile | grep -F "$(sed -E 's/([0-9]{3})$/,\1/' <<<$both) Gi inclusive"
    done
    sed -E 's/jit:count \((first|second).c\)/jit:count/' profile >earlier
    cp profile later
    sed -i -E 's/jit:count \(second.c\)/jit:other (b.c)/' later
    [[ $("$TCGPROF" diff --by guest profile later) == *'jit:count (second.c)'* ]]
    equal "$("$TCGPROF" diff --by guest --format=json earlier profile | jq '[.rows[] | select(.change != 0)] | length')" 0
}

@test "static guest functions of one name and file name are numbered" {
    mkdir a b
    cp "$SRC"/tests/programs/units/first.c a/unit.c
    cp "$SRC"/tests/programs/units/second.c b/unit.c
    gcc -O1 -static -I"$SRC/tests/programs/units" -o units a/unit.c b/unit.c
    profile qemu-x86_64 ./units
    within 1 "$(self 'jit:count (unit.c 2)' Gi)" $((4 * $(self 'jit:count (unit.c 1)' Gi)))
}

@test "translated-code has the TBs, guest instructions and host bytes of QEMU's own log" {
    profile qemu-x86_64 -d op,out_asm -D made "$(guest x86_64 opcodes/loop -nostdlib)"
    equal "$(record translated-code)" "$(awk -F '[]=]' '/^ ---- / { insns++ }
        /^OUT: / { tbs++; bytes += $2 } END { print tbs, insns, bytes }' made)"
}

@test "a guest's rep has Gi for each pass on QEMU 7.2, and from 10.0 for each 65,536" {
    # shellcheck disable=SC2016 # these are the assembler's dollars
    printf '%s\n' '.globl _start; _start: mov $buffer, %edi; mov $200000, %ecx' \
        'clear: rep stosb' 'leave: mov $60, %eax; xor %edi, %edi; syscall' \
        '.bss; buffer: .skip 200000' | gcc -nostdlib -static -o rep -x assembler -
    for qemu in qemu-x86_64 "$(part qemu-10.0)/qemu-x86_64" "$(part qemu-11.1)/qemu-x86_64"; do
        profile "$qemu" ./rep
        self jit:clear Gi
    done | xargs >counts
    equal "$(<counts)" '200001 4 4'
}
