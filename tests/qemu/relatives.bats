#!/usr/bin/env bats
# Under --deterministic=full, processes and timers behave as they do without the tool, and a run
# that says it repeats does.
# shellcheck disable=SC2154,SC2016 # run sets $stderr; the quoted text is for other shells

bats_require_minimum_version 1.5.0
load ../profile
load ../cli/reports

# verdict PROFILE: prints "yes", or "no" and the kinds of noise.
verdict() {
    { record reproducible "$1" && record noise "$1" | cut -d ' ' -f 1 | sort -u; } | xargs
}

# both_ways FUNCTION: calls it with the program "relatives", and again with QEMU before that.
both_ways() {
    "$1" "$(native repeat/relatives)"
    "$1" "$(part qemu-11.1)/qemu-x86_64" "$(native repeat/relatives)"
}

@test "clocks, timers, polls and ids among relatives keep Linux's promises" {
    holds() {
        for name in wait-takes-time hears-time cancelled-timer alarm-shares-timer cpu-timer \
            sleepless-clock childs-cpu-clock threads-signalfd shared-tokens paths-with-pid \
            affinity-of-nobody orphan; do
            run -0 --separate-stderr tcgprof record -d -- "$@" $name
            equal "$output" $name
        done
    }
    both_ways holds
}

@test "what no level pins makes the verdict no, and names its kind" {
    says_no() {
        while read -r name status kind; do
            run -"$status" tcgprof record -d -o profile -- "$@" "$name" </dev/null
            [[ $output == *"the counts may not repeat"* && $(verdict profile) == no*"$kind"* ]]
        done <<'END'
terminates 0 signal
kills 0 lost
dies-of-timer 142 signal
polls-file 0 outside
file-time 0 file-time
orphan 0 outside
END
    }
    both_ways says_no
}

@test "a process that only waits for its children repeats, and so does the time of its output" {
    says_yes() {
        for copy in first second; do
            tcgprof record -d -o $copy -- "$@" waits-in-turn wait-takes-time stream-time >output
        done
        equal "$(verdict first)" yes
        cmp first second
    }
    both_ways says_yes
}

@test "a run that an interrupt ends does not say that it repeats" {
    run timeout --preserve-status -s TERM 2 timeout -s KILL 60 "$TCGPROF" record -d -o profile -- \
        sh -c 'while :; do :; done'
    equal "$status $(verdict profile)" "143 no signal"
}

@test "a shell's loop until a date ends, since waiting for a child takes the child's time" {
    run -0 --separate-stderr tcgprof record -d -- sh -c \
        'end=$(($(date +%s) + 1)) n=0; while [ $(date +%s) -lt $end ]; do sleep 0.4; n=$((n + 1)); done; echo $n'
    equal "$output" 3
}

@test "each random family ends, and gives the same bytes twice or says no both times" {
    # shellcheck disable=SC2153 # profile.bash sets SEED
    local family seed repeated=0 refused=0 first=$((SEED * 1000))
    family=$(native repeat/random-family)
    for ((seed = first; seed < first + ${TCGPROF_FAMILIES:-36}; seed++)); do
        for copy in first second; do
            rm -rf mark lock timed
            tcgprof record -d -q -o $copy -- "$family" $seed >/dev/null 2>&1
        done
        echo "seed $seed: $(verdict first); $(verdict second)"
        if [[ $(verdict first) == yes || $(verdict second) == yes ]]; then
            diff first second
            repeated=$((repeated + 1))
        else
            refused=$((refused + 1))
        fi
    done
    ((repeated >= 4 && refused >= 4))
}
