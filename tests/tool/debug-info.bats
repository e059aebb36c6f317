#!/usr/bin/env bats
# Source lines and inlined functions of host code, from each compiler and each kind of DWARF.

load ../profile

# build COMPILER [FLAG...]: makes ./units.
build() {
    "$1" -O1 -g -fno-unroll-loops "${@:2}" -o units "$SRC"/tests/programs/units/*.c
}

# inlined NAME: prints the Ir of the inlined functions of that name.
inlined() {
    record inline | awk -v name="$1" '$NF == name { sum += $2 } END { print sum + 0 }'
}

# Each instruction of caller() that ran must have the line that addr2line gives it.
lines_match() {
    awk '/^c?fn=.* caller$/ { id = substr($1, index($1, "(")) }
        /^fn=/ { inside = substr($1, 4) == id }
        inside && /^0x/ { print $1, $2 }' profile >ours
    (($(wc -l <ours) > 10))
    cut -d ' ' -f 1 ours | addr2line -e units | sed -E 's/.*:([0-9]+).*/\1/; s/.*\?$/0/' |
        diff - <(cut -d ' ' -f 2 ours)
}

@test "lines and inlined functions are right for gcc and clang, LTO, old and compressed DWARF" {
    while read -ra compiler; do
        echo "${compiler[*]}"
        build "${compiler[@]}"
        profile --read-inline-info=yes --dump-instr=yes ./units
        lines_match
        within 0.1 "$(inlined big)" $((3 * $(inlined small)))
        within 0.1 "$(lookup file:function stages.h:caller Ir)" $((4 * $(inlined small)))
        lacks 'UnknownInlinedFun|^# tcgprof: warning' profile
    done <<'END'
gcc -flto
gcc -gdwarf-3 -gz=zlib-gnu
gcc -gz=zlib
clang
clang -gdwarf64
clang -gdwarf-4 -ffunction-sections -Wl,--gc-sections
END
}

@test "split DWARF keeps its lines, and says how to get its inlined functions" {
    build gcc -gsplit-dwarf
    profile --read-inline-info=yes --dump-instr=yes ./units
    within 0.1 "$(lookup file:function stages.h:caller Ir)" "$(self caller Ir)"
    [[ $(record warning) == *"/units keeps its inlined functions in .dwo files"*-gsplit-dwarf* ]]
    profile ./units
    lacks '^# tcgprof: warning' profile
}

@test "a separate debug file gives the lines" {
    build clang
    objcopy --only-keep-debug units units.debug
    objcopy --strip-all --add-gnu-debuglink=units.debug units
    profile --read-inline-info=yes ./units
    within 0.1 "$(inlined big)" $((3 * $(inlined small)))
}

@test "zstd is read if Valgrind has it, and otherwise costs only the lines, with the cure" {
    build gcc
    objcopy --compress-debug-sections=zstd units
    BUILD=$(build_327) profile --read-inline-info=yes ./units
    cost=$(self caller Ir)
    within 0.1 "$(inlined big)" $((3 * $(inlined small)))

    profile ./units
    equal "$(self caller Ir)" "$cost"
    [[ $(lookup file:function stages.h:caller Ir) != 0 ||
        $(record warning) == *"Run objcopy --decompress-debug-sections on it." ]]
}

@test "damaged debug info costs only its lines" {
    build clang -static
    profile ./units
    cost=$(self caller Ir)
    mv units whole
    RANDOM=$SEED
    for section in info abbrev line str_offsets addr line_str; do
        objcopy --dump-section ".debug_$section=bytes" whole
        for _ in {1..8}; do
            printf '%b' "\\x$(printf %x $((RANDOM % 256)))" |
                dd of=bytes bs=1 seek=$((RANDOM % $(stat -c %s bytes))) conv=notrunc status=none
        done
        objcopy --update-section ".debug_$section=bytes" whole units
        profile --read-inline-info=yes ./units
        equal "$(self caller Ir)" "$cost"
    done
    head -c 100 /dev/zero | tr '\0' x >bytes
    objcopy --update-section .debug_line=bytes whole units
    profile ./units
    equal "$(self caller Ir)" "$cost"
    [[ $(record warning) == "the debug info of "*"/units is damaged"*"Build it again"* ]]
}
