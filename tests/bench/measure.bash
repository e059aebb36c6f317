# Runs and times the benchmark's commands. A section sets up with begin, takes one sample per case,
# variant and round, and prints its tables with report.
# shellcheck disable=SC2154 # run sets the options and $work

begin() {
    printf '\n## %s\n' "$1"
    : >"$work/samples"
}

# report RATIO...: each is NUMERATOR/DENOMINATOR, by the names of two variants.
report() {
    [[ ! -t 2 ]] || printf '\r\033[K' >&2
    awk -F '\t' -v ratios="$*" -f "$here/report.awk" "$work/samples"
}

# expect COMMAND...: notes the output and status that the following samples must reproduce.
expect() {
    expected_status=0
    "$@" >"$work/expected" </dev/null || expected_status=$?
}

# sample CASE VARIANT ROUND COMMAND...
sample() {
    local name=$1 variant=$2 round=$3 status=0 user system kilobytes instructions=0
    shift 3
    [[ ! -t 2 ]] || printf '\r\033[K%s, round %d: %s' "$name" "$round" "$variant" >&2
    rm -f "$work/profile"
    /usr/bin/time -q -f '%U %S %M' -o "$work/time" timeout --foreground -s KILL 1800 "$@" \
        >"$work/output" 2>"$work/errors" </dev/null || status=$?
    if ((status != expected_status)) ||
        { [[ -f $work/expected ]] && ! cmp -s "$work/expected" "$work/output"; }; then
        echo "bench: $name under $variant gave the wrong output or status ($status):" >&2
        tail "$work/output" "$work/errors" >&2
        exit 1
    fi
    if [[ -f $work/profile ]]; then
        instructions=$(awk '/^summary:/ { print $2; exit }' "$work/profile")
    fi
    read -r user system kilobytes <"$work/time"
    printf '%s\t%s\t%s\t%s\t%s\t%s\t%s\n' "$name" "$variant" "$round" "$user" "$system" \
        "$kilobytes" "$instructions" >>"$work/samples"
}

# sample_tool CASE VARIANT ROUND TOOL [OPTION...] PROGRAM...
# TOOL is one of Valgrind's, "other" for the build from --against, "record", or "alone" for none.
sample_tool() {
    local tool=$4 folder=$TOOL_DIR flags=() label=("${@:1:3}") index
    shift 4
    while [[ $1 == --* ]]; do
        flags+=("$1")
        shift
    done
    case $tool in
    alone)
        sample "${label[@]}" "$@"
        return
        ;;
    record)
        flags+=("${options[@]}")
        # An option with a value is the tool's, and the others are record's own.
        for index in "${!flags[@]}"; do
            [[ ${flags[index]} != *=* ]] || flags[index]=--tool-option=${flags[index]}
        done
        sample "${label[@]}" "$TCGPROF" record -q -o "$work/profile" "${flags[@]}" -- "$@"
        return
        ;;
    other) tool=tcgprof folder=$against ;;&
    tcgprof | other) flags+=("${options[@]}") ;;
    cachegrind) flags+=(--cache-sim=no --branch-sim=no) ;;
    esac
    [[ $tool == none ]] || flags+=("--$tool-out-file=$work/profile")
    VALGRIND_LIB=$folder sample "${label[@]}" "$folder/valgrind" -q --tool="$tool" "${flags[@]}" "$@"
}

# rivals TOOL...: sets $rivals to those that --tools selects, and $ratios to how they are shown.
rivals() {
    local tool
    subject=tcgprof rivals=() ratios=()
    for tool; do
        if [[ " ${tools[*]} " == *" $tool "* ]]; then
            rivals+=("$tool")
            if [[ $tool == alone || $tool == none ]]; then
                ratios+=("tcgprof/$tool")
            else
                ratios+=("$tool/tcgprof")
            fi
        fi
    done
    if [[ -n $against ]]; then
        rivals+=(other) ratios+=(tcgprof/other)
    fi
}

# with_and_without TOOL OPTION: sets up races of TOOL with this option, and without it.
with_and_without() {
    subject="$1 $2" rivals=("$1") ratios=("${2#--}/$1")
}

# race CASE ARGUMENT...
# $subject and $rivals take turns, so that the machine's drift hits them alike. Each is a tool, or a
# tool and options, which joined by + are then its name.
race() {
    local round variant name words
    for ((round = 1; round <= rounds; round++)); do
        for variant in "$subject" "${rivals[@]}"; do
            read -ra words <<<"$variant"
            name=${variant#* --}
            sample_tool "$1" "${name// --/+}" "$round" "${words[@]}" "${@:2}"
        done
    done
}
