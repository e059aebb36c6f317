#!/usr/bin/env bats
# Foreign programs: through binfmt_misc and --qemu-dir, in chroots, and as whole builds.

load ../profile
load reports

bats_require_minimum_version 1.5.0

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    QEMUS=$(part qemu-11.1)
    QEMU=$QEMUS/qemu-aarch64
    WITH_BINFMT=$SRC/tests/support/with-binfmt
    IN_ROOT=("$SRC/tests/support/in-arm64-root" "$(part arm64-root)")
    MAKE=(make --silent -j2 --jobserver-style=pipe)
    cp "$(guest aarch64 spawner)" spawner
}

# under_binfmt QEMU[:FLAGS] ARGUMENT...: runs tcgprof there.
under_binfmt() {
    "$WITH_BINFMT" "$1" timeout -s KILL 120 "$TCGPROF" "${@:2}"
}

# as_without QEMU[:FLAGS] COMMAND...: fails unless the command's output is the same when it is recorded.
as_without() {
    "$WITH_BINFMT" "$@" >plain
    under_binfmt "$1" record -q -o p -- "${@:2}" >recorded
    alike "$(cat plain)" "$(cat recorded)"
}

# runs PATTERN: prints how many processes ran each program that matches, and the program.
runs() {
    rows "select(.program | test(\"$1\")) | .processes, .program" top --by program -n 0 p | sort -k 2
}

@test "a build in a chroot makes the same files, and its programs are those that strace sees" {
    cp -r "$SRC/tests/programs/project" plain
    cp -r plain recorded
    (cd plain && "$WITH_BINFMT" "$QEMU" strace -f -qq -z -e trace=execve,execveat -e signal=none \
        -o ../calls "${IN_ROOT[@]}" "${MAKE[@]}")
    (cd recorded && under_binfmt "$QEMU" record -q -o ../p -- "${IN_ROOT[@]}" "${MAKE[@]}")
    equal "$(cat recorded/answer)" "385 3025"
    diff -r plain recorded
    [ -z "$(find "${IN_ROOT[1]}" -newer spawner)" ]

    mapfile -t paths < <(sed -n '/, \["make"/,$ s/[^"]*"\([^"]*\)".*/\1/p' calls)
    (cd plain && "$WITH_BINFMT" "$QEMU" "${IN_ROOT[@]}" realpath "${paths[@]}") >seen
    rows 'select(.began == "exec" and .Gi > 0) | .program' top --by process -n 0 p >counted
    alike "$(sort seen | uniq -c)" "$(sort counted | uniq -c)"
    equal "$(grep -c cc1 counted)" 3

    tcgprof stat p >said
    [[ $(sed -n 5,6p said) == runs*start-up*translation*3*cc1 ]]
    grep -A 2 'that another process translated too' said | grep -q '/cc1$'
}

@test "--qemu-dir alone runs a build, and a QEMU that is linked dynamically works in the chroot" {
    cp -r "$SRC/tests/programs/project/." .
    ldd "$(part qemu-11.1-debug)/qemu-aarch64" | grep -q libglib
    under_binfmt - record -q -o p --qemu-dir "$(part qemu-11.1-debug)" -- "${IN_ROOT[@]}" \
        "${MAKE[@]}" squares.o
    [[ $(file squares.o) == *aarch64* ]]
    equal "$(runs 'cc1$' | cut -d ' ' -f 1)" 1
    (($(rows .Ir top --by exit --where program=cc1 -n 1 p) > 0))
    rows .file top --by function -k tcg_gen_code p | grep -q 'tcg/tcg\.c$'
}

@test "each flag of binfmt_misc gives the program the arguments and descriptors that it has without us" {
    for flags in F P OF POCF ''; do
        as_without "$QEMU:$flags" ./spawner 2
        same "$(runs spawner)" <<<"3 $PWD/spawner"
        as_without "$QEMU:$flags" ./spawner descriptors '' -x
    done
    as_without "$QEMU:P" ./spawner 1
    equal "$(cat recorded)" '[child]'
}

@test "an emulator that is no QEMU is told what the kernel would tell it" {
    printf '%s\n' '#include <stdio.h>' '#include <sys/auxv.h>' 'int main(int c, char **v) {' \
        'while (*v) puts(*v++);' 'printf("%lu %lu\n", getauxval(AT_FLAGS), getauxval(AT_EXECFD)); }' |
        gcc -x c -o emulator -
    for flags in '' P O; do
        as_without "$PWD/emulator:$flags" sh -c './spawner a 3>&-'
    done
}

