#!/usr/bin/env bats
# However a guest ends, it leaves a whole profile, and the output and status of a plain run.

load ../profile

endings() {
    unchanged qemu-x86_64 "$(guest x86_64 endings)" "$@"
}

@test "a guest that dies of SIGSEGV ends at once" {
    UNDER_TIMEOUT=60 unchanged qemu-x86_64 "$(guest x86_64 dies-by-segv)"
    equal "$(record ended)" "signal 11"
    (($(self jit:__libc_start_main Gi) + $(self jit:__libc_start_main_impl Gi) > 0))
}

@test "it does so on QEMU 10 under Valgrind 3.27 too" {
    qemu=$(part qemu-10.0)/qemu-aarch64
    BUILD=$(build_327) UNDER_TIMEOUT=60 unchanged "$qemu" "$(guest aarch64 dies-by-segv)"
    equal "$(record ended)" "signal 11"
}

@test "a guest dies of its own faults, and of signals that it raises" {
    while read -r name arguments; do
        # shellcheck disable=SC2086 # several words
        endings $arguments </dev/null
        equal "$(record ended), $(spins Gi)" "signal $(kill -l "$name"), 1 0 0"
    done <<'END'
FPE divide
ILL illegal
ABRT raise 6
BUS raise 7
USR1 raise 10
END
}

# interrupt STATE SIGNAL
interrupt() {
    local status=0
    rm -f pid
    profile qemu-x86_64 "$(guest x86_64 endings)" await "$1" 3>&- &
    while [[ ! -s pid ]] && kill -0 $!; do
        sleep 0.1
    done
    kill -s "$2" "$(cat pid)"
    wait $! || status=$?
    equal "$status" $((128 + $(kill -l "$2")))
    equal "$(record ended), $(spins Gi)" "signal $(kill -l "$2"), 1 0 0"
}

@test "a guest can be interrupted, busy or asleep" {
    interrupt busy INT
    interrupt asleep TERM
}

@test "a guest's execve leaves a whole profile" {
    endings exec "$(native endings)" exit 4
    equal "$(record ended), $(spins Gi profile*)" "exec, 1 0 0"
}

@test "a guest's failed execve loses and doubles nothing" {
    endings exec ./missing
    equal "$(record ended), $(spins Gi profile*)" "exit 7, 1 0 1"
}

@test "a guest's fork gives two files that add up to the run" {
    endings fork
    equal "$(spins Gi), $(spins Gi profile.[0-9]*)" "1 0 1, 0 1 0"
    equal "$(phase init Ir profile.[0-9]*)" 0
}

@test "record adds up a guest, its child, and the QEMU that the child executes" {
    guest=$(guest x86_64 endings)
    "$TCGPROF" record -o profile -- qemu-x86_64 "$guest" fork "$(command -v qemu-x86_64)" "$guest" \
        exit 4 >stdout
    equal "$(cat stdout)" "child: 4"
    equal "$(spins Gi)" "2 2 1"
}

@test "a guest with a reserved address space of a terabyte runs" {
    unchanged qemu-aarch64 -R 0x10000000000 "$(guest aarch64 empty)" 1
    equal "$(record ended)" "exit 0"
}

@test "guest memory too large for Valgrind marks the profile incomplete" {
    run profile qemu-system-x86_64 -nodefaults -display none -m 200G -M memory-backend=ram \
        -object memory-backend-ram,id=ram,size=200G,reserve=off
    equal "$status" 1
    [[ $(record incomplete) == *"200 GiB"*-m* ]]
}
