#!/usr/bin/env bats
# --dump-ops=yes: TCG's ops, the role of each host instruction, and the fields of the CPU's state.

load ../profile

OPS=(--dump-ops=yes --keep-host-code=yes)
MACHINE=(-nodefaults -display none -m 16 -no-reboot -device "isa-debug-exit,iobase=0xf4,iosize=1")

# debug TARGET: prints the path of QEMU 11.1 with debug info.
debug() {
    echo "$(part qemu-11.1-debug)/qemu-$1"
}

# columns NAME...: prints those columns of the CSV on the standard input, which quotes no field.
columns() {
    tr -d '\r' | awk -F , -v names="$*" '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; count = split(names, wanted, " "); next }
        { for (i = 1; i <= count; i++) printf "%s%s", $at[wanted[i]], i < count ? " " : "\n" }'
}

# rows KEY COLUMN...: prints the rows of `top --by KEY`, by name.
rows() {
    "$TCGPROF" top --by "$1" -n 0 --format=csv profile | columns "$@" | LC_ALL=C sort
}

# adds_up FILE...: what has a role, and the prologue, must be all of generated code.
adds_up() {
    local with_role
    with_role=$(awk '$3 == "code" && $4 != "-" { sum += $7 } END { printf "%.0f", sum }' "$@")
    lacks '^# tcgprof: (warning|code-call \(unknown)' "$@"
    equal $((with_role + $(self 'jit:(prologue)' Ir "$@"))) "$(phase jit Ir "$@")"
    equal "$(awk '$3 == "code-call" { sum += $7 } END { printf "%.0f", sum }' "$@")" \
        "$("$TCGPROF" top --by helper --format=json "$@" | jq .kept)"
}

# ops_match_log QEMU ARGUMENT...
# The log is of another run under the tool, since TCG's choices depend on the CPU that it is shown.
ops_match_log() {
    run profile "$1" -d op_opt -D ops.log "${@:2}"
    awk -f "$AWK_LIBRARY/ops.awk" ops.log | LC_ALL=C sort >logged
    run profile "${OPS[@]}" "$1" -d strace -D ops.log "${@:2}"
    awk -f "$AWK_LIBRARY/ops.awk" profile | LC_ALL=C sort >recorded
    [[ -s logged ]]
    diff logged recorded | head -n 6
    cmp logged recorded
    adds_up profile
}

# one_pass QEMU TARGET: writes the files role and state, with what one pass of ops-by-hand.S adds.
one_pass() {
    local passes key
    for passes in 1000 2000; do
        profile --dump-ops=yes "$1" "$(guest "$2" ops-by-hand -nostdlib -DPASSES=$passes)"
        rows state loads stores >state.$passes
        if [[ $(record ops) == yes* ]]; then
            rows role Ir >role.$passes
            rows op calls >op.$passes
        fi
    done
    for key in role state op; do
        [[ ! -f $key.1000 ]] || awk '
            NR == FNR { old[$1, 2] = $2; old[$1, 3] = $3; next }
            $2 != old[$1, 2] || $3 != old[$1, 3] {
                printf "%s%s %s", space, $1, ($2 - old[$1, 2]) / 1000
                printf NF == 3 ? "/%s" : "", ($3 - old[$1, 3]) / 1000
                space = ", "
            }' $key.1000 $key.2000 >$key
    done
}

firmware() {
    objcopy -O binary -j .text \
        "$(guest x86_64 firmware -m32 -nostdlib -DCPUS="$1" -Wl,-Ttext=0xf0000,--build-id=none)" rom
}

@test "the ops of every TB are those of -d op_opt, on QEMU 11.1" {
    for target in x86_64 aarch64 riscv64; do
        ops_match_log "$(debug $target)" "$(guest $target matmul-fp)" 1
        (($(wc -l <recorded) > 500))
    done
}

@test "and on QEMU 7.2" {
    ops_match_log "$(part qemu-debug)" "$(guest x86_64 matmul-fp)" 1
}

@test "and in system mode" {
    firmware 1
    ops_match_log "$(debug system-x86_64)" "${MACHINE[@]}" -bios rom -icount shift=0,sleep=off
    equal "$status" 67
    grep -q '^# tcgprof: code-call qemu_st_i64 ' profile
}

