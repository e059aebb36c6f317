#!/usr/bin/env bats
# QEMU's landmarks are found in other builds, and one that does not do its job gives a warning.

load ../profile

@test "the translator is found from its .cold part, with and without symbols" {
    program=$(native landmarks)
    objdump -d "$program" | sed -n '/<translate.cold>:/,/^$/p' | grep -q 'call.*<complain>'
    strip -o stripped "$program"
    profile "$program" 3 1
    cost=$(inclusive translate Ir)
    equal "$(phase translate Ir) $(record warning)" "$cost "
    ((cost > 3 * 2000))
    profile ./stripped 3 1
    equal "$(phase translate Ir) $(inclusive tb_gen_code calls)" "$cost 3"
}

@test "a program that looks like QEMU but has no known translator gets a warning" {
    profile "$(native landmarks -DNO_MESSAGE)" 3 1
    [[ $(record warning) == "the program looks like QEMU, but its tb_gen_code was not found"* ]]
    lacks '^# tcgprof: (qemu|phase [a-z])' profile
}

@test "generated code that the translator did not make gets a warning" {
    profile "$(native landmarks)" 0 1
    [[ $(record warning) == "tcgprof took the wrong function for tb_gen_code"* ]]
    lacks '^# tcgprof: (qemu|phase [a-z])' profile
}

@test "a translator that runs generated code, as it would if it were inlined, gets a warning" {
    profile "$(native landmarks -DINLINED)" 3 1
    [[ $(record warning) == "tcgprof took the wrong function for tb_gen_code"* ]]
    lacks '^# tcgprof: (qemu|phase [a-z])' profile
}

@test "translations that never run, as with TCI, get a warning" {
    profile "$(native landmarks)" 3 0
    [[ $(record warning) == "QEMU made TBs but ran no generated code"*--enable-tcg-interpreter. ]]
}

@test "a cpu_loop that returns gets a warning" {
    profile "$(native landmarks)" 3 1 return
    [[ $(record warning) == "cpu_loop or cpu_exec was not found"* ]]
}

@test "a landmark gets a warning once an inlined copy of it has run" {
    profile --causes=yes --read-inline-info=yes "$(native landmarks -DPARTLY_INLINED)" 3 1
    grep -q '^# tcgprof: label [0-9]* invalidation ' profile
    lacks '^# tcgprof: warning' profile
    profile --causes=yes --read-inline-info=yes "$(native landmarks -DPARTLY_INLINED)" 3 2
    [[ $(record warning) == *"inlined do_tb_phys_invalidate into execute, so the rows by invalidation"* ]]
}

@test "no stock QEMU gets a warning" {
    for qemu in qemu-riscv64 "$(part qemu-10.0)/qemu-aarch64" "$(part qemu-11.1)/qemu-x86_64"; do
        profile "$qemu" "$(guest "${qemu##*qemu-}" counted "${BARE[@]}")"
        lacks '^# tcgprof: warning' profile
        (($(phase syscall Ir) > 0))
    done
}
