#!/usr/bin/env bats
# A whole machine with two vCPUs: one typed command, by vCPU, by process and over time.

load machine

# The sleep lets the kernel's threads finish what the boot left them.
# shellcheck disable=SC2016 # for the guest's shell
measure_command() {
    timeout -s KILL 400 "$TCGPROF" record -q -d -o "$1" "${@:2}" \
        --expect 'ready> ' --send 'busybox sleep 3' --expect 'ready> ' \
        --send './three; echo $((20 + 3))rd; ./one' --from ./three --mark 23rd --until 'ready> ' -- "${MACHINE[@]}" >console
}

rows() {
    "$TCGPROF" top -n 0 --format json "$@" profile | jq .rows
}

# loop_gi WHERE: the guest instructions of both programs' loops there.
loop_gi() {
    rows --by guest --where "$1" --guest-symbols initrd/three --guest-symbols initrd/one -e Gi |
        jq 'map(select(.name // .function | test("^jit:work")).Gi) | add'
}

has_ratio_and_sums() {
    local key
    sound profile
    within 0.1 "$(loop_gi guest-process=three)" 6000000
    within 0.1 "$(loop_gi guest-process=one)" 2000000
    within 0.1 "$(loop_gi vcpu=0)" 6000000
    within 0.1 "$(loop_gi vcpu=1)" 2000000
    within 0.1 "$(loop_gi mark=23rd)" 2000000
    for key in interval mark vcpu guest-process; do
        equal "$(rows --by $key | jq -r '"\(map(.Ir) | add) \(map(.Gi) | add)"')" \
            "$(total Ir) $(total Gi)"
    done
    # The boot, which is ten times as much, is left out.
    (($(total Gi) < 150000000))
}

@test "x86_64: two pinned programs come out 3 to 1, and the same bytes twice" {
    linux_machine x86_64
    measure_command first
    measure_command profile
    cmp first profile
    has_ratio_and_sums
    lacks '^# tcgprof: moment [0-9]* line' profile
}

@test "aarch64: two pinned programs come out 3 to 1" {
    linux_machine aarch64
    measure_command profile
    has_ratio_and_sums
}

@test "firmware with two vCPUs costs at most half as much again as with one" {
    for vcpus in 1 2; do
        uefi_machine $vcpus
        timeout -s KILL 400 "$TCGPROF" record -q -d -o $vcpus --until BdsDxe -- "${MACHINE[@]}" >console
    done
    ((2 * $(total Ir 2) <= 3 * $(total Ir 1)))
}
