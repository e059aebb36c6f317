#!/usr/bin/env bats
# Go, Java and CPython's own tests as guests: runtimes use far more of Linux than our programs do.

bats_require_minimum_version 1.5.0
load ../profile

setup_file() {
    QEMU=$(part qemu-11.1)/qemu-x86_64
    export QEMU
}

# each_way GUEST...: runs it under QEMU alone, record and record -d, all at once, since much of the
# time is spent asleep. Each has a folder, with its output and status.
each_way() {
    local way pids=() prefix
    for way in alone record pinned; do
        case $way in
        alone) prefix=(env -i "PATH=/usr/local/bin:/usr/bin:/bin") ;;
        record) prefix=("$TCGPROF" record -q --) ;;
        pinned) prefix=("$TCGPROF" record -q -d --) ;;
        esac
        mkdir -p $way
        (
            cd $way || exit
            status=0
            timeout -s KILL 900 "${prefix[@]}" "$QEMU" "$@" >stdout 2>stderr </dev/null || status=$?
            echo $status >status
        ) &
        pids+=($!)
    done
    wait "${pids[@]}"
}

ends_alike() {
    tail -n 20 ./*/stderr
    equal "$(cat {alone,record,pinned}/status | xargs)" "0 0 0"
    [ -s alone/stdout ]
    cmp alone/stdout record/stdout
    cmp alone/stdout pinned/stdout
}

@test "a Go program runs" {
    each_way /usr/bin/shfmt "$SRC/quickstart"
    ends_alike
}

@test "a Java program runs, with threads and a garbage collection" {
    javac -d . "$SRC/tests/programs/Sums.java"
    each_way "$(realpath "$(command -v java)")" -Xmx64m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 \
        -XX:-UsePerfData -cp "$PWD" Sums
    ends_alike
    equal "$(<record/stdout)" 40000200000
}

# failures WAY: prints each of CPython's tests that did not pass.
failures() {
    sed -nE 's/^(FAIL|ERROR): [^ ]+ \(([^)]*)\).*/\2/p' "$1/stdout" | sort -u
}

# listed KIND: prints the tests of that kind in cpython-exceptions.
listed() {
    awk -v kind="$1" '$1 == kind { print $2 }' "$SRC/tests/qemu/cpython-exceptions"
}

@test "CPython's tests of the system pass as they do under QEMU alone, but for those listed for -d" {
    modules=(test_posix test_selectors)
    [[ -z ${TCGPROF_WHOLE-} ]] || modules+=(test_os test_signal test_threading)
    listed left-out >ignored
    each_way /usr/bin/python3 -m test -v --tempdir . --ignorefile "$PWD/ignored" "${modules[@]}"
    for way in alone record pinned; do
        grep -oE '^Ran [0-9]+ tests' $way/stdout >$way/ran
        equal "$(wc -l <$way/ran)" ${#modules[@]}
        cmp alone/ran $way/ran
        failures $way >$way/failures
    done
    diff alone/failures record/failures
    listed pinned | grep -Ff <(printf '.%s.\n' "${modules[@]}") | sort -u - alone/failures | diff - pinned/failures
}
