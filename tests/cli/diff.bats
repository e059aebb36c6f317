#!/usr/bin/env bats
# diff, on profiles edited by hand and on real builds of QEMU.
# shellcheck disable=SC2154 # run sets $stderr

bats_require_minimum_version 1.5.0
load ../common
load reports

# Another build, in another folder and with another suffix. helper_mulsd has 50 calls at 110 each,
# where it had 40 at 100.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$BY_HAND" old
    sed -E 's|/old/|/new/|; s/7.2.0/8.0.0/; s/isra.0/constprop.1/; s/ 10000 / 11500 /
        s/^(0x1008 12) 5000/\1 6500/; s/^(0x400004 0) 4000/\1 5500/; s/^calls=40 0x3000/calls=50 0x3000/
        s/^(0x3000 21) 800/\1 2300/; s/phase helper 5600/phase helper 7100/
        s/50 500 4000$/50 500 5500/; s/helper 40 800 /helper 50 2300 /' old >new
}

@test "diff matches functions across builds, and tells more calls from costlier calls" {
    same "$(tcgprof diff old new 2>&1)" <<'END'
old: old (QEMU 7.2.0)
new: new (QEMU 8.0.0)
Guest instructions (Gi): 200 in each

change        %     old     new  total
+1,500  +15.00%  10,000  11,500  Ir

change        %    old    new  phase
+1,500  +26.79%  5,600  7,100  helper

change  more calls  costlier calls    cost of each        %  calls  helper
+1,500      +1,000            +500  100.0 -> 110.0  +37.50%     50  helper_mulsd

change        %    old    new  paid for helper_mulsd
+1,500  +37.50%  4,000  5,500  jit:multiply

change         %  old    new  function      file
+1,500  +187.50%  800  2,300  helper_mulsd  /new/target/i386/ops_sse.h

The guest ran the same number of instructions, and QEMU ran them at another cost: 50.0 -> 57.5 Ir each. The guest function jit:multiply has +1,500: costlier instructions, 42.7 -> 52.7 each. The largest rise is in the helper phase (+1,500), where +1,500 is in helper_mulsd: more calls, 40 -> 50, and costlier calls, 100.0 -> 110.0 each, in its own code at ops_sse.h:21.
END
}

