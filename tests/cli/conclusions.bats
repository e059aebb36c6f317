#!/usr/bin/env bats
# The conclusion of `diff`, for causes that were planted in QEMU and in the guest.

bats_require_minimum_version 1.5.0
load ../common
load reports

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export DEBUG SORT
    DEBUG=$(part qemu-11.1-debug) SORT=$(guest x86_64 sort)
    tcgprof record -dq -o sort -- "$DEBUG/qemu-x86_64" "$SORT" 5 >/dev/null
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# concludes PATTERN DIFF_ARGUMENT...
concludes() {
    local text
    text=$(tcgprof diff --format json "${@:2}" 2>/dev/null | jq -r .explanation)
    echo "$text"
    # shellcheck disable=SC2053 # it is a pattern
    [[ $text == $1 ]]
}

# in_guest QEMU WHAT FEW MANY: records the profiles old and new.
in_guest() {
    tcgprof record -q -o old -- "$1/qemu-x86_64" "$(guest x86_64 planted)" "$2" "$3"
    tcgprof record -q -o new -- "$1/qemu-x86_64" "$(guest x86_64 planted)" "$2" "$4"
}

# in_kernel PROFILE [FUNCTION]
in_kernel() {
    local kernel
    kernel=$(guest x86_64 causes/planted-pc -m32 -nostdlib -Wl,-Ttext=0x100000,--build-id=none ${2:+"-DPLANT=$2"})
    run -1 tcgprof record -dq -o "$1" -t --guest-image="$kernel" -- "$DEBUG/qemu-system-x86_64" -nodefaults \
        -display none -device isa-debug-exit,iobase=0xf4 -kernel "$kernel"
}

OTHER_WORK='The guest did other work, on the same QEMU: '
SAME_WORK='The guest ran the same number of instructions, and QEMU ran them at another cost: '

@test "in the guest: a needless flush of the TLB, and its cure" {
    in_kernel old
    in_kernel new reload_cr3
    concludes "$OTHER_WORK*The cause is flushes of the soft TLB *from jit:reload_cr3: *flushes*2,0*" old new
    concludes "$OTHER_WORK*flushes of the soft TLB *from jit:reload_cr3*The largest fall*" new old
}

@test "in the guest: a flood of one system call, on a stripped QEMU" {
    in_guest "$(part qemu-11.1)" syscalls 10 100000
    concludes "$OTHER_WORK*cause is system calls (getppid), from jit:ask_for_parent: more calls, 10 -> 100,000,*" old new
}

@test "in the guest: atomics that stop every thread" {
    in_guest "$DEBUG" atomics 10 20000
    concludes "$OTHER_WORK*cause is stopping every other thread *from jit:add_misaligned: more stops, 10 -> 20,000*" old new
}

@test "in the guest: code that rewrites itself" {
    in_guest "$DEBUG" rewrites 10 2000
    concludes "$OTHER_WORK*cause is translated code that is thrown away (store to a page with code), from jit:rewrite_code*" old new
}

@test "in the guest: a quadratic loop" {
    in_guest "$DEBUG" pairs 10 2000
    concludes "$OTHER_WORK*The guest function jit:compare_all_pairs has +*: more instructions*" old new
}

@test "more of the same work is at much the same cost only if an instruction's cost hardly moved" {
    local steps
    for steps in 2000 2100 8000; do
        tcgprof record -q -o $steps -- "$(part qemu-11.1)/qemu-x86_64" "$(guest x86_64 nbody)" $steps >/dev/null
    done
    concludes "$OTHER_WORK*, at much the same cost: 2*" 2000 2100
    # Start-up is spread over four times the work, which takes 8% off each instruction.
    concludes "$OTHER_WORK*, at 2[0-9].[0-9] -> *" 2000 8000
}

@test "in QEMU: a slower helper" {
    tcgprof record -dq -o old -- "$(part qemu-debug)" "$(guest x86_64 pictures/halves)" 50000 0 >/dev/null
    tcgprof record -dq -o new -- "$(part qemu-slow)" "$(guest x86_64 pictures/halves)" 50000 0 >/dev/null
    concludes "$SAME_WORK*jit:first_half has +200,0*helper_mulsd: costlier calls*ops_sse.h:528." old new
}

