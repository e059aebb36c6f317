#!/usr/bin/env bats
# Under record, a program behaves as it does without it, and no recording is lost.
# shellcheck disable=SC2154,SC2016 # run sets $stderr; the quoted text is for other shells

bats_require_minimum_version 1.5.0
load ../profile
load reports

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    needs=$(native ordinary-needs)
}

# alike [OPTION...] -- COMMAND...: fails unless record gives the output and status of a plain run.
alike() {
    local plain=0 recorded=0 words=("$@")
    while [[ $1 != -- ]]; do
        shift
    done
    timeout -s KILL 60 env -i PATH=/usr/local/bin:/usr/bin:/bin "${@:2}" >plain 2>plain.errors || plain=$?
    tcgprof record -q "${words[@]}" >recorded 2>errors || recorded=$?
    cat errors
    equal "$recorded" "$plain"
    diff plain recorded
    grep -v '^tcgprof: ' errors >recorded.errors || true
    diff plain.errors recorded.errors
}

# with_small_disk COMMAND...: runs it where the folder "small" is a disk of 16 KiB.
with_small_disk() {
    mkdir -p small
    unshare --map-root-user --mount sh -c 'mount -t tmpfs -o size=16k none small && exec "$@"' sh "$@"
}

@test "by default the command has real time, randomness and ids, and -d pins them" {
    local show='date +%Y; od -An -N8 -tx8 /dev/urandom; echo $$'
    for copy in 1 2; do
        tcgprof record -- sh -c "$show" >real$copy 2>notes
        tcgprof record -d -- sh -c "$show" >pinned$copy
    done
    equal "$(grep -c 'may not repeat.*--deterministic=full' notes)" 1
    equal "$(sort real1 real2 | uniq -d)" "$(date +%Y)"
    cmp pinned1 pinned2
    equal "$(head -n 1 pinned1)" 2023
    for option in --deterministic --deterministic=full -gd; do
        tcgprof record $option -o profile -- true
        equal "$(record deterministic)" full
    done
}

@test "a command is recorded as the profile that it is compared with was" {
    tcgprof record -d --count-rep=pass -t --branch-sim=yes -o old -- qemu-x86_64 "$needs" name
    run -0 --separate-stderr tcgprof diff old -- qemu-x86_64 "$needs" name
    [[ $output == *"No difference"* && $stderr != *"options differ"* ]]
    run -0 --separate-stderr tcgprof diff --count-rep=once old -- qemu-x86_64 "$needs" name
    [[ $stderr == *"options differ"* ]]
}

@test "a handler can be set for every signal" {
    for qemu in qemu-x86_64 "$(part qemu-11.1)/qemu-x86_64" env; do
        alike -- "$qemu" "$needs" every-signal
        equal "$(<recorded)" "0 refused"
    done
}

@test "a signal that is usually a fault can be sent while the program computes" {
    for number in 4 5 7 8 11 31; do
        alike -- "$needs" sent $number
        equal "$(<recorded)" "wrong 0, signals 20"
    done
    alike -- qemu-x86_64 "$needs" sent 5
    alike -t --engine=vex -- "$needs" sent 31
}

@test "SIGTSTP stops a process that computes or sleeps" {
    for level in qemu full; do
        for state in busy asleep; do
            alike --deterministic=$level -- "$needs" stops $state
            equal "$(<recorded)" "stopped by 20, ended by 15"
        done
    done
}

@test "floating point keeps its modes and flags, or the VEX engine says that it cannot" {
    for mode in rounding flags flush-to-zero; do
        alike -- "$needs" $mode
        [[ $(<recorded) == *1 && ! -s errors ]]
        run -0 tcgprof record -t --engine=vex -- "$needs" $mode
        [[ $output == *"which the VEX engine cannot give it"* ]]
    done
}

@test "an instruction that is sure to fault is counted by neither engine" {
    engines_agree --deterministic=full "$needs" misaligned
}

@test "the program sees no descriptor of ours, however many programs it executes" {
    alike -- /bin/sh -c 'echo hi >&3' 3>&-
    alike -- /bin/sh -c '/bin/echo hi >&-'
    alike -- /bin/sh -c 'sh -c "ls /proc/self/fd"'
    printf '#!/bin/sh\n[ $1 = 0 ] && echo done || exec $0 $(($1 - 1))\n' >chain
    chmod +x chain
    (ulimit -n 64 && tcgprof record -- ./chain 100 >recorded)
    equal "$(<recorded)" "done"
}

