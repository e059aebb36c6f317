#!/usr/bin/env bats
# check running small native programs: what it counts, and what it never lets pass.

bats_require_minimum_version 1.5.0
load ../common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir perf tmp
    export TMPDIR=$PWD/tmp
    cp "$(guest x86_64 pictures/callers -nostdlib)" "$(guest x86_64 pictures/halves)" perf/
}

suite() {
    printf '%s\n' name,command "$@" >perf/suite.csv
}

check() {
    timeout -s KILL 120 "$TCGPROF" check perf/suite.csv --baseline baseline.csv "$@"
}

@test "a baseline has the counts worked out by hand, and paths are relative to the suite" {
    suite 'callers,./callers'
    check --update
    grep -E '^callers,,function,f1,,22600,' baseline.csv
    grep -E '^callers,,function,main,,2902,' baseline.csv
    check --limit 0
    [[ ! -e tcgprof-profiles && -z $(ls tmp) ]]
}

@test "forked processes are added up, each once" {
    suite "thrice,sh -c './callers & ./callers; ./callers; wait'"
    check --update
    grep -E "^thrice,,function,f1,,$((3 * 22600))," baseline.csv
}

@test "a command is split as a shell would, but no shell expands it" {
    # shellcheck disable=SC2016 # must stay as it is
    suite 'words,touch "a b" $HOME *\;'
    check --update
    [[ -f 'perf/a b' && -f perf/\$HOME && -f 'perf/*;' ]]
}

@test "each run has a temporary folder of its own" {
    # shellcheck disable=SC2016 # for the benchmark's shell
    local command='sh -c '\''set -C; : >"${TMPDIR:?}/same-name"'\'
    suite "one,$command" "two,$command"
    check --update -j2
    check --limit 0
    [[ -z $(ls tmp) ]]
}

@test "a regression keeps its profile, until the row passes again" {
    suite 'halves,./halves 1000 1000'
    check --update
    suite 'halves,./halves 1000 9000'
    run -1 check
    [[ $output == *'the command changed: it was ./halves 1000 1000'* ]]
    grep -A1 '^cause' <<<"$output" | grep '^second_half '
    callgrind_annotate tcgprof-profiles/callgrind.out.halves.new | grep second_half
    check --limit 1000%
    [[ -z $(ls tcgprof-profiles) ]]
}

@test "a limit on a simulated event turns the simulation on" {
    suite 'callers,./callers'
    check --update --limit '0 Bcm'
    run -0 --separate-stderr check --limit '0 Bcm' --format json
    jq -e '.benchmarks[0] | .event == "Bcm" and .new > 0 and .change == 0' <<<"$output"
}

@test "a run that fails, crashes, is absent or is cut short never passes, nor updates" {
    suite 'callers,./callers'
    check --update
    cp baseline.csv before.csv
    suite 'callers,./callers' "fails,sh -c 'echo no input >&2; exit 7'" \
        "crashes,sh -c 'kill -SEGV \$\$'" 'absent,./absent' 'bare,callers' \
        "guestless,$(part qemu-11.1)/qemu-x86_64 ./absent" \
        "killed,sh -c '(kill -KILL \$\$); sleep 1'"
    run -3 check --update -j2
    [[ $output == *'fails failed: it exited with status 7, and last said: no input'* ]]
    [[ $output == *'guestless failed: '*'last said: Error while loading '*'No such file'* ]]
    [[ $output == *'crashes failed: it was killed by signal 11'* ]]
    [[ $output == *'absent failed: cannot run perf/./absent'* ]]
    [[ $output == *'bare failed: cannot run callers: it is not in PATH; put ./ before it'* ]]
    [[ $output == *'killed failed: its profile is incomplete'* ]]
    cmp baseline.csv before.csv
}

@test "a run that times out, or counts nothing, never passes" {
    suite 'endless,./halves -1 0'
    run -3 check --update --timeout 0.5
    [[ $output == *'timed out after 0.5 s'* ]]
    suite 'callers,./callers'
    run -3 check --update -t --collect-atstart=no
    [[ $output == *'counted zero Ir'* && ! -e baseline.csv ]]
}

valgrinds() {
    pgrep -fc -- "--tool=tcgprof .*--alias=[^ ]*=$PWD/perf "
}

# await COUNT: until so many of this test's Valgrinds are running
await() {
    for _ in {1..300}; do
        [[ $(valgrinds) != "$1" ]] || return 0
        sleep 0.1
    done
    return 1
}

@test "killing --update leaves the old baseline whole, and no process or folder" {
    local signal pid ending
    suite 'callers,./callers'
    check --update
    cp baseline.csv before.csv
    suite 'callers,./halves 1 1' 'one,./halves -1 0' 'two,./halves -1 0' 'three,./halves -1 0'
    for signal in TERM KILL; do
        "$TCGPROF" check perf/suite.csv --baseline baseline.csv --update -j3 --timeout 60 \
            2>log 3>&- &
        pid=$! ending=0
        until grep -q 'callers: ' log; do
            kill -0 "$pid"
            sleep 0.1
        done
        await 3
        kill -"$signal" "$pid"
        wait "$pid" || ending=$?
        ((ending == 128 + $(kill -l "$signal")))
        await 0
        cmp baseline.csv before.csv
        timeout 30 sh -c 'until rmdir tmp; do sleep 0.1; done'
        mkdir tmp
    done
}

@test "a QEMU that is missing or ambiguous is refused before anything runs" {
    printf '%s\n' name,target,command 'first,,touch ran' a,arm,prog b,mips,prog >perf/suite.csv
    mkdir qemus
    run -2 check --update --qemu-dir qemus
    [[ $output == *'qemus has no qemu-arm'* ]]
    cp /bin/true qemus/qemu-arm-static
    cp /bin/true qemus/qemu-execve-arm
    run -2 check --update --qemu-dir qemus
    [[ $output == *'both qemus/qemu-arm-static and qemus/qemu-execve-arm'* ]]
    run -2 check --update --qemu-dir qemus/qemu-arm-static
    [[ $output == *'several targets'* && ! -e perf/ran ]]
}

@test "check and diff name the variables that differ, and not the temporary folder or any value" {
    suite 'callers,./callers'
    check --update --env SAME=1 --env TOKEN=first-secret
    run -0 check --env SAME=1 --env TOKEN=other-secret --env MORE=1
    [[ $output == *$'callers: the environment differs in MORE (newly set), TOKEN\n'* ]]
    "$TCGPROF" record -o old --env TOKEN=first-secret -- perf/callers
    run -0 "$TCGPROF" diff old --env TOKEN=other-secret -- perf/callers
    [[ $output == *$'the environment differs in TOKEN\n'* ]]
    run -1 grep secret old baseline.csv - <<<"$output"
}
