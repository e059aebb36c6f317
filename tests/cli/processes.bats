#!/usr/bin/env bats
# The programs, processes and threads of one recording.

bats_require_minimum_version 1.5.0
load ../common
load reports

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# passes N: prints the path of a guest without libc that runs N passes of a loop of five instructions.
passes() {
    guest x86_64 ops-by-hand -nostdlib -DPASSES="$1"
}

@test "two threads have their own system calls, and no share passes 100%" {
    local option
    for option in no yes; do
        tcgprof record -q -o profile -t --separate-threads=$option -- qemu-x86_64 "$(guest x86_64 two-threads)"
        same "$(rows 'select(.syscall | test("^get(uid|ppid)$")) | .thread, .syscall, .calls' \
            top -n 0 --by thread,syscall profile | sort)" <<<$'1 getppid 300\nworker getuid 500'
        [[ $(rows '.syscall' top --by syscall --where thread=worker profile) != *getppid* ]]
    done
    tcgprof stat profile | grep -x '1 program, 1 process, 3 threads'
    under tcgprof -q --causes=yes --separate-threads=yes --tcgprof-out-file=own \
        "$(part qemu-11.1-debug)/qemu-x86_64" "$(guest x86_64 two-threads)"
    for file in own-*; do
        tcgprof stat --format csv "$file" | tr -d '\r' |
            awk -F , '$1 ~ /^(cause|phase)$/ { rows++; if ($4 > 100) exit 1 } END { if (!rows) exit 1 }'
    done
}

@test "a script's programs and processes equal a count by hand" {
    cp "$(passes 1000)" short
    cp "$(passes 3000)" long
    tcgprof record -q -o alone -- qemu-x86_64 ./short
    gi=$(tcgprof stat --format json alone | jq .events.Gi)
    tcgprof record -q -o profile -- /bin/sh -c 'for i in 1 2 3; do qemu-x86_64 ./short; done; qemu-x86_64 ./long secret; :'
    same "$(rows 'select(.Gi > 0) | (.program | sub(".*/"; "")), .processes, .Gi' top --by program profile)" <<END
short 3 $((3 * gi))
long 1 $((gi + 2000 * 5))
END
    same "$(rows 'select(.Gi > 0) | .process, .began, .ended' top --by process --sort process profile)" <<END
3 short exec exit 0
5 short exec exit 0
7 short exec exit 0
9 long exec exit 0
END
    tcgprof stat profile | grep -x '3 programs, 5 processes, 9 threads'
    [[ $(rows '.Gi' top --by phase,program --where program=long --where phase=jit profile) == $((gi + 2000 * 5)) ]]
}

@test "a child's arguments are kept only with --detail" {
    echo '/bin/echo secret; :' >script
    tcgprof record -q -o plain -- /bin/sh script
    run ! grep secret plain
    tcgprof record -q --detail -o detailed -- /bin/sh script
    tcgprof top --by process detailed | grep '/bin/echo secret$'
}

@test "a process that was lost has a row, and leaves no file of vgdb's" {
    mkdir tmp
    mkfifo ready
    TMPDIR=$PWD/tmp tcgprof record -o profile -- /bin/sh -c \
        'qemu-x86_64 /bin/sh -c "echo >ready; read x <ready" & read x <ready; /bin/kill -KILL $!; wait'
    tcgprof top --by process profile | grep -E ' qemu-x86_64.* exec +lost: SIGKILL'
    [[ $(tcgprof stat --format json profile | jq .lost) == 1 ]]
    rmdir tmp
}

@test "children are added up while the run goes on, in an order that repeats" {
    local run
    for run in 1 2; do
        tcgprof record -q -d -o $run -- /bin/sh -c \
            "for i in $(seq -s " " 24); do '$(part qemu-11.1-debug)/qemu-x86_64' '$(passes 1000)'; done"
    done
    cmp 1 2
    [[ $(rows 'select(.Gi > 0) | .processes' top --by program 1) == 24 ]]
    [[ $(rows 'select(.Gi > 0) | .Gi' top -n 0 --by process 1 | xargs -n 1 | uniq -c | awk '{ print $1 }') == 24 ]]
}

@test "the user's own vgdb reaches a recording" {
    local _
    mkfifo go
    export TMPDIR=$PWD LOGNAME=someone
    tcgprof record -q -o profile -- qemu-x86_64 /bin/sh -c 'echo >go; while [ ! -f stop ]; do :; done' &
    read -r _ <go
    run timeout -s KILL 60 "$TOOL_DIR/vgdb" --max-invoke-ms=0 snapshot "$PWD/so-far"
    touch stop
    wait $!
    (($(tcgprof stat --format json so-far | jq .events.Gi) > 0))
    run ! compgen -G 'vgdb-pipe*'
}