@test "limits that a program sets reach the programs that it executes" {
    alike -- /bin/sh -c 'ulimit -n 64; ulimit -s 4096; sh -c "ulimit -Sn; ulimit -Hn; ulimit -s"'
    equal "$(xargs <recorded)" "64 64 4096"
}

@test "a program keeps the name it was given, however it is executed" {
    cp "$needs" ./-odd
    for way in link descriptor -odd; do
        alike -- "$needs" again $way
        [[ $(<recorded) == "another name" && ! -s errors ]]
    done
    alike -- /bin/sh -c 'TMPDIR=/nowhere ls missing'
}

@test "a program starts in a folder that has been deleted" {
    alike -- /bin/sh -c 'mkdir gone; cd gone; rmdir ../gone; /bin/echo hi'
    [[ $(<recorded) == hi && ! -s errors ]]
}

@test "a child that changes its user is counted" {
    [ "$(id -u)" = 0 ] || skip "only root can change its user"
    alike -o profile -- setpriv --reuid 54321 id -u
    [[ $(<recorded) == 54321 && ! -s errors ]]
    grep -q '/id$' profile
}

@test "a setuid child runs, and record says that it is not counted" {
    cp /bin/echo .
    chmod u+s echo
    alike -d -o profile -- /bin/sh -c './echo hi; exit 4'
    grep -q './echo ran without the tool and is not counted, because it is setuid' errors
    equal "$(record reproducible)" no
}

@test "a child that is killed, or left out, gets a warning" {
    run -0 tcgprof record -- sh -c 'sleep 100 & kill -9 $!; wait; :'
    [[ $output == *"there is no profile of 1 of the program's children"* ]]
    run -0 tcgprof record -t --trace-children-skip='*/true' -- sh -c '/bin/true; :'
    [[ $output == *"/bin/true ran without the tool"* ]]
}

@test "a failure after a refused call is put down to us, and no other failure is" {
    run -1 tcgprof record -- "$needs" io-uring
    [[ $output == *"tcgprof refuses io_uring"* ]]

    local qemu=(qemu-system-x86_64 -nodefaults -display none)
    truncate -s 1M disk
    run -1 tcgprof record -- "${qemu[@]}" -sandbox on
    [[ $output == *"tcgprof refuses seccomp"*"Leave out -sandbox"* ]]
    run -1 tcgprof record -- "${qemu[@]}" -drive file=disk,format=raw,aio=io_uring -kernel missing
    [[ $output == *"tcgprof refuses io_uring"*"aio=threads"* ]]
    run -1 tcgprof record -- "${qemu[@]}" -kernel missing
    [[ $output != *"tcgprof refuses"* ]]
}

@test "a recording that does not fit on its disk is kept elsewhere" {
    mkdir kept
    TMPDIR=$PWD/kept run -125 with_small_disk timeout -s KILL 60 "$TCGPROF" record -o small/profile -- \
        qemu-x86_64 "$needs" name
    [[ $output == *"No space left on device; the profile is kept as $PWD/kept/callgrind.out."* ]]
    sound kept/callgrind.out.*
}

@test "a full TMPDIR does not trouble record, and check says that it is full" {
    printf 'name,command\nloud,seq 100000\n' >suite.csv
    TMPDIR=$PWD/small with_small_disk sh -c 'seq 100000 >small/fill; exec "$@"' sh \
        timeout -s KILL 60 "$TCGPROF" record -o profile -- qemu-x86_64 "$needs" name
    sound profile
    TMPDIR=$PWD/small run -3 with_small_disk timeout -s KILL 60 "$TCGPROF" check suite.csv --save results
    [[ $output == *"the disk of TMPDIR"* ]]
}

@test "one SIGTERM ends the children that the command leaves, and saves their counts" {
    timeout -s KILL 60 "$TCGPROF" record -o profile -- sh -c 'sleep 100 & : >started; wait' 2>errors &
    local timer=$! status=0
    until [ -e started ]; do
        sleep 0.1
    done
    sleep 1
    kill "$(pgrep -P $timer)"
    wait $timer || status=$?
    equal $status 143
    lacks 'no profile' errors
}

@test "record says what it waits for when the command leaves a process running" {
    run -0 tcgprof record -- sh -c 'sleep 3 &'
    [[ $output == *"the command has ended, but processes that it started have not"* ]]
}