# In each of these the entry check is a load, a test and a branch. The guest's work is its load, add,
# store and subtraction, and a test and a branch. The exit is a jump, after a nop that aligns it.
# QEMU 11.1 also clears can_do_io, and sets it again before the last instruction.
@test "an x86_64 loop has the roles, fields and ops of a count by hand" {
    one_pass "$(part qemu-debug)" x86_64
    equal "$(<role)" 'address 1, load-state 3, store-state 6, tb-entry 3, tb-exit 2, work 6'
    equal "$(<state)" 'cc_dst 0/1, cc_op 0/1, cc_src 0/1, neg.icount_decr 1/0, rax 0/1, rbx 1/1, rcx 1/1, rsi 1/0'
    equal "$(<op)" 'add_i64 2, brcond_i32 1, brcond_i64 1, goto_tb 1, ld_i32 1, mov_i32 1, mov_i64 5, qemu_ld_i64 1, qemu_st_i64 1, sub_i64 1'

    one_pass "$(debug x86_64)" x86_64
    equal "$(<role)" 'address 1, load-state 3, store-state 8, tb-entry 3, tb-exit 2, work 6'
    equal "$(<state)" 'cc_dst 0/1, cc_op 0/1, cc_src 0/1, neg.can_do_io 0/2, neg.icount_decr 1/0, rax 0/1, rbx 1/1, rcx 1/1, rsi 1/0'
}

# To strip the tag from an address takes a move, two shifts and an `and`.
@test "so has an aarch64 loop" {
    one_pass "$(debug aarch64)" aarch64
    equal "$(<role)" 'address 9, load-state 3, store-state 5, tb-entry 3, tb-exit 2, work 6'
    equal "$(<state)" 'neg.can_do_io 0/2, neg.icount_decr 1/0, x1 1/0, x2 1/1, x3 0/1, x4 1/1'
}

@test "so has a riscv64 loop" {
    one_pass "$(debug riscv64)" riscv64
    equal "$(<role)" 'address 1, load-state 3, store-state 5, tb-entry 3, tb-exit 2, work 6'
    equal "$(<state)" 'neg.can_do_io 0/2, neg.icount_decr 1/0, x11/a1 1/0, x12/a2 1/1, x13/a3 0/1, x14/a4 1/1'
}

@test "a stripped QEMU has its state by offset, and says what ops and roles need" {
    one_pass qemu-x86_64 x86_64
    [[ $(<state) == 'env+0x0 0/1, env+0x18 1/1, env+0x30 1/0, env+0x8 1/1, env+0x90 0/1, env+0x98 0/1, env+0xa8 0/1, env-0x'*' 1/0' ]]
    for key in op role; do
        run "$TCGPROF" top --by $key profile
        equal "$status" 2
        [[ $output == *'no debug info for tcg_gen_code: build QEMU with -g'* ]]
    done
    run "$TCGPROF" top --by opcode -- qemu-x86_64 "$(guest x86_64 ops-by-hand -nostdlib -DPASSES=1000)"
    equal "$status" 0
    [[ $output == *opcode* && $output != *role* && $output != *warning* ]]
}

# A hit is a move and a shift, two operations with the TLB's mask and table, two more for the page,
# a comparison, a branch, and the load of the addend.
@test "in system mode each access that hits the TLB has nine instructions to check it" {
    firmware 4
    run profile --dump-ops=yes "$(debug system-x86_64)" "${MACHINE[@]}" -bios rom -smp 4 \
        -accel tcg,thread=multi,split-wx=on
    equal "$status" 67
    adds_up profile
    accesses=$(rows op calls | awk '/^qemu_/ { sum += $2 } END { print sum }')
    misses=$(record code-call | awk '/^qemu_/ { sum += $3 } END { print sum }')
    ((misses > 0))
    equal "$(rows role Ir | awk '$1 == "tlb-check" { print $2 }')" $((9 * accesses - misses))
}

@test "each instruction's role and field agree with objdump's reading of it" {
    for target in x86_64 aarch64; do
        profile "${OPS[@]}" --jit-detail=buffer "$(debug $target)" "$(guest $target matmul-fp)" 1
        "$TCGPROF" annotate --host -n 0 --format=json 'jit:(buffer)' profile 2>/dev/null |
            jq -r '.rows[] | select(.role) | "\(.role) \(.field // "-") \(.count) \(.text)"' >listing
        awk '{ found = "" }
            $5 ~ /\(%rbp\)$/ { found = "store-state" }
            $5 ~ /\(%rbp\),/ && $4 != "lea" { found = $2 ~ /icount_decr/ ? "tb-entry" : "load-state" }
            $5 ~ /\(%rsp\)/ && $1 != "call" && $4 != "lock" { found = "spill" }
            found && found != $1 || ($5 ~ /\(%rbp\)/) != ($2 != "-") || $2 ~ /^env/ { print }
            $1 == "move" && $4 !~ /mov|xor|lea|broadcast|pcmpeq/ { print }' listing >wrong
        lacks . wrong
        awk '{ sum[$1] += $3 } END { for (role in sum) printf "%s %.0f\n", role, sum[role] }' listing |
            LC_ALL=C sort | diff - <(rows role Ir | grep -v prologue)
    done
    grep -q '^store-state vfp.zregs\[1\] ' listing
}

