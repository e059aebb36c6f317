# What the tests of the tool share: running it, reading its profiles, and the truths they are held
# to. Everything works in the current folder, and reads the file "profile" unless given others.

# shellcheck source=tests/common.bash
source "$(dirname "${BASH_SOURCE[0]}")/common.bash"
AWK_LIBRARY=$SRC/tests/support/awk
# The seeded tests try other programs when TCGPROF_SEED is set.
export SEED=${TCGPROF_SEED:-1}
ulimit -c 0

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# native NAME [CFLAGS...]: prints the path of a program for the host.
native() {
    guest "$HOST_TARGET" "$@"
}

# sound FILE...: fails unless each profile is whole and all its sums agree.
sound() {
    local file
    for file; do
        awk -f "$AWK_LIBRARY/read.awk" -f "$AWK_LIBRARY/sums.awk" "$file" || return
    done
}

# profile [OPTION...] PROGRAM...
# Runs PROGRAM under the tool, and leaves the files profile*, stdout, stderr and log. The status is
# the program's, or 99 if a profile is not sound.
profile() {
    local status=0 folder=$BUILD/$HOST_TOOL_DIR
    rm -f profile profile[.-]*
    VALGRIND_LIB=$folder "${ON_HOST[@]}" timeout -s KILL "${UNDER_TIMEOUT:-120}" "$folder/valgrind" \
        --tool=tcgprof --log-file=log --tcgprof-out-file=profile "$@" >stdout 2>stderr || status=$?
    if ! sound profile*; then
        tail -n 30 log stderr >&2
        return 99
    fi
    return $status
}

# unchanged [--OPTION...] PROGRAM...
# Profiles PROGRAM, and fails unless its output, error output and status are a plain run's.
unchanged() {
    local options=() plain=0 profiled=0
    while [[ $1 == --* ]]; do
        options+=("$1")
        shift
    done
    "${ON_HOST[@]}" timeout -s KILL 120 "$@" >plain.stdout 2>plain.stderr || plain=$?
    profile "${options[@]}" "$@" || profiled=$?
    equal "$profiled" "$plain" && diff plain.stdout stdout && diff plain.stderr stderr
}

# callgrind [OPTION...] PROGRAM...: writes Callgrind's profile to the files theirs*.
callgrind() {
    under callgrind -q --callgrind-out-file=theirs --compress-pos=no --separate-recs=1 "$@" \
        >theirs-stdout
}

# view KEY EVENTS [FILE...]: prints sorted rows. view.awk has the keys.
view() {
    local files=("${@:3}") rows
    rows=$(awk -v by="$1" -v show="$2" -f "$AWK_LIBRARY/read.awk" -f "$AWK_LIBRARY/view.awk" \
        "${files[@]:-profile}") || return
    [[ -z $rows ]] || LC_ALL=C sort <<<"$rows"
}

# lookup KEY ROW EVENTS [FILE...]: prints one row's numbers, or 0 if there is no such row.
lookup() {
    local rows
    rows=$(view "$1" "${@:3}") || return
    ROW=$2 awk -F '\t' '$1 == ENVIRON["ROW"] { found = $2 } END { print found ? found : 0 }' <<<"$rows"
}

# total EVENT, self FUNCTION EVENT, inclusive FUNCTION EVENT, phase NAME EVENT and
# calls CALLER CALLEE each print a number, and take files after that.
total() { lookup total total "$@"; }
self() { lookup function "$@"; }
inclusive() { lookup callee "$@"; }
phase() { lookup phase "$@"; }
calls() { lookup call "$1 > $2" calls "${@:3}"; }

# record KIND [FILE]: prints the fields of each such record.
record() {
    sed -n "s/^# tcgprof: $1 //p" "${2:-profile}"
}

# origin [FILE]: prints how the process began: first, fork or exec.
origin() {
    record process "$@" | cut -d ' ' -f 1
}

# stack_count: prints how many rows of stacks the profile has.
stack_count() {
    awk -f "$AWK_LIBRARY/read.awk" -f <(echo 'kind == "under" { rows++ } END { print rows }') profile
}

# spins EVENT [FILE...]: prints how often spin_100, spin_2000 and spin_30000 of spin.h ran, going by
# their costs, which are Ir natively and Gi in a guest.
spins() {
    view function "$@" | awk '{ sub(/^jit:/, ""); cost[$1] = $2 }
        END { print cost["spin_100"] / 100, cost["spin_2000"] / 2000, cost["spin_30000"] / 30000 }' \
        OFMT=%.12g
}

