#!/usr/bin/env bats
# Causes in user mode.

load causes

# traced_calls: prints "NAME CALLS" for the system calls in the file trace.
traced_calls() {
    grep -oE '^[0-9]+ ([a-z_0-9]+\(|Unknown syscall [0-9]+)' trace |
        sed -E 's/^[0-9]+ (Unknown )?//; s/\($//' | LC_ALL=C sort | uniq -c |
        sed -E 's/^ *([0-9]+) (.*)/\2 \1/' | LC_ALL=C sort
}

# named_as_traced QEMU TARGET
named_as_traced() {
    profile --causes=yes "$1" -strace -D trace "$(guest "$2" causes/big-map)"
    alike "$(traced_calls)" "$(counts syscall)"
    equal "$(cell_sum calls syscall '^jit:.*(close|__libc_do_syscall).*: close$')" 300
}

same_page() {
    guest x86_64 causes/same-page -nostdlib -Wl,--no-warn-rwx-segments
}

@test "a large mapping's cost belongs to mmap and munmap, and all calls together cost what do_syscall does" {
    profile --causes=yes qemu-x86_64 "$(guest x86_64 causes/big-map)"
    equal "$(cell_sum calls syscall 'mmap(64)?: mmap$') $(cell_sum calls syscall 'munmap: munmap$')" "2 2"
    within 5 "$(cell_sum cost syscall ': (mmap|munmap)$')" "$(phase syscall Ir)"
    equal "$(cell_sum cost syscall .)" "$(inclusive do_syscall Ir)"
}

@test "a stripped QEMU's system calls have the names and counts of its -strace, in each guest's ABI" {
    for target in x86_64 aarch64 arm mips; do
        named_as_traced "$(part qemu-11.1)/qemu-$target" $target
    done
    named_as_traced qemu-s390x s390x
}

@test "a kind that cannot be told has no cells, and says what is missing" {
    profile --causes=yes "$(part qemu-11.1)/qemu-x86_64" "$(same_page)"
    [[ $(record causes) == *"invalidation no this QEMU has no symbol do_tb_phys_invalidate."* ]]
    [[ $(record causes) == *"device no user mode has no devices."* ]]
    equal "$(record label | cut -d ' ' -f 2 | sort -u)" syscall

    cp "$(part qemu-debug)" qemu-x86_64
    strip --strip-debug qemu-x86_64
    profile --causes=yes ./qemu-x86_64 "$(same_page)"
    [[ $(record causes) == *"exit no this QEMU has no debug info for TranslationBlock.cflags."* ]]
    [[ -z $(cells exit) && -n $(cells invalidation) && -n $(cells syscall) ]]

    objcopy --redefine-sym cpu_tb_exec=cpu_tb_exec.isra.0 qemu-x86_64
    profile --causes=yes ./qemu-x86_64 "$(same_page)"
    [[ $(record causes) == *"exit no the compiler has turned cpu_tb_exec into cpu_tb_exec.isra.0."* ]]
}

@test "an invalidation belongs to the function that stored or changed the mapping" {
    for qemu in "$(part qemu-debug)" "$(part qemu-11.1-debug)/qemu-x86_64"; do
        profile --causes=yes "$qemu" "$(same_page)"
        caused invalidation <<<"bump: store to a page with code 3000
            protect: mapping change 1"
        IGNORED='cache miss|not chained' caused exit <<<"victim: indirect jump or return 3001
            victim: look-up found no TB 2"
        equal "$(cell_sum calls exit '_start: jump across pages')" 3001
        equal "$(cell_sum calls exit 'cache miss')" "$(inclusive tb_htable_lookup calls)"
    done
}

@test "a jump is not said to cross pages when chaining is off" {
    profile --causes=yes "$(part qemu-11.1-debug)/qemu-aarch64" -d nochain \
        "$(guest aarch64 causes/big-map)"
    equal "$(cell_sum calls exit 'across pages')" 0
    (($(cell_sum calls exit 'closer: jump with chaining off') >= 600))
    equal "$(cell_sum calls exit 'chaining off|indirect')" "$(inclusive helper_lookup_tb_ptr calls)"
}

@test "a flush belongs to what asked for it, though it comes later" {
    profile --causes=yes "$(part qemu-11.1-debug)/qemu-x86_64" -tb-size 1 /usr/bin/perl -e 1
    flushes=$(cell_sum calls invalidation 'tb_flush, full buffer')
    ((flushes > 0))
    equal "$flushes" "$(inclusive do_tb_flush calls)"
}

@test "threads' calls are counted once each, and the same with guest stacks" {
    run=(--causes=yes --deterministic=full "$(part qemu-debug)" "$(guest x86_64 guest-stacks)")
    profile "${run[@]}"
    equal "$(cell_sum calls syscall .)" "$(inclusive do_syscall calls)"
    equal "$(cell_sum cost syscall .)" "$(inclusive do_syscall Ir)"
    equal "$(cell_sum calls invalidation 'clone.*: tb_flush, first thread')" 1
    cells syscall | sort >plain
    profile --guest-stacks=yes "${run[@]}"
    cells syscall | sort | diff plain -
}

@test "dumps split the cells, and lose nothing of a call that spans one" {
    run=(--causes=yes --deterministic=full "$(part qemu-debug)" "$(guest x86_64 causes/big-map)")
    profile "${run[@]}"
    mv profile whole
    profile --dump-before=target_munmap "${run[@]}"
    [[ -f profile.2 ]]
    for kind in syscall exit; do
        alike "$(counts $kind whole)" "$(counts $kind profile*)"
        equal "$(cell_sum cost $kind . profile*)" "$(cell_sum cost $kind . whole)"
    done
}

@test "causes change no count, and both engines write them alike" {
    run=(--deterministic=full "$(part qemu-debug)" "$(same_page)")
    profile "${run[@]}"
    mv profile plain
    engines_agree --causes=yes "${run[@]}"
    alike "$(without_causes plain)" "$(without_causes profile)"
}
