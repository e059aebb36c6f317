#!/usr/bin/env bats
# QEMU 11.1 with debug info, on an Arm host.

load ../profile
load ../cli/reports

setup_file() {
    local passes
    cd "$BATS_FILE_TMPDIR" || return
    for passes in 1000 2000; do
        profile --dump-ops=yes --keep-host-code=yes --causes=yes --read-inline-info=yes \
            "$(part qemu-11.1-debug)/qemu-x86_64" -d op_opt -D ops.log \
            "$(guest x86_64 ops-by-hand -nostdlib -DPASSES=$passes)"
        mv profile $passes
    done
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

# one_pass KEY COLUMN: prints what one more pass of the loop adds to each row that it changes.
one_pass() {
    join <(rows ".$1, .$2" top --by "$1" -n 0 1000 | sort) <(rows ".$1, .$2" top --by "$1" -n 0 2000 | sort) |
        awk 'NF == 3 && $2 != $3 { print $1, ($3 - $2) / 1000 }' | xargs
}

# The entry check is a load and a tbnz, and the exit one b. The guest's work is its load, add, store
# and subtraction, and a cbnz. No store takes a constant, so those for can_do_io, cc_op and cc_src
# are moves.
@test "with debug info, a loop has the roles and fields of a count by hand" {
    equal "$(one_pass role Ir)" 'address 1 load-state 3 move 3 store-state 8 tb-entry 2 tb-exit 1 work 5'
    equal "$(one_pass state stores)" 'cc_dst 1 cc_op 1 cc_src 1 neg.can_do_io 2 rax 1 rbx 1 rcx 1'
    equal "$(one_pass state loads)" 'neg.icount_decr 1 rbx 1 rcx 1 rsi 1'
    lacks '^# tcgprof: warning' 1000
}

@test "with debug info, the ops are those of -d op_opt" {
    alike "$(awk -f "$AWK_LIBRARY/ops.awk" ops.log | LC_ALL=C sort)" \
        "$(awk -f "$AWK_LIBRARY/ops.awk" 2000 | LC_ALL=C sort)"
}

@test "with debug info, a function is split by inlined file, and exits have their causes" {
    (($(lookup file:function tcg-target.c.inc:tcg_gen_code Ir 1000) > 0))
    equal "$(rows '.syscall, .calls' top --by syscall 1000)" 'exit 1'
    [[ $(rows .exit top --by exit 1000) == *'jump not chained yet'* ]]
}
