#!/usr/bin/env bats
# record, stability, and reports that record for themselves.
# shellcheck disable=SC2154,SC2016 # run sets $stderr; the quoted text is for other shells

bats_require_minimum_version 1.5.0
load ../common
load reports

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    loop=$(guest x86_64 opcodes/loop -nostdlib)
}

# The guest's instructions: 5 before the loop, 6 in each of 1,000 passes, and 3 after it.
LOOP_GI=6008

@test "record gives the same counts from another folder, environment and installation" {
    nbody=$(guest x86_64 nbody)
    run -0 tcgprof record -d -- qemu-x86_64 "$nbody" 5
    [[ $output == *"saved callgrind.out.tcgprof"*"time and randomness were pinned"* ]]

    other=$PWD/some/other/much/longer/place
    mkdir -p "$other/bin" "$other/libexec"
    cp "$TCGPROF" "$other/bin/"
    cp -rL "$TOOL_DIR" "$other/libexec/"
    mapfile -t variables < <(seq -f 'VARIABLE_%g=value' 300)
    (cd "$other" && env "${variables[@]}" timeout -s KILL 120 bin/tcgprof record -d -o "$OLDPWD/second" \
        -- qemu-x86_64 "$nbody" 5)

    run -0 tcgprof diff callgrind.out.tcgprof second
    [[ $output == *"No difference: each has"* && $output != *warning* ]]
    [ "$(tcgprof diff --by line --format=csv callgrind.out.tcgprof second | wc -l)" -eq 1 ]
    cmp callgrind.out.tcgprof second
}

@test "the command sees a fixed PATH, QEMU_* and what --env gives" {
    QEMU_CPU=max SECRET=1 PASSED=2 run -0 --separate-stderr tcgprof record --env PASSED --env 'SET=a b' -- env
    same "$(grep -v '^LD_PRELOAD=\|^VALGRIND_' <<<"$output")" <<'END'
PASSED=2
PATH=/usr/local/bin:/usr/bin:/bin
QEMU_CPU=max
SET=a b
END
}

@test "tool options add to record's own, and override them" {
    tcgprof stat --format=json -t --deterministic=qemu -t --branch-sim=yes -- qemu-x86_64 "$loop" |
        jq -e ".deterministic == \"qemu\" and .events.Bcm > 0 and .events.Gi == $LOOP_GI"
    [ ! -e callgrind.out.tcgprof ]
}

@test "a report that records turns on the simulation for its event" {
    callers=$(guest x86_64 pictures/callers -nostdlib)
    tcgprof record -q -t --branch-sim=yes -t --cache-sim=yes -o p -- "$callers"
    for report in 'top --sort Bcm -e Dr' 'calls -e Bcm f1' 'annotate -e Dr --source f1'; do
        read -ra words <<<"$report --format=csv"
        tcgprof "${words[@]}" p >expected
        tcgprof "${words[@]}" -- "$callers" | diff expected -
    done
    [[ $(tcgprof diff -e Bcm p -- "$callers") == *'No difference'* ]]
    tcgprof stability -n 2 -e Bcm --format=json -- "$callers" | jq -e '.rows[0].tcgprof > 0'
}

@test "record adds up the processes of a run, and passes on its status" {
    run -7 tcgprof record -o p -- sh -c 'qemu-x86_64 "$0" & qemu-x86_64 "$0"; wait; exit 7' "$loop"
    [[ $output == *"the program exited with status 7"* ]]
    tcgprof stat --format=json p |
        jq -e ".events.Gi == 2 * $LOOP_GI and (.phases | map(.Ir) | add) == .events.Ir"
    [ "$(rows .calls top --by helper --keep helper_divsd p)" -eq 2000 ]
    run -0 --separate-stderr callgrind_annotate --auto=no p
    [[ -z $stderr && $output == *"[guest]$loop:jit:_start"* ]]
    [ "$(rows .file top --by guest --keep jit:_start p)" = "$loop" ]
}

@test "a report with nothing to show says why" {
    run -0 tcgprof top --by helper -- true
    [[ $output == *'no helper was called in the recording, which does not seem to be a profile of QEMU'* ]]
    refused --jit-detail=function calls jit:_start -t --jit-detail=buffer -- qemu-x86_64 "$loop"
}

@test "record's own failures give 125, and keep the old profile" {
    echo old >p
    run -125 tcgprof record -o p -- no-such-program
    [[ $output == *"cannot run no-such-program: it is not in PATH"* ]]
    run -125 tcgprof record -- "$(guest aarch64 empty)"
    [[ $output == *"is for another processor"*"Put its QEMU before it"* ]]
    run -125 tcgprof record -o p -t --no-such-option -- true
    [[ $output == *--no-such-option* ]]
    run -125 tcgprof record -o absent/p -- touch ran
    [[ $output == *"cannot write absent/p"* && ! -e ran && $(<p) == old ]]
    run -125 tcgprof record true
}