@test "in QEMU: a needless store in each TB, and a fold that is missed" {
    local patched
    patched=$(part qemu-patched)
    tcgprof record -dq -t --dump-ops=yes -o old -- "$DEBUG/qemu-x86_64" "$SORT" 50 >/dev/null
    concludes "$SAME_WORK*The cause is the code that TCG generates: the op st_i64*neg.plugin_mem_value_low*" \
        -t --dump-ops=yes old -- "$patched/store/qemu-x86_64" "$SORT" 50
    concludes "$SAME_WORK*The cause is the code that TCG generates: the op extract_i64*" \
        -t --dump-ops=yes old -- "$patched/unfolded/qemu-x86_64" "$SORT" 50
}

@test "in QEMU: a jump cache that forgets" {
    concludes "$SAME_WORK*The cause is leaving generated code to find the next TB (*jump cache*" \
        "$BATS_FILE_TMPDIR/sort" -- "$(part qemu-planted)/forgetful/qemu-x86_64" "$SORT" 5
}

@test "in QEMU: a slower optimiser, whose other lines have only moved" {
    local line
    tcgprof record -dq -o new -- "$(part qemu-planted)/thorough/qemu-x86_64" "$SORT" 5 >/dev/null
    line=$(grep -n 'nop; nop' "$(part qemu-planted)/thorough/optimize.c" | cut -d : -f 1)
    concludes "$SAME_WORK*in tcg_optimize: costlier calls*optimize.c:$line." "$BATS_FILE_TMPDIR/sort" new
    # Only the two new lines that have code changed by more than a twentieth of that.
    tcgprof diff --by line -n 0 --format json "$BATS_FILE_TMPDIR/sort" new | jq -e --arg line "$line" '
        .rows | map(select(.section == "line")) | .[0].change as $most | map(select(.change | fabs > $most / 20)) |
        length == 2 and (.[0].where | endswith("optimize.c:" + $line)) and all(.cost_1 == 0)'
}

@test "--brief has the total, the functions and the conclusion, in twelve lines of 72 columns" {
    in_guest "$DEBUG" rewrites 10 2000
    run -0 --separate-stderr tcgprof diff --brief old new
    ((${#lines[@]} <= 12 && $(wc -L <<<"$output") <= 72))
    [[ ${lines[0]} == 'Host instructions: '*' -> '*'%)' && $(xargs <<<"$output") == *'from jit:rewrite_code'* ]]
    refused 'leave out --format' diff --brief --format csv old new
}

@test "a static build's entry point is matched with _start, and a series shows what it cannot match" {
    local release
    for release in 10.0 11.1; do
        tcgprof record -dq -o $release -- "$(part qemu-$release)/qemu-x86_64" "$SORT" 5 >/dev/null
    done
    tcgprof diff --matches --format json 11.1 "$BATS_FILE_TMPDIR/sort" |
        jq -e '.rows | any(.name == "_start" and .cost_1 > 0 and .cost_2 > 0)'

    tcgprof diff -n 0 --format json 10.0 11.1 "$BATS_FILE_TMPDIR/sort" >series
    jq -e '.profiles[2].total as $total | .rows | map(select(.section == "function")) |
        any(.cost_1 == null and .cost_3 > 0) and
        (map(select(.name == "(no symbol, in the program)"))[0].cost_3 < $total / 100)' series
    run -0 tcgprof diff 10.0 11.1 "$BATS_FILE_TMPDIR/sort"
    [[ $output == *' spread '*'? is a function that could not be matched'* ]]
}

@test "reports leave out causes that cannot occur, and the folder of QEMU's source" {
    run -0 tcgprof stat "$BATS_FILE_TMPDIR/sort"
    [[ $output == *$'\nsyscall '* && $output != *tlb-fill* && $output != *'user mode has no'* ]]
    tcgprof top --by function "$BATS_FILE_TMPDIR/sort" | grep -E 'tcg_gen_code +tcg/tcg.c$'
    [[ $(rows .file top --by function --keep tcg_gen_code "$BATS_FILE_TMPDIR/sort") == /* ]]
}

@test "diff warns if the limits on resources differ" {
    (ulimit -S -s 4096 && tcgprof record -dq -o new -- "$DEBUG/qemu-x86_64" "$SORT" 5 >/dev/null)
    run -0 tcgprof diff "$BATS_FILE_TMPDIR/sort" new
    [[ $output == *"the limits on resources (ulimit) differ: "*"against 'stack 4194304'"* ]]
}

@test "another writer's summary may exceed its rows" {
    printf '%s\n' 'version: 1' 'creator: other' 'events: Time' fn=f '1 5' 'summary: 9' >other
    run -0 --separate-stderr tcgprof top other
    [[ -z $stderr && $output != *sampled* ]]
}
