#!/usr/bin/env bats
# The profile's file, and what the tool says.

bats_require_minimum_version 1.5.0
load ../profile

@test "the default name has the pid, and the summary gives the total and the file" {
    run under tcgprof "$(native endings)" exit 0
    files=(callgrind.out.*)
    [[ ${files[*]} =~ ^callgrind\.out\.[0-9]+$ ]]
    [[ $output == *"${files[0]}"* && ${output//,/} == *" $(total Ir "${files[0]}")"* ]]
    equal "$(ls -A)" "${files[0]}"
}

@test "-q says nothing" {
    run -0 under tcgprof -q "$(native endings)" exit 0
    [ -z "$output" ]
}

@test "the profile goes where it was meant to, after the program changes folder or closes its files" {
    mkdir elsewhere
    profile "$(native endings)" chdir elsewhere
    [ -z "$(ls -A elsewhere)" ]
    profile "$(native endings)" close
}

@test "an unwritable path is refused before the program runs" {
    touch file
    mkdir folder
    for path in missing/profile file/profile folder /proc/profile; do
        run -1 under tcgprof -q --tcgprof-out-file=$path "$(native stacks)" 1 recurse
        [[ $output == *"$path"* && $output != *recurse* ]]
    done
}

@test "a full disk is a loud error, and leaves no file" {
    mkdir disk
    export -f under
    # shellcheck disable=SC2016 # the inner shell expands these
    run -125 unshare --map-root-user --mount bash -c 'mount -t tmpfs -o size=4k none disk || exit
        under tcgprof -q --tcgprof-out-file=disk/profile "$1" 1 recurse
        status=$?
        ls -A disk >left
        exit $status' - "$(native stacks)"
    [[ $output == *recurse* && $output == *disk/profile* && ${output,,} == *"no space"* ]]
    [ ! -s left ]
}

@test "a device is written to, and not replaced" {
    mkfifo pipe
    timeout 60 cat pipe >profile 3>&- &
    under tcgprof -q --tcgprof-out-file=pipe "$(native endings)" exit 0
    wait $!
    [ -p pipe ]
    sound profile
}

@test "hostile names and arguments stay text" {
    cp "$(native endings)" $'a\nevents: \xff'
    objcopy --redefine-sym spin_100=$'(7) x\ntotals: 1\r\xfe' $'a\nevents: \xff'
    profile $'./a\nevents: \xff' exit 0 $'\nsummary: 1'
    equal "$(grep -cE '^(events|summary|totals):' profile)" 3
    iconv -f UTF-8 -t UTF-8 profile >/dev/null
    equal "$(self '(7) x\x0atotals: 1\x0d\xfe' Ir)" 100
    run -0 --separate-stderr callgrind_annotate profile
    # shellcheck disable=SC2154 # bats sets it
    [ -z "$stderr" ]
}

@test "a stripped program has one function per unwind entry" {
    cp "$(native endings)" stripped
    strip stripped
    address=$(nm "$(native endings)" | awk '$3 == "spin_2000" { sub(/^0*/, "", $1); print $1 }')
    profile ./stripped exit 0
    equal "$(self "stripped+0x$address" Ir)" 2000
    lacks '\[jit\]' profile
}

@test "a bad option is refused with what would do" {
    while read -r option advice; do
        run -1 under tcgprof "$option" "$(native stacks)" 1 recurse
        [[ $output == *"${option%%=*}"* && $output == *"$advice"* && $output != *$'\nrecurse'* ]]
    done <<'END'
--jit-detail=line function, block or buffer
--D1=1000,3,64 SIZE,WAYS,LINE
--LL=8388608 SIZE,WAYS,LINE
--max-contexts=0 between 1 and
--branch-sim=perfect no, yes or history
--count-rep=twice pass or once
--engine=fast auto, direct or vex
--collect-bus=yes --dump-instr=yes
--separate-callers=3 tcgprof calls
--guest-image=missing.elf missing.elf
END
}

@test "options that cannot go together are refused" {
    run -1 under tcgprof --toggle-collect=jit:work --jit-detail=block true
    [[ $output == *'Leave out --jit-detail'* ]]
    run -1 under tcgprof --collect-jumps=yes --separate-threads=yes true
    [[ $output == *'Leave out --separate-threads'* ]]
}

@test "every option of Callgrind's is either taken or refused by name" {
    under callgrind --help | sed -n '/user options for Callgrind/,$p' |
        grep -oE '^ +--[a-zA-Z1-]+' | sort -u >options
    (($(wc -l <options) > 25))
    under tcgprof --help >ours
    while read -r option; do
        if ! grep -q -- "$option=" ours; then
            run -1 under tcgprof "$option=7" true
            [[ $output == *"lacks Callgrind's $option: "* ]]
        fi
    done <options
}

@test "a relative name stays in the first folder after cd and exec, however it starts" {
    mkdir -p 100%/elsewhere
    cd 100%
    cp "$(native endings)" image
    for name in out %p.out '%q{NAME}'; do
        NAME=named under tcgprof -q --trace-children=yes --tcgprof-out-file="$name" \
            --guest-image=image env -C elsewhere "$(native endings)" exit 0
    done
    equal "$(echo elsewhere/*)" 'elsewhere/*'
    equal "$(spins Ir out.exec1 [0-9]*.out.exec1 named.exec1)" "3 3 0"
}

# with_small_pids OPTION...: profiles a program whose pid is 1, and its child, whose pid is 2.
with_small_pids() {
    VALGRIND_LIB=$TOOL_DIR timeout -s KILL 60 unshare --map-root-user --pid --kill-child --mount-proc \
        "$TOOL_DIR/valgrind" -q --tool=tcgprof --tcgprof-out-file=out "$@" "$(native endings)" fork
}

@test "a dump and a child that would share a name both keep their files" {
    with_small_pids --dump-before=spin_100 --dump-before=spin_30000
    equal "$(echo out*), $(origin out.2)" "out out.1 out.2 out.part2, fork"
    equal "$(spins Ir out*)" "1 1 1"

    rm out.part2
    with_small_pids --dump-before=main --dump-before=spin_100
    equal "$(echo out*), $(origin out.pid2)" "out out.1 out.2 out.pid2, fork"
    equal "$(spins Ir out*)" "1 1 1"
}
