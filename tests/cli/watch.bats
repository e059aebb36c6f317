#!/usr/bin/env bats
# watch, in a real terminal: a tmux server of the test's own.

bats_require_minimum_version 1.5.0
load ../common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    qemu=$(part qemu-debug)
    halves=$(guest x86_64 pictures/halves)
}

teardown() {
    [[ ! -S socket ]] || terminal kill-server
}

terminal() {
    tmux -S socket -f /dev/null "$@" 3>&-
}

# shows PATTERN...: whether each matches a line of the file "screen", or after a "!" matches none
shows() {
    local pattern
    for pattern; do
        if [[ $pattern == !* ]]; then
            ! grep -qE -- "${pattern#!}" screen || return
        else
            grep -qE -- "$pattern" screen || return
        fi
    done
}

# await PATTERN...: until the screen shows all that at once. It can be caught half drawn.
await() {
    for _ in {1..600}; do
        terminal capture-pane -p >screen
        ! shows "$@" || return 0
        sleep 0.1
    done
    cat screen
    return 1
}

start_watching() {
    cat >session <<END
echo 'what was there before'
stty -g >before
'$TCGPROF' watch --interval 0.2 --duration 600 -- '$qemu' '$halves' 20000 -1
status=\$?
stty -g >after
echo "status \$status"
sleep 100
END
    terminal new-session -d -x 100 -y 30 sh session
    await 'float64_div'
}

assert_sane_and_saved() {
    await '^status 0$'
    grep -x 'what was there before' screen
    cmp before after
    [[ $(terminal display -p '#{alternate_on} #{cursor_flag} #{wrap_flag}') == '0 1 1' ]]
    "$TCGPROF" export callgrind.out.tcgprof | grep ';jit:second_half;helper_divsd '
}

@test "keys choose the view, and q saves the profile and leaves the terminal sane" {
    start_watching
    await '^init +0 +0.00%'
    terminal send-keys g
    await '100.00% .* jit:second_half$' '^last [0-9.]+ s: ' '!jit:first_half'
    terminal send-keys wh
    await ' 20,000 +helper_mulsd$' '^whole run'
    terminal send-keys q
    assert_sane_and_saved
}

@test "the view follows a resize, and Ctrl-C leaves the terminal sane" {
    start_watching
    await '^init +0 +0.00%'
    terminal resize-window -x 60 -y 10
    await 'float64_div' '^running: ' '!^dispatch'
    head -n 1 screen | grep '^running: '
    terminal resize-window -x 100 -y 30
    await '^dispatch'
    terminal send-keys C-c
    assert_sane_and_saved
}

@test "watching does not change the counts" {
    # How much work lasts for two views depends on the machine.
    for count in 1500000 6000000 24000000 96000000; do
        "$TCGPROF" watch -o watched --interval 0.1 -- "$qemu" "$halves" "$count" "$count" >views
        (($(grep -c '^running: ' views) < 2)) || break
    done
    (($(grep -c '^running: ' views) >= 2))
    "$TCGPROF" record -o recorded -- "$qemu" "$halves" "$count" "$count" \
        </dev/null >out 2>errors
    grep -x 'both halves done' views
    cmp recorded watched
}

@test "a program that exits when it is stopped has a whole profile" {
    run -0 timeout -s KILL 60 "$TCGPROF" watch --duration 3 -- sh -c 'trap "exit 0" TERM; while :; do :; done'
    [[ $output == *'stopped, and saved'* && $output != *'only part of a run'* ]]
}

@test "--duration stops a program that is blocked, and a failure gives status 3" {
    mkfifo unwritten
    run -0 timeout -s KILL 60 "$TCGPROF" watch --duration 3 -- cat unwritten
    [[ $output == *'stopped, and saved callgrind.out.tcgprof'* ]]
    run -3 "$TCGPROF" watch -- "$halves"
    [[ $output == *'exited with status 2'* ]]
}
