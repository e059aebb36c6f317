# What the tests of causes share.

# shellcheck source=tests/profile.bash
source "$(dirname "${BASH_SOURCE[0]}")/../profile.bash"

# cells KIND [FILE...]: prints the guest function, label, calls and cost of each, with tabs between.
cells() {
    local files=("${@:2}")
    awk -f "$AWK_LIBRARY/read.awk" -f "$AWK_LIBRARY/causes.awk" "${files[@]:-profile}" |
        sed -n "s/^$1\t//p"
}

# counts KIND [FILE...]: prints sorted lines "LABEL CALLS".
counts() {
    cells "$@" | awk -F '\t' '{ calls[$2] += $3 } END { for (label in calls) print label, calls[label] }' |
        LC_ALL=C sort
}

# cell_sum calls|cost KIND PATTERN [FILE...]: adds up the cells whose "FUNCTION: LABEL" matches.
cell_sum() {
    cells "$2" "${@:4}" | PATTERN=$3 awk -F '\t' -v what="$1" '
        ($1 ": " $2) ~ ENVIRON["PATTERN"] { sum += what == "calls" ? $3 : $4 }
        END { printf "%.0f\n", sum }'
}

# caused KIND: its input has lines "FUNCTION: LABEL CALLS". Fails unless the profile has each, and
# no other cell of this kind for those functions, but for ones that match $IGNORED.
caused() {
    sed 's/^ *//' | LC_ALL=C sort >expected
    cells "$1" | awk -F '\t' -v ignored="${IGNORED:-^$}" '
        NR == FNR { sub(/:.*/, ""); wanted["jit:" $0]; next }
        $1 in wanted && $2 !~ ignored { print substr($1, 5) ": " $2, $3 }' expected - |
        LC_ALL=C sort | diff expected -
}

# without_causes FILE: prints what --causes=yes must not change: the Callgrind part, and the stacks.
without_causes() {
    grep -v '^#' "$1"
    view stack 'calls Ir Bc Bi Gi' "$1"
}
