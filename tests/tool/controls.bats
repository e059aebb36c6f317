#!/usr/bin/env bats
# Callgrind's options, client requests and monitor commands. controls.c runs spin_100 in set_up,
# spin_2000 twice in work, and spin_30000 in tear_down.

load ../profile

# parts NAME: prints the spins of each dump in turn, and then of the last file.
parts() {
    local file
    for file in "$1".[0-9] "$1"; do
        [[ ! -f $file ]] || spins Ir "$file"
    done | paste -sd ,
}

# gives PARTS LETTERS [OPTION...]: both tools must give these parts.
gives() {
    profile "${@:3}" "$(native controls)" "$2"
    equal "$(parts profile)" "$1"
    rm -f theirs*
    callgrind "${@:3}" "$(native controls)" "$2"
    equal "$(parts theirs)" "$1"
}

@test "--toggle-collect counts only inside the outermost call" {
    gives "0 2 0" .. --toggle-collect=work
    equal "$(total Ir)" "$(total Ir theirs)"
    gives "1 0 1" .. --toggle-collect='s?t_up' --toggle-collect='tear*'
}

@test "--toggle-collect can leave a function out" {
    gives "1 0 1" .. --toggle-collect=work --collect-atstart=yes
}

@test "--collect-atstart=no and --instr-atstart=no count nothing" {
    for option in --collect-atstart=no --instr-atstart=no; do
        profile $option "$(native controls)"
        equal "$(total Ir)" 0
    done
}

@test "--dump-before and --dump-after split the run, and lose nothing" {
    profile "$(native controls)" ..
    whole=$(total 'Ir Bc Bi')
    gives "1 0 0,0 2 0,0 0 1" .. --dump-after=set_up --dump-before=tear_down
    equal "$(total 'Ir Bc Bi' profile*)" "$whole"
    equal "$(record ended profile.1), $(record ended)" "dump, exit 0"
    grep -q '^desc: Trigger: .*set_up' profile.1
    grep -qx 'part: 2' profile.2
}

@test "--zero-before drops what came before" {
    gives "0 0 1" .. --zero-before=tear_down
    equal "$(calls main tear_down)" 1
}

@test "the requests to dump and zero work" {
    gives "1 0 0,0 2 0,0 0 1" dl
    grep -q '^desc: Trigger: .*a label\\x0aevents: Xx$' profile.2
    gives "0 2 0,0 0 1" zd
}

@test "a pattern that dumps or zeroes gets a warning only if it never matches" {
    profile --zero-before=set_up --zero-before=set_upp --dump-before=wrok --dump-after='wor?' \
        --dump-after=jit:work "$(native controls)" ..
    equal "$(sed -n 's/^# tcgprof: warning \(.*\) had no effect.*/\1/p' profile | xargs)" \
        '--dump-before=wrok --dump-after=jit:work --zero-before=set_upp'
    grep -q 'warning: --zero-before=set_upp had no effect' log
}

@test "the request to toggle collection works" {
    gives "1 0 1" tt
    gives "0 2 0" tt --collect-atstart=no
}

@test "the requests to start and stop instrumentation work" {
    gives "0 2 0" +- --instr-atstart=no
    profile "$(native controls)" -+
    equal "$(spins Ir)" "1 0 1"
}

@test "--separate-threads=yes writes a file per thread" {
    under tcgprof -q --separate-threads=yes --tcgprof-out-file=profile "$(native stacks)" 2 threads
    sound profile*
    equal "$(echo profile*)" "profile-01 profile-02 profile-03"
    equal "$(spins Ir profile-01),$(spins Ir profile-02),$(spins Ir profile-03)" "0 1 1,1 0 0,1 0 0"
    grep -qx 'thread: 2' profile-02
}

# Starts controls, which waits before and after work() until go_on is called.
start_waiting() {
    mkfifo input output
    under tcgprof -q --vgdb=yes --vgdb-prefix="$PWD/vgdb" --tcgprof-out-file=profile "$@" \
        "$(native controls)" ww <input >output 3>&- &
    job=$!
    exec 7>input 8<output
    read -r pid <&8
}

go_on() {
    echo >&7
    read -r pid <&8 || wait $job
}

monitor() {
    timeout 60 "$TOOL_DIR/vgdb" --vgdb-prefix="$PWD/vgdb" --pid="$pid" "$@"
}

@test "vgdb's status, snapshot, dump and zero work" {
    start_waiting
    monitor snapshot "$PWD/snapshot"
    run monitor status
    [[ ${output//,/} == *" $(total Ir snapshot)"* && $output == *read* ]]
    monitor dump first
    go_on
    monitor zero
    go_on
    sound snapshot profile*
    equal "$(spins Ir snapshot)" "1 0 0"
    equal "$(parts profile)" "1 0 0,0 0 1"
    grep -q '^desc: Trigger: .*first' profile.1
}

@test "vgdb switches instrumentation" {
    start_waiting --instr-atstart=no
    [[ $(monitor instrumentation) == *off* ]]
    monitor instrumentation on
    go_on
    [[ $(monitor help) == *snapshot* ]]
    monitor instrumentation off
    go_on
    sound profile
    equal "$(spins Ir)" "0 2 0"
}
