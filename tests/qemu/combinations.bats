#!/usr/bin/env bats
# Options in seeded random combinations. Both engines write the same bytes under each, and those
# that only observe leave the totals as they are. Each commit tries other cases, unless TCGPROF_SEED
# names them. TCGPROF_ROUNDS=N tries more.

load ../profile

ROUNDS=${TCGPROF_ROUNDS:-2}
SEED=${TCGPROF_SEED:-$(($(git -C "$SRC" rev-parse HEAD 2>&1 | cksum | cut -d ' ' -f 1) % 100000))}

OBSERVING=(--guest-stacks=yes --jit-detail=block --jit-detail=buffer --causes=yes --dump-ops=yes
    --collect-jumps=yes --separate-threads=yes --dump-instr=yes --keep-host-code=yes
    --detail=yes --read-inline-info=yes --max-contexts=500 --branch-sim=yes --branch-sim=history
    --code-cache-bytes=3000000 --dump-before=tcg_region_prologue_set --dump-after=tcg_prologue_init)
COUNTING=(--count-rep=pass --toggle-collect=tb_gen_code --toggle-collect='helper_*'
    --zero-before=qemu_init_cpu_list)

# pick ODDS OPTION...: adds each to $picked one time in ODDS, unless the tool would refuse it.
pick() {
    local option
    for option in "${@:2}"; do
        case "${picked[*]} $option" in
        *--guest-stacks*--jit-detail* | *--collect-jumps*--separate-threads*) ;;
        *) ((RANDOM % $1)) || picked+=("$option") ;;
        esac
    done
}

totals() {
    awk '$1 == "events:" { split($0, events) }
        $1 == "totals:" { for (i = 2; i <= NF; i++) sum[events[i]] += $i }
        END { printf "%.0f %.0f %.0f %.0f\n", sum["Ir"], sum["Bc"], sum["Bi"], sum["Gi"] }' profile*
}

# combine [--OPTION...] PROGRAM...
combine() {
    local round picked counting plain
    RANDOM=$((SEED * 10 + BATS_TEST_NUMBER))
    for ((round = 0; round < ROUNDS; round++)); do
        picked=()
        pick 3 "${COUNTING[@]}"
        counting=("${picked[@]}")
        pick 2 "${OBSERVING[@]}"
        echo "seed $SEED: ${picked[*]}"
        profile --deterministic=full "${counting[@]}" "$@" </dev/null || (($? != 99))
        plain=$(totals)
        [[ $plain == [1-9]* ]]
        engines_agree --deterministic=full "${picked[@]}" "$@"
        equal "$(totals)" "$plain"
    done
}

@test "on a guest's threads, signals and long jumps" {
    combine "$(part qemu-11.1-debug)/qemu-aarch64" -L "$(sysroot aarch64)" \
        "$(guest aarch64 guest-stacks -no-pie -static-libstdc++ -static-libgcc)"
}

@test "on a guest that faults and rewrites its code" {
    random_guest x86_64 "$SEED"
    combine "$(part qemu-11.1-debug)/qemu-x86_64" ./random
}

@test "on a system's misses, devices and interrupts" {
    local image
    image=$(guest x86_64 causes/pc -m32 -nostdlib -Wl,-Ttext=0xf0000,--build-id=none)
    objcopy -O binary -j .text "$image" rom
    combine --guest-image="$image" "$(part qemu-11.1-debug)/qemu-system-x86_64" -nodefaults \
        -display none -m 16 -no-reboot -device isa-debug-exit,iobase=0xf4,iosize=1 -bios rom
}
