#!/usr/bin/env bats
# However a native program ends, it leaves a whole profile and its own status.

load ../profile

@test "every fatal signal leaves a profile and kills the process" {
    for name in HUP INT QUIT ILL TRAP ABRT BUS FPE USR1 SEGV USR2 PIPE ALRM TERM STKFLT XCPU XFSZ \
        VTALRM PROF IO PWR SYS RTMIN; do
        number=$(kill -l $name)
        echo $name
        run profile "$(native endings)" raise "$number"
        equal "$status" $((128 + number))
        equal "$(record ended)" "signal $number"
        equal "$(spins Ir)" "1 0 0"
    done
}

@test "a fault that kills counts the instructions before it, as ptrace does" {
    program=$(native dies-by-segv -O0)
    run "$(native single-step)" "$program"
    unchanged "$program"
    equal "$(record ended)" "signal 11"
    matches_trace Ir "$program" '^main$'

    run "$(native single-step)" "$(native endings)" divide
    unchanged "$(native endings)" divide
    equal "$(record ended)" "signal 8"
    matches_trace Ir "$(native endings)" '^divide_by_zero$'
}

@test "a forked child writes NAME.PID, without its parent's counts" {
    unchanged "$(native endings)" fork
    equal "$(spins Ir), $(origin)" "1 0 1, first"
    equal "$(spins Ir profile.[0-9]*), $(origin profile.[0-9]*)" "0 1 0, fork"
    equal "$(record ended profile.[0-9]*)" "exit 3"
}

@test "a child can start threads though its parent's were in system calls, and any thread can exit" {
    for level in no qemu full; do
        rm -f profile*
        unchanged --deterministic=$level "$(native fork-threads)"
        equal "$(cat stdout)" "status 0x600"
        grep -E '^# tcgprof: setup tool .*build [0-9a-f]{8}' profile
    done
}

@test "with %p each process has its own name" {
    under tcgprof -q --callgrind-out-file=out-%p-end "$(native endings)" fork
    files=(out*)
    [[ ${files[*]} =~ ^out-[0-9]+-end\ out-[0-9]+-end$ ]]
    sound "${files[@]}"
    equal "$(spins Ir "${files[@]}")" "1 1 1"
}

@test "execve leaves a whole profile" {
    unchanged "$(native endings)" exec "$(native endings)" exit 4
    equal "$(spins Ir profile*), $(record ended)" "1 0 0, exec"
}

@test "a failed execve loses and doubles nothing" {
    unchanged "$(native endings)" exec ./missing
    equal "$(spins Ir profile*), $(record ended)" "1 0 1, exit 7"
    equal "$(echo profile*)" profile
}

@test "--trace-children=yes writes a file for each program of each process" {
    endings=$(native endings)
    unchanged --trace-children=yes "$endings" exec "$endings" fork "$endings" exit 4
    equal "$(spins Ir profile)" "1 0 0"
    equal "$(spins Ir profile.exec1), $(origin profile.exec1)" "1 0 1, exec"
    equal "$(spins Ir profile.[0-9]*.exec*)" "1 1 0"
    equal "$(spins Ir profile*)" "3 2 1"
}

@test "posix_spawn counts nothing twice" {
    unchanged --trace-children=yes "$(native endings)" spawn "$(native endings)" exit 4
    equal "$(spins Ir profile*)" "2 1 1"
}

@test "an instruction that Valgrind cannot decode marks the profile incomplete" {
    run profile "$(native endings)" avx512
    equal "$status" 132
    [[ $(record incomplete) == *AVX-512* ]]
    grep -qi incomplete log
}

@test "a mapping too large for Valgrind marks the profile incomplete" {
    "$(native endings)" terabyte
    run profile "$(native endings)" terabyte
    equal "$status" 1
    [[ $(record incomplete) == *map* ]]
    grep -qi incomplete log
}

@test "too many mappings for Valgrind leave what was counted, and name the limit" {
    run profile "$(native limits)" mappings
    equal "$status, $(spins Ir)" "1, 1 0 0"
    [[ $(record incomplete) == "Valgrind reached its limit VG_N_SEGMENTS"*"Make fewer mappings"* ]]
}

@test "too many threads for Valgrind leave what was counted, and name the option" {
    run profile --max-threads=5 "$(native limits)" threads
    equal "$status, $(spins Ir)" "1, 1 0 0"
    [[ $(record incomplete) == *"limit of 5. Raise it with --max-threads." ]]
}

@test "anything else that Valgrind gives up on leaves what was counted" {
    run profile "$(native limits)" clone
    equal "$status, $(spins Ir)" "1, 1 0 0"
    [[ $(record incomplete) == "Valgrind could not go on"* ]]
}
