#!/usr/bin/env bats
# The guests of QEMU 11.1's own tests/tcg, under stock QEMU 11.1. Most check their own results.
# Every second one runs, or all with TCGPROF_WHOLE=1. TCGPROF_ONLY=PATTERN runs those that match.

load real

# Their output differs between two plain runs, so only their status is held to a plain run's.
declare -gA VARIES=(
    ['mte-8']='prints an address'
    ['pauth-1']='prints a share of random signatures'
    ['pauth-4']='prints a share of random signatures'
    ['signals']='prints how many signals each thread took'
    ['sysregs']='prints the virtual counter'
    ['test-mmap']='prints addresses'
    ['testthread']='two threads print in turns that the clock decides'
    ['vsyscall']='prints the time'
)

# These are left out.
declare -gA TOO_LONG=(
    ['munmap-pthread']='translates the same code for seconds even without Valgrind'
    ['test-avx']='translates for seconds even without Valgrind'
)

# all_as_plain TARGET AT_LEAST
# Three in four must say that they repeat, or a tool that never said so would pass.
all_as_plain() {
    local qemu programs words name ran=0 failed=() step=2
    [[ -z ${TCGPROF_WHOLE-}${TCGPROF_ONLY-} ]] || step=1
    qemu=$(part qemu-11.1)/qemu-$1
    programs=$(part qemu-11.1-tests)/$1
    : >repeated
    while read -ra words; do
        name=${words[-1]}
        [[ $name =~ ${TCGPROF_ONLY-} && -z ${TOO_LONG[$name]-} ]] || continue
        words[-1]=$programs/$name
        if ! as_plain "$([[ -n ${VARIES[$name]-} ]] && echo varies || echo fixed)" \
            "$qemu" "${words[@]}"; then
            echo "^ $name"
            failed+=("$name")
        fi
        ran=$((ran + 1))
    done < <(sed -n "1~${step}p" "$programs/runs")
    echo "failed: ${failed[*]}"
    echo "# $1: $ran ran, and $(wc -l <repeated) of them said that they repeat, and did" >&3
    ((${#failed[@]} == 0))
    [[ -n ${TCGPROF_ONLY-} ]] || ((ran >= $2 / step && 4 * $(wc -l <repeated) >= 3 * ran))
}

@test "x86_64: each ends as under plain QEMU, and those that say so repeat" {
    all_as_plain x86_64 45
}

@test "aarch64: the same" {
    all_as_plain aarch64 70
}

@test "riscv64: the same" {
    all_as_plain riscv64 30
}