equal() {
    if [[ -z $1 || $1 != "$2" ]]; then
        echo "got '$1', expected '$2'" >&2
        return 1
    fi
}

# within PERCENT NUMBER TRUTH
within() {
    if ! awk -v most="$1" -v a="$2" -v b="$3" \
        'BEGIN { exit !(b > 0 && 100 * (a > b ? a - b : b - a) <= most * b) }'; then
        echo "$2 is not within $1% of $3" >&2
        return 1
    fi
}

# lacks PATTERN FILE...: fails if a line matches. (A "! grep" never fails a bats test.)
lacks() {
    local status=0
    grep -E -- "$@" >&2 || status=$?
    ((status == 1))
}

# trace_options QEMU: prints the options that make it log each guest instruction to the file trace.
trace_options() {
    local step=-singlestep
    [[ $(on_host "$1" -h) != *-one-insn-per-tb* ]] || step=-one-insn-per-tb
    echo "$step -d exec,nochain,strace -D trace"
}

# plain_trace QEMU GUEST...: writes the file trace, without Valgrind.
plain_trace() {
    local options
    read -ra options < <(trace_options "$1")
    on_host timeout -s KILL 120 "$1" "${options[@]}" "${@:2}" >/dev/null
}

# profile_with_trace QEMU GUEST...: profiles a run that also writes the file trace.
profile_with_trace() {
    local options
    read -ra options < <(trace_options "$1")
    profile "$1" "${options[@]}" "${@:2}"
}

# matches_trace EVENT PROGRAM [PATTERN]
# Fails unless each function of PROGRAM, or each that matches, has the count that the trace gives.
matches_trace() {
    {
        objdump -s -j .opd "$2" 2>/dev/null || true
        objdump -h "$2"
        nm --print-size --defined-only "$2"
    } | awk -f "$AWK_LIBRARY/hex.awk" -f "$AWK_LIBRARY/symbols.awk" | LC_ALL=C sort >symbols
    view function "$1" >counts
    awk -v only="${3-}" -f "$AWK_LIBRARY/hex.awk" -f "$AWK_LIBRARY/trace.awk" symbols trace counts
}

# What builds a program that includes bare.h so that it never starts libc.
BARE=(-DBARE -fno-stack-protector "-Wl,--wrap=__libc_start_main")

# generate SCRIPT SEED: prints the program that tests/programs/SCRIPT.awk makes from this seed.
generate() {
    awk -v seed="$2" -f "$AWK_LIBRARY/random.awk" -f "$SRC/tests/programs/$1.awk"
}

# random_guest TARGET SEED: builds ./random.
random_guest() {
    echo "seed $2, for $1"
    generate random-guest "$2" >random.c
    "$("$SRC/tests/support/target" triple "$1")-gcc" -O1 -static -I"$SRC/tests/programs" \
        "${BARE[@]}" -o random random.c
}

# flags_program SEED [SCRIPT]: builds ./flags, with the cases of flags.awk or another script.
flags_program() {
    echo "seed $1"
    generate "${2:-flags}" "$1" >cases.s
    gcc -O2 -static -o flags "$SRC/tests/programs/flags.c" cases.s
}

# machine_program SEED ADDRESS: builds ./machine, from machine.awk, to run at that address.
machine_program() {
    echo "seed $1"
    generate machine "$1" >machine.s
    gcc -O2 -fPIE -pie -Wl,-Ttext-segment="$2" -o machine "$SRC/tests/programs/machine.c" machine.s
}

# engines_agree [OPTION...] PROGRAM...
# Fails unless both engines give the same status, output and profiles. Leaves the direct one's.
engines_agree() {
    local engine status
    for engine in vex direct; do
        status=0
        profile --engine=$engine "$@" </dev/null || status=$?
        ((status != 99)) || return
        # The names of children's profiles hold real pids.
        { echo $status && cat stdout && sha1sum profile* | cut -c -40 | sort; } >run.$engine
        cat profile* >all.$engine
    done
    if ! cmp run.vex run.direct; then
        diff run.vex run.direct | head -n 10
        diff all.vex all.direct | head -n 40
        return 1
    fi
}
