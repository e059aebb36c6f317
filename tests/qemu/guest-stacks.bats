#!/usr/bin/env bats
# --guest-stacks=yes, against calls counted by hand and QEMU's own trace.

load ../profile

# The calls of each stack of the program's own functions. The source has these numbers.
BY_HAND='main 1
main t_catcher 1
main t_catcher t_leaf 11
main t_catcher t_thrower 1
main t_catcher t_thrower t_leaf 10
main t_first_caller 1
main t_first_caller t_leaf 2
main t_jump_catcher 1
main t_jump_catcher t_jumper 1
main t_jump_catcher t_jumper t_leaf 8
main t_jump_catcher t_leaf 9
main t_leaf 15
main t_library_caller 1
main t_library_caller qsort 2
main t_library_caller qsort t_compare 2
main t_library_caller qsort t_compare t_leaf 12
main t_library_caller t_leaf 7
main t_raiser 1
main t_raiser t_handler 2
main t_raiser t_handler t_leaf 24
main t_raiser t_leaf 13
main t_recurse 4
main t_recurse t_leaf 4
main t_second_caller 1
main t_second_caller t_leaf 3
main t_tail_caller 1
main t_tail_caller t_tail_callee 1
main t_tail_caller t_tail_callee t_leaf 5
t_thread 2
t_thread t_leaf 28'

program_for() {
    guest "$1" guest-stacks -no-pie -static-libstdc++ -static-libgcc -fno-reorder-blocks-and-partition
}

# Prints each stack that ends in one of those functions, without the library's, and its calls and Gi.
# Only t_compare and t_handler may have a library function for their caller.
own_stacks() {
    view stack 'calls Gi' | awk -F '\t' '{
        count = split($1, names, " > ")
        stack = ""
        for (i = 1; i <= count; i++) {
            is_own = names[i] ~ /^jit:(t_.*|main|qsort)$/
            if (is_own && stack && !was_own && names[i] !~ /t_compare|t_handler/) {
                stack = stack "(" names[i - 1] ") "
            }
            stack = stack (is_own ? substr(names[i], 5) " " : "")
            was_own = is_own
        }
        if (is_own) {
            print stack $2
        }
    }' | LC_ALL=C sort
}

# follows QEMU TARGET [QEMU_OPTION...]
follows() {
    local program arguments
    program=$(program_for "$2")
    arguments=(-L "$(sysroot "$2")" "$program")
    echo "$1"
    plain_trace "$1" "${arguments[@]}"
    profile --guest-stacks=yes --max-contexts=20000 "$1" "${@:3}" "${arguments[@]}"
    own_stacks >stacks
    alike "$BY_HAND" "$(sed 's/ [0-9]*$//' stacks)"
    # Each function is in one stack, and so has the trace's Gi there; but t_leaf's is by the call.
    matches_trace Gi "$program" '^t_'
    equal "$(awk '$(NF - 2) == "t_leaf" { print $NF / $(NF - 1) }' stacks | sort -u | wc -l)" 1
}

on_both_qemus() {
    follows "qemu-$1" "$1"
    follows "$(part qemu-11.1)/qemu-$1" "$1"
}

@test "every stack is right on x86_64" {
    on_both_qemus x86_64
}

@test "every stack is right on aarch64" {
    on_both_qemus aarch64
}

@test "every stack is right on riscv64" {
    on_both_qemus riscv64
}

@test "every stack is right on arm with Thumb" {
    on_both_qemus arm
}

@test "every stack is right on s390x" {
    on_both_qemus s390x
}

@test "every stack is right on ppc64le" {
    on_both_qemus ppc64le
}

@test "every stack is right on mips, even with each delay slot in a TB of its own" {
    on_both_qemus mips
    follows qemu-mips mips -singlestep
}

@test "self costs are the same with and without stacks, and under both engines" {
    command=(--deterministic=full qemu-x86_64 "$(guest x86_64 stacks)" 9 recurse mutual longjmp signals coroutines threads)
    profile "${command[@]}"
    view function 'Ir Bc Bi Gi' >without
    view phase Ir >>without
    record helper | wc -l >>without
    engines_agree --guest-stacks=yes "${command[@]}"
    diff without <(view function 'Ir Bc Bi Gi' && view phase Ir && record helper | wc -l)
}

@test "translation and system calls hang below the guest function that they are for" {
    profile --guest-stacks=yes qemu-x86_64 "$(guest x86_64 controls)" w. <<<go
    equal "$(calls jit:spin_30000 tb_gen_code)" "$(lookup translated jit:spin_30000 calls)"
    equal "$(calls jit:read do_syscall)" 1
}

@test "--toggle-collect and --dump-after measure a guest function with all that it calls" {
    profile --toggle-collect=jit:work qemu-x86_64 "$(guest x86_64 controls)"
    equal "$(spins Gi)" "0 2 0"
    (($(phase translate Ir) > 0))
    engines_agree --dump-after=jit:work qemu-x86_64 "$(guest x86_64 controls)"
    equal "$(echo profile*): $(spins Gi profile.1), $(spins Gi)" "profile profile.1: 1 2 0, 0 0 1"
}

@test "a host function's toggle counts the same with guest stacks" {
    run=("$(part qemu-11.1-debug)/qemu-x86_64" "$(guest x86_64 iterations)" 10)
    for toggle in cpu_tb_exec cpu_exec; do
        profile --toggle-collect=$toggle "${run[@]}"
        view function 'Ir Gi' >plain
        (($(phase jit Ir) > 0))
        profile --guest-stacks=yes --toggle-collect=$toggle "${run[@]}"
        view function 'Ir Gi' | diff plain -
    done
}

@test "recursion deeper than the stack's bound comes back to its caller" {
    profile --guest-stacks=yes qemu-x86_64 "$(guest x86_64 stacks)" 100000 recurse
    view stack Gi | grep -qP ' > jit:main > jit:spin_30000\t'
    [[ $(record warning) == *'over 65536 calls deep'* ]]
}

@test "perl's work is in stacks that begin at its entry point" {
    # shellcheck disable=SC2016 # this is Perl
    profile --guest-stacks=yes --max-contexts=50000 "$(part qemu-11.1)/qemu-x86_64" /usr/bin/perl \
        -e '$h{$_ % 101} .= "x" for 1 .. 20000; eval { die }; print "@{[sort keys %h]}"'
    equal "$(view stack Gi | awk -F '\t' '/ > jit:_start/ { sum += $2 } END { print sum }')" "$(total Gi)"
    ((100 * $(inclusive jit:Perl_runops_standard Gi) > 90 * $(total Gi)))
    equal "$(calls jit:Perl_runops_standard jit:Perl_pp_helem)" 20000
}

@test "main is called by libc, though aarch64's start-up reaches it through a veneer in _start" {
    profile --guest-stacks=yes qemu-aarch64 "$(guest aarch64 empty)"
    equal "$(calls jit:__libc_start_call_main jit:main)" 1
}