@test "a report gives 3 if its command fails, and keeps the command's output out of its own" {
    run -3 --separate-stderr tcgprof stat --format=json -- sh -c 'echo noise; exit 1'
    jq -e '.ended == {how: "exit", code: 1}' <<<"$output"
    [[ $stderr == *noise* ]]
}

@test "on a terminal record shows progress, and Ctrl-C leaves a profile" {
    terminal() { tmux -S "$BATS_TEST_TMPDIR/tmux" -f /dev/null "$@"; }
    appears() {
        for _ in {1..300}; do
            terminal capture-pane -p | grep -q "$1" && return
            sleep 0.2
        done
        return 1
    }
    terminal new-session -d -x 100 -y 20 timeout --foreground -s KILL 100 bash -c \
        'trap : INT; "$0" record -o p -- qemu-x86_64 "$1" 100000000; echo "status $?"; read -r' \
        "$TCGPROF" "$(guest x86_64 nbody)"
    appears 'recording: [3-9] s'
    terminal send-keys C-c
    appears 'status 130'
    terminal send-keys Enter
    tcgprof stat --format=json p | jq -e '.ended == {how: "signal", code: 2} and .events.Ir > 0'
}

@test "stability finds no spread, and shows Callgrind and native runs beside it" {
    # Stands in for a machine with counters, which a virtual one seldom has.
    mkdir bin
    printf '#!/bin/sh\necho "1234,,instructions:u,5,100.00,," >&2\n' >bin/perf
    chmod +x bin/perf
    PATH=$PWD/bin:$PATH tcgprof stability -n 2 --callgrind --native --format=json -- qemu-x86_64 "$loop" >report
    jq -e '.stable and (.rows | map(.run)) == [1, 2, "mean", "sd", "cv_percent"]
        and .rows[0].tcgprof == .rows[2].tcgprof and .rows[3].tcgprof == 0
        and (.rows[0] | .callgrind / .tcgprof > 0.8 and .callgrind / .tcgprof < 1.25
            and .elapsed_ms > 0 and .cpu_ms > 0 and .perf_instructions == 1234)' report
}

@test "stability names the function that varied, with the statistics and a cause" {
    cat >grows.c <<'END'
#include <stdio.h>
__attribute__((noinline)) static void work(long n) { while (n--) asm volatile(""); }
int main(void) { FILE *f = fopen("log", "a"); fputc('x', f); work(1000 * ftell(f)); printf("%ld", ftell(f)); }
END
    cc -O1 -static -o grows grows.c
    run -1 tcgprof stability -n 3 -j 1 --format=json -- ./grows
    jq -e '(.stable | not) and .varied[0].function == "work" and (.causes | any(test("output differed")))
        and ([.rows[].tcgprof] as [$a, $b, $c, $mean, $sd, $cv] | ($mean - ($a + $b + $c) / 3 | fabs) < 0.01
            and ($sd / (($c - $a) / 2) - 1 | fabs) < 0.01 and ($cv / (100 * $sd / $mean) - 1 | fabs) < 0.001)' \
        <<<"$output"
    run -3 tcgprof stability -n 2 -- sh -c 'echo broken >&2; exit 4'
    [[ $output == *"ended with status 4"*broken* ]]
}

@test "each run of stability has a temporary folder of its own" {
    # shellcheck disable=SC2016 # for the command's shell
    tcgprof stability -n 2 -j 2 -- sh -c 'set -C; : >"${TMPDIR:?}/same-name"'
}

@test "every file of a run whose name begins with the profile's is added up" {
    # shellcheck disable=SC2016 # for the command's shell; its TMPDIR is in the run's folder
    printf '%s\n' name,command 'row,sh -c '\''cp "$0" "$TMPDIR/../profile.7.any-name"'\'" $BY_HAND" >suite.csv
    tcgprof check suite.csv --save results.csv
    grep -E '^row,,helper,helper_mulsd,40,4000,' results.csv
}

@test "a call that is open at a fork is counted once" {
    cc -O -static -x c -o forks - <<'END'
#include <sys/wait.h>
#include <unistd.h>
__attribute__((noipa)) void spawn(void)
{
    for (int i = 0; i < 5; i++) {
        fork() ? (void)wait(0) : _exit(0);
    }
}
int main(void) { spawn(); return 0; }
END
    tcgprof record -q -o native -- ./forks
    [[ $(tcgprof calls spawn native | sed -n 2p) == *' 1 call'* ]]
    tcgprof record -q -g -o guest -- qemu-x86_64 ./forks
    [[ $(tcgprof calls jit:spawn guest | sed -n 2p) == *' 1 call'* ]]
    [[ $(tcgprof calls jit:fork guest | sed -n 2p) == *' 5 calls'* ]]
}

@test "a toggle that matches nothing gets a warning" {
    run -0 tcgprof record -o p -t --toggle-collect=no_such_function -- true
    [[ $output == *"counting was never switched on"*jit:NAME* ]]
}

@test "a child's limit on the size of files does not cost it its profile" {
    run -0 tcgprof record -o p -- sh -c '(ulimit -f 8; exec echo ran); true'
    [[ $output != *'no profile'* ]]
}