@test "a script whose interpreter is foreign runs, as the command or as a child" {
    printf '#!%s  two words \n' "$PWD/spawner" >inner
    printf '#!./inner\n' >outer
    chmod +x inner outer
    as_without "$QEMU:P" ./outer last
    equal "$(cat recorded)" "[$PWD/spawner][two words][./inner][./outer][last]"
    as_without "$QEMU" env ./inner
    same "$(runs spawner)" <<<"1 $PWD/spawner"
}

@test "under bwrap nothing of ours shows, and reports find the guest's files afterwards" {
    mkdir 'a root'
    mv spawner 'a root/'
    cp "$(command -v busybox)" 'a root/'
    as_without "$QEMU" bwrap --bind 'a root' / --unshare-pid /spawner descriptors
    as_without "$QEMU" bwrap --bind 'a root' / --proc /proc /busybox sh -c \
        '/busybox ls /proc/self/fd; /busybox cut -d " " -f 5 /proc/self/mountinfo'
    rmdir 'a root/proc'
    as_without "$QEMU" bwrap --bind 'a root' / /busybox sh -c '/busybox cat /proc/self/cmdline 2>&1; :'

    for enter in "bwrap --bind . /" "chroot ."; do
        read -ra words <<<"$enter"
        (cd 'a root' && under_binfmt "$QEMU" record -q --detail -o ../p -- "${words[@]}" /spawner 1)
        same "$(runs spawner)" <<<"2 /spawner"
        rows .guest_line top --by guest-line -n 0 p | grep -q 'programs/spawner.c:[0-9]'
    done
    equal "$(ls -A 'a root')" "$(printf 'busybox\nspawner')"
}

@test "the bare tool writes a chroot's profiles outside it" {
    mkdir root
    mv spawner root/
    VALGRIND_LIB=$TOOL_DIR "$WITH_BINFMT" "$QEMU" timeout -s KILL 120 "$TOOL_DIR/valgrind" -q \
        --tool=tcgprof --trace-children=yes --tcgprof-out-file=profile chroot root /spawner 2
    equal "$(ls -A root)" spawner
    sound profile*
    tcgprof stat profile* | grep -qE '^ +3 .* /spawner$'
}

@test "where binfmt_misc is hidden, as in a container, a foreign program runs uncounted with a warning" {
    run -0 --separate-stderr "$WITH_BINFMT" "$QEMU" sh -c \
        'mount -t tmpfs none /proc/sys/fs/binfmt_misc && exec "$@"' - \
        timeout -s KILL 120 "$TCGPROF" record -q -o p -- sh -c './spawner; echo $?'
    equal "$output" "$(printf '[./spawner]\n0')"
    # shellcheck disable=SC2154 # run sets it
    [[ $stderr == *"./spawner ran without the tool"*"give --qemu-dir"* ]]
    rows '.program, .ended' top --by process p | grep -q 'spawner lost: it ran without the tool'
}

@test "without any emulator, a foreign program fails as it does without us" {
    run -126 --separate-stderr under_binfmt - record -q -o p -- bash -c './spawner; exit $?'
    [[ $stderr == *"Exec format error"*"no QEMU is registered"* ]]
    run -125 --separate-stderr under_binfmt - record -q -o p -- ./spawner
    [[ $stderr == *"cannot run ./spawner"*"--qemu-dir"* ]]
    run -125 --separate-stderr tcgprof record --qemu-dir nowhere -- ./spawner
    [[ $stderr == *"cannot find nowhere"* ]]
}

@test "what is translated again is all the translation of each process but one" {
    tcgprof record -q -d -o one --qemu-dir "$QEMUS" -- sh -c './spawner; :'
    tcgprof record -q -d -o four --qemu-dir "$QEMUS" -- sh -c 'for n in 1 2 3 4; do ./spawner; done'
    equal "$(tcgprof stat --format=json one | jq .translated_again.tbs)" 0
    tbs=$("$QEMU" -d in_asm ./spawner 2>&1 | grep -A 1 '^IN:' | grep -o '^0x[0-9a-f]*' | sort -u | wc -l)
    within 2 "$(tcgprof stat --format=json four | jq .translated_again.tbs)" $((3 * tbs))
    within 1 "$(tcgprof stat --format=json four | jq .translated_again.Ir)" \
        $((3 * $(tcgprof stat --format=json one | jq .phases.translate.Ir)))
}

@test "--inherit-env passes every variable, and check runs a row's children with --qemu-dir" {
    equal "$(KEPT=yes tcgprof record -q -o p --inherit-env --env MORE=1 -- printenv KEPT MORE | xargs)" "yes 1"
    run -1 env KEPT=yes "$TCGPROF" record -q -o p -- printenv KEPT
    printf 'name,target,command\nspawn,aarch64,./spawner 2\n' >suite.csv
    tcgprof check suite.csv --qemu-dir "$QEMUS" --against "$QEMUS"
}
