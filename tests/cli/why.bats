#!/usr/bin/env bats
# Causes, one phase, the order of rows, bounds and repetitions, on profiles that add up by hand.
# shellcheck disable=SC2154 # run sets $stderr

bats_require_minimum_version 1.5.0
load ../common
load reports

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# with RECORD...: prints the profile with these records too.
with() {
    sed '$d' "$BY_HAND"
    printf '# tcgprof: %s\n' "$@"
    tail -n 1 "$BY_HAND"
}

with_causes() {
    with 'causes tlb-flush yes' 'causes exit yes' 'causes device no it needs memory_region_name.' \
        'cause tlb-flush 4 2 100 full, CR3 write' 'cause tlb-flush 5 1 500 full, CR3 write' \
        'cause tlb-flush 0 30 60 =page' 'cause exit 4 7 0 request' 'cause exit 5 9 0 unchained'
}

@test "a cause's row has its calls, its cost and the guest function behind most of it" {
    with_causes >p
    same "$(tcgprof top --by tlb-flush --format=csv p)" <<'END'
rank,percent,Ir,calls,per_call,tlb_flush,function
1,6,600,3,200,"full, CR3 write",jit:add
2,0.6,60,30,2,'=page,
END
    [ "$(rows '.exit, .calls' top --by exit p p | xargs)" = "unchained 18 request 14" ]
}

@test "a cause that the run cannot tell is refused with the reason, and is never zero" {
    with_causes >p
    refused 'no rows by device: it needs memory_region_name.' top --by device p
    refused '--causes=no' top --by syscall "$BY_HAND"
    refused 'not every one of the profiles' top --by exit p "$BY_HAND"
    refused 'only Ir is recorded by exit' top --by exit --event Bc p
}

@test "stat has a line for each kind of cause" {
    with_causes | sed 's/qemu user/qemu system/' >p
    run -0 tcgprof stat p
    [[ $output =~ tlb-flush\ +33\ +660\ +6.60%\ +full,\ CR3\ write ]]
    [[ $output =~ device\ +\(it\ needs\ memory_region_name ]]
    tcgprof stat --format=json p | jq -e '.causes | .exit == {calls: 16, Ir: 0} and .device.Ir == null'
    tcgprof stat --format=csv p | grep -qx cause,tlb-flush,660,6.6
}

@test "stat divides translation by what was translated" {
    with 'translated-code 4 10 250' >p
    tcgprof stat --format=json p | jq -e '.translator ==
        {host_per_tb: 500, host_per_guest_instruction: 200, bytes_per_guest_instruction: 25}'
    tcgprof stat p | grep -F 'guest instruction: 200 host instructions, for 25.0 bytes'
    tcgprof stat --format=json "$BY_HAND" | jq -e '.translator.host_per_guest_instruction == null'
    tcgprof stat --format=json p "$BY_HAND" | jq -e '.translator.host_per_guest_instruction == null'
}

@test "--sort takes a column by its key or its title, and refuses one that is not there" {
    [ "$(rows .helper top --by helper --sort per_call "$BY_HAND" | xargs)" = "helper_addsd helper_mulsd" ]
    [ "$(rows .function top --by guest --sort 'per Gi' "$BY_HAND" | xargs)" = "jit:add jit:multiply" ]
    [ "$(rows .function top --by guest --sort function "$BY_HAND" | xargs)" = "jit:add jit:multiply" ]
    [ "$(rows .host_bytes top --by block --sort bytes "$BY_HAND" | xargs)" = "32 8" ]
    [ "$(rows .chained top --by block --sort chain/look/loop "$BY_HAND" | xargs)" = "50 40" ]
    [ "$(rows .translations top --by block --sort made "$BY_HAND" | xargs)" = "2 1" ]
    refused 'a column of --by guest (own, helpers, translation,' top --by guest --sort made "$BY_HAND"
    refused 'cannot sort by ops' top --by opcode --sort ops "$BY_HAND"
}

@test "--sort calls goes by cost, and says so, where rows have no calls" {
    local key
    for key in line guest; do
        run -0 --separate-stderr tcgprof top --by "$key" --sort calls "$BY_HAND"
        [[ $stderr == *"--by $key has no calls, so its rows are sorted by cost"* ]]
        [ "$output" = "$(tcgprof top --by "$key" "$BY_HAND")" ]
    done
}

@test "--phase leaves one phase's costs, under the callers that led there" {
    same "$(rows '.function, .Ir, .inclusive' top -i --phase helper --sort inclusive -k main -k 'round*' -k 'jit:*' \
        "$BY_HAND")" <<'END'
main 0 5600
round.isra.0 3500 4500
jit:multiply 0 4000
jit:add 0 1600
END
    [ "$(rows '.function, .Ir' top --by inline --phase translate "$BY_HAND" | xargs)" = \
        "tb_gen_code 1500 extract32 500" ]
    [ "$(rows '.function, .Ir' top --by guest --phase translate "$BY_HAND" | xargs)" = \
        "jit:multiply 1400 jit:add 600" ]
    tcgprof calls main --phase jit "$BY_HAND" | grep -F '1,400 Ir inclusive (100.00% of the phase)'
    [ "$(tcgprof export --phase translate "$BY_HAND")" = "main;tb_gen_code 2000" ]
    sed 's/^0x1000 3 1000 /0x1000 3 1001 /; s/ init \(1 \)\?1000 / init \11001 /; s/^totals: 10000/totals: 10001/' \
        "$BY_HAND" >new
    tcgprof diff --phase init "$BY_HAND" new | grep -E '1,000 .*1,001'
    refused "did you mean 'translate'?" top --phase translation "$BY_HAND"
    refused 'no recording splits its cost by opcode and phase' top --phase jit --by opcode "$BY_HAND"
}

@test "a function that runs in two phases is not split by file within one" {
    sed 's/context 2 1 3 translate 3 2000 200/context 2 1 3 translate 3 1900 200/' \
        <(with 'context 10 1 3 init 1 100 0 0 0') >p
    [ "$(rows '.file, .Ir' top --by file-function --phase translate p)" = "(not split within a phase) 1900" ]
}

@test "every report says that stacks were merged, and pairs of caller and callee stay exact" {
    with 'contexts-merged 7' | sed '/context [89] /d; s/\(context 7 6 7 helper 10\) 300 0/\1 1600 200/' >p
    for report in stat top 'calls main' 'annotate main' 'diff p' export; do
        read -ra words <<<"$report"
        run -0 --separate-stderr tcgprof "${words[@]}" p
        [[ $stderr == *'more than 7 call stacks'*--max-contexts* ]]
    done
    for function in round helper_addsd; do
        tcgprof calls --format=csv "$function" p | same "$(tcgprof calls --format=csv "$function" "$BY_HAND")"
    done
}

@test "a stack that costs more than the whole run is refused" {
    with 'context 99 0 8 init 1 10001 0 0 0' | sed "s/context 99/context $(($(grep -c 'tcgprof: context' "$BY_HAND") + 1))/" >p
    refused 'more Ir than the total' top p
}
