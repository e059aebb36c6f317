#!/usr/bin/env bats
# QEMU's own functions and phases: against Callgrind, and stripped against debug.

load ../profile

# 2 G host instructions. On a short run, rows of QEMU's start-up, which sees another environment
# under Callgrind, would be among the top 25.
STEPS=8600
PHASES=(init translate jit helper dispatch syscall other)

# Under Callgrind the guest would see Valgrind's variables. The two QEMUs' paths are equally long.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    local guest_run=(-U LD_PRELOAD -U VALGRIND_LIB "$(guest x86_64 nbody)" "$STEPS")
    cp "$(part qemu-debug)" qemu-whole
    strip -o qemu-strip qemu-whole
    profile --count-rep=pass ./qemu-strip "${guest_run[@]}"
    mv profile stripped
    mv log stripped-log
    profile --count-rep=pass ./qemu-whole "${guest_run[@]}"
    callgrind ./qemu-whole "${guest_run[@]}"
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

@test "the top 25 rows by file and function are Callgrind's, within 0.1%" {
    # Callgrind names generated code by its address.
    view file:function Ir theirs | grep -v ':0x' | sort -t $'\t' -k 2,2nr | head -n 25 >top
    view file:function Ir >ours
    equal "$(wc -l <top)" 25
    while IFS=$'\t' read -r row cost; do
        echo "$row"
        within 0.1 "$(awk -F '\t' -v row="$row" '$1 == row { print $2 }' ours)" "$cost"
    done <top
    within 0.1 "$(total Ir)" "$(total Ir theirs)"
    within 0.1 "$(lookup object '[jit]' Ir)" "$(lookup object '???' Ir theirs)"
}

@test "a function has a row for each header inlined into it" {
    view file:function Ir | grep -P ':helper_lookup_tb_ptr\t' | cut -d : -f 1 >ours
    view file:function Ir theirs | grep -P ':helper_lookup_tb_ptr\t' | cut -d : -f 1 | diff - ours
    (($(grep -c '\.h$' ours) >= 2))
    lacks '^(f[lie]|cfi)=.*/\.\.?/' profile
}

@test "translate is Callgrind's inclusive cost of tb_gen_code, within 0.1%" {
    within 0.1 "$(phase translate Ir)" "$(inclusive tb_gen_code Ir theirs)"
    equal "$(phase translate Ir)" "$(inclusive tb_gen_code Ir)"
    equal "$(inclusive tb_gen_code calls)" "$(view translated calls | awk '{ n += $NF } END { print n }')"
    equal "$(phase translate Ir)" "$(view translated Ir | awk '{ n += $NF } END { printf "%.0f", n }')"
}

@test "a stripped copy has the same phases" {
    for name in "${PHASES[@]}"; do
        echo "$name"
        [[ $name == other ]] || (($(phase "$name" Ir) > 0))
        equal "$(phase "$name" 'Ir Gi' stripped)" "$(phase "$name" 'Ir Gi')"
    done
}

@test "a stripped copy has the helpers' names and costs, and the landmarks'" {
    view callee 'calls Ir' | grep -E '^(helper_|tb_gen_code\s)' >expected
    view call calls | sed -nE 's/^jit:.* > (helper_[^\t]*)\t.*/\1/p' | sort -u >called
    (($(wc -l <called) > 15))
    echo tb_gen_code >>called
    alike "$(grep -Fwf called expected)" "$(view callee 'calls Ir' stripped | grep -Fwf called)"
    (($(view function Ir stripped | grep -c '^qemu-strip+0x') > 300))
}

@test "a helper is a callee of the guest function that needed it, under main" {
    # Each step has 120 pairs, each with one square root.
    equal "$(calls jit:attract helper_sqrtsd)" $((STEPS * 120))
    callees=$(view call Ir | awk -F '\t' '/^jit:attract > / { n += $2 } END { printf "%.0f", n }')
    equal "$(inclusive jit:attract Ir)" $(($(self jit:attract Ir) + callees))
    view stack Ir | grep -P ' > helper_sqrtsd\t' | grep -q ' > main > cpu_loop > .* > jit:attract > '
    lacks '^jit:[^(].* > jit:[^(]' <(view call calls)
}

@test "the phases hold what they are defined to" {
    equal "$(phase jit Gi)" "$(total Gi)"
    called=$(view call Ir | awk -F '\t' '/^jit:/ && !/ > (jit:|helper_lookup_tb_ptr)/ { n += $2 }
        END { printf "%.0f", n }')
    equal "$(phase helper Ir)" "$called"
    (($(phase dispatch Ir) > $(inclusive helper_lookup_tb_ptr Ir)))
    (($(phase init Ir) > $(inclusive loader_exec Ir) + $(inclusive _dl_start Ir)))
}

@test "the summary has the phases, and says when QEMU has no debug info" {
    tr -d , <log >summary
    for name in "${PHASES[@]}"; do
        grep -w "$name" summary | grep -qw "$(phase "$name" Ir)"
    done
    grep -qi 'per guest instruction' log
    lacks 'debug info' log
    equal "$(grep -c 'debug info' stripped-log)" 1
}

@test "an empty guest's start-up is init, on the distribution's QEMU and on QEMU 11.1" {
    cd "$BATS_TEST_TMPDIR"
    for qemu in qemu-aarch64 "$(part qemu-11.1-debug)/qemu-aarch64"; do
        profile "$qemu" "$(guest aarch64 counted "${BARE[@]}")"
        equal "$(phase translate Ir)" "$(inclusive tb_gen_code Ir)"
        (($(phase init Ir) > $(inclusive _dl_start Ir) && $(inclusive _dl_start Ir) > 0))
        (($(phase syscall Ir) > 0 && $(phase dispatch Ir) > $(inclusive helper_lookup_tb_ptr Ir)))
        (($(calls jit:floating helper_vfp_divd) == 10))
    done
}