@test "annotate --host has three levels, and top --by opcode has ops and a role" {
    set -- "$(debug riscv64)" "$(guest riscv64 ops-by-hand -nostdlib -DPASSES=1000)"
    "$TCGPROF" annotate --host -n 1 jit:_start -- "$@" | sed -E 's/0x[0-9a-f]+ //; s/ +/ /g' >listing
    diff - <(grep -A 4 'add a4,a4,a3' listing) <<'EOF'
 999 add a4,a4,a3
 999 add_i64 x14/a4,x14/a4,x13/a3
 999 load-state mov x14/a4(%rbp),%r13
 999 work add %r13,%r12
 999 store-state mov %r12,x14/a4(%rbp)
EOF
    "$TCGPROF" top --by opcode --format=csv -- "$@" | columns opcode ops_per_execution role >opcodes
    grep -x 'sd 1 work' opcodes
}

@test "the records survive record's sum of two processes, and damaged ones are refused" {
    # shellcheck disable=SC2016 # sh expands this
    "$TCGPROF" record -o profile -t --dump-ops=yes -t --keep-host-code=yes -- \
        sh -c '"$@"; "$@"' sh "$(debug aarch64)" "$(guest aarch64 ops-by-hand -nostdlib -DPASSES=1000)"
    adds_up profile
    rows state loads stores | grep -x 'x4 2000 2000'
    rows opcode ops_per_execution role | grep -x 'str 4[.0-9]* address'
    equal "$("$TCGPROF" annotate --host jit:_start profile | grep -c '999 .* load-state .* x4(%rbp)')" 2
    for damage in 's/host-role work .*/host-role work 999/' 's/\(host-op 0\) 1/\1 0/' 's/ work / play /'; do
        sed "$damage" profile >damaged
        run "$TCGPROF" top --by op damaged
        [[ $status == 2 && $output == *damaged:[0-9]*:* ]]
    done
}

@test "the option changes no count, and both engines write the same bytes" {
    random_guest x86_64 "$SEED"
    for qemu in "$(debug x86_64)" "$(part qemu-debug)"; do
        profile --keep-host-code=yes "$qemu" ./random </dev/null
        mv profile without
        engines_agree "${OPS[@]}" "$qemu" ./random
        ops='^# tcgprof: (ops|layout|guest-code|code|code-call|host-(op|role|field)) '
        alike "$(grep -vE "$ops" without)" "$(grep -vE "$ops" profile)"
        adds_up profile
    done
}

@test "the roles add up through threads, signals, flushes and dumps" {
    profile --dump-ops=yes --deterministic=full --dump-before=do_fork "$(debug x86_64)" -tb-size 1 \
        "$(guest x86_64 stacks)" 20 threads signals longjmp
    (($(cat profile* | grep -c '^# tcgprof: flushes [1-9]') > 0))
    for file in profile.1 profile; do
        adds_up $file
    done
    "$TCGPROF" top --by role --format=json profile* | jq .kept >summed
    equal "$(<summed)" "$(phase jit Ir profile*)"
}

@test "one thread's file, and a profile without the option, are refused with the cure" {
    profile --dump-ops=yes --deterministic=full --separate-threads=yes "$(debug x86_64)" \
        "$(guest x86_64 stacks)" 20 threads
    adds_up profile-*
    files=(profile-*)
    for file in profile-01 "${files[-1]}"; do
        run "$TCGPROF" top --by role "$file"
        [[ $status != 0 && $output == *'give the files of all its threads'* ]]
    done
    profile qemu-x86_64 "$(guest x86_64 ops-by-hand -nostdlib -DPASSES=1000)"
    run "$TCGPROF" top --by state profile
    [[ $status != 0 && $output == *--dump-ops=yes* ]]
}

@test "diff names the field that a patch stores for nothing, and the op that it no longer folds" {
    patched=$(part qemu-patched)
    set -- "$(guest x86_64 search)" 4
    "$TCGPROF" record -o old -t --dump-ops=yes -- "$(debug x86_64)" "$@"
    for case in store:state:neg.plugin_mem_value_low store:role:store-state unfolded:op:extract_i64; do
        IFS=: read -r build key name <<<"$case"
        "$TCGPROF" diff --by "$key" old -- "$patched/$build/qemu-x86_64" "$@" >changes
        grep -A 1 " $key\$" changes | tail -n 1 | grep -E "^ *\+[0-9,]{5,} .* $name\$"
    done
}