@test "diff takes any grouping, and a filter" {
    for key in file-function:helper_mulsd object:/new/qemu-x86_64 line:helper_mulsd inline:helper_mulsd \
        guest:jit:multiply guest-object:/guests/guest opcode:guest+0x400004; do
        [ "$(rows "select(.section == \"${key%%:*}\") | .name, .change" diff --by "${key%%:*}" old new)" = \
            "${key#*:} 1500" ]
    done
    [ "$(rows .section diff --drop 'helper_*' old new | xargs)" = "total phase helper payer" ]
}

@test "three profiles get a column each, and a row that moved and came back is shown" {
    run -0 tcgprof diff old new old
    [[ $output =~ \[1\]\ +\[2\]\ +\[3\]\ +function ]]
    [[ $output =~ 0.00%\ +1,500\ +800\ +2,300\ +800\ +helper_mulsd ]]
}

@test "diff warns when anything but QEMU's build differs" {
    sed -i 's/libc 2.36/libc 2.41/; s/guest 10$/guest 20/; s/0x1234/0x4321/' new
    sed -i '/setup libc/a # tcgprof: setup streams stdout terminal' new
    run -0 --separate-stderr tcgprof diff old new
    same "$stderr" <<'END'
tcgprof: warning: the arguments differ: './guest 10' against './guest 20'
tcgprof: warning: the host's libc differs: '2.36' against '2.41'
tcgprof: warning: the standard streams are of other kinds: 'unknown' against 'stdout terminal'
tcgprof: warning: the code in the guest's file guest differs
END
}

# qemu-slow has four more instructions in helper_mulsd.
@test "diff names a helper that was made slower first, and the guest function that paid" {
    nbody=$(guest x86_64 nbody)
    mkdir a b
    cp "$(part qemu-debug)" a/
    cp "$(part qemu-slow)" b/
    tcgprof record -o old -- "$PWD/a/qemu-x86_64" "$nbody" 100
    tcgprof diff --format=json old -- "$PWD/b/qemu-x86_64" "$nbody" 100 >report
    jq -e '[.rows[] | select(.section == "helper")][0] | .name == "helper_mulsd" and .calls_1 > 100000
        and .from_calls == 0 and .from_cost_per_call == 4 * .calls_1' report
    jq -e '[.rows[] | select(.section == "function")][0].name == "helper_mulsd"' report
    jq -e '[.rows[] | select(.section == "payer")][0].name == "jit:attract"' report
    jq -e '.profiles[0].build != .profiles[1].build' report
    jq -e '.explanation | test("helper_mulsd: costlier calls, .* in its own code at ops_sse.h:528")' report
}

# Each of 1,000 units has three calls of a function that gains one instruction, which stores a register.
@test "diff by state has only the phases before its rows, and names the field first" {
    qemu=$(part qemu-11.1-debug)/qemu-x86_64
    cp "$(guest x86_64 iterations)" prog
    tcgprof record -q -t --dump-ops=yes -o old -- "$qemu" ./prog 1000
    cp "$(guest x86_64 iterations -DSLOWER)" prog
    tcgprof record -q -t --dump-ops=yes -o new -- "$qemu" ./prog 1000
    [[ $(rows .section diff --by state old new | uniq | xargs) == 'total phase state' ]]
    [[ $(rows 'select(.section == "state") | .name, .change' diff --by state old new | head -n 1) == \
        'r11 3000' ]]
}

@test "fields of the state go by offset against a stripped build" {
    local program build
    program=$(guest x86_64 iterations)
    mkdir named plain
    cp "$(part qemu-11.1-debug)/qemu-x86_64" named
    strip -o plain/qemu-x86_64 named/qemu-x86_64
    for build in named plain; do
        tcgprof record -q -o $build/p -t --dump-ops=yes -- $build/qemu-x86_64 "$program" 10
    done
    [[ $(rows .state top --by state --keep rdi named/p) == rdi && $(rows .state top --by state -n 1 plain/p) == env* ]]
    [[ -z $(rows 'select(.section == "state") | .name' diff --by state named/p plain/p) ]]
}

@test "diff matches helpers, guest functions and opcodes between the stripped QEMU 7.2 and 10" {
    sort=$(guest aarch64 sort)
    tcgprof record -t --dump-instr=yes -o old -- qemu-aarch64 "$sort" 3
    tcgprof record -t --dump-instr=yes -o new -- "$(part qemu-10.0)/qemu-aarch64" "$sort" 3
    run -0 tcgprof diff old new
    [[ $output == *"old: old (QEMU 7.2."*"new: new (QEMU 10."* ]]
    # Only 7.2 exports this name, which it lends to the same function of 10.
    [[ $output == *"(no symbol, in the program)"* && $output == *"tcg_gen_code (inferred)"* ]]
    tcgprof diff --format=json --by opcode -n 0 old new >report
    jq -e '[.rows[] | select(.section == "helper")][0] | .name == "helper_lookup_tb_ptr"
        and .cost_1 > 0 and .cost_2 / .calls_2 > .cost_1 / .calls_1' report
    jq -e '[.rows[] | select(.section == "payer")][0] | .cost_1 > 0 and .cost_2 > 0' report
    [[ $(rows 'select(.name == "tcg_gen_code") | .cost_1 > 0, .cost_2 > 0' diff old new) == 'true true' ]]
    jq -e '[.rows[] | select(.section == "opcode" and .name == "ret")][0]
        | .change > 0 and .calls_2 / .calls_1 > 0.99 and .calls_2 / .calls_1 < 1.01' report
}

@test "diff shows the guest's instructions, and says so only when they moved" {
    program=$(guest x86_64 pictures/halves)
    tcgprof record -d -o old -- qemu-x86_64 "$program" 100 100
    run -0 --separate-stderr tcgprof diff old -- qemu-x86_64 "$program" 100 100
    [[ $stderr != *warning* ]]
    run -0 --separate-stderr tcgprof diff old -- qemu-x86_64 "$program" 100 200
    [[ $output == *'Guest instructions (Gi): '*' -> '*'The guest did other work'* ]]
    run -0 --separate-stderr tcgprof diff --format csv old -- qemu-x86_64 "$program" 100 200
    [[ $stderr == *'warning: the guest did other work'* ]]
}

@test "an outermost function that gets a new caller has only moved" {
    printf '%s\n' '# tcgprof: format 1' 'events: Ir' '# tcgprof: setup program build 1111' \
        'fn=(1) main' '1 900' '# tcgprof: context 1 0 1 - 1 900' 'totals: 900' >static.prof
    printf '%s\n' '# tcgprof: format 1' 'events: Ir' '# tcgprof: setup program build 2222' \
        'fn=(2) loader' '1 50' 'cfn=(1) main' 'calls=1 1' '1 900' 'fn=(1)' '1 900' \
        '# tcgprof: context 1 0 2 - 1 50' '# tcgprof: context 2 1 1 - 1 900' 'totals: 950' >dynamic.prof
    tcgprof diff static.prof dynamic.prof | grep -F 'where +50 is in loader: new, and net of the callees'
}
