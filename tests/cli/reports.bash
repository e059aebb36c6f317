# What the tests of the reports share.

export BY_HAND=$SRC/tests/cli/profiles/by-hand.prof
unset COLUMNS

# Recording can hang only through a bug, and then ignores SIGTERM.
tcgprof() {
    timeout -s KILL 120 "$TCGPROF" "$@"
}

# same TEXT: fails, and shows the difference, unless TEXT is standard input.
same() {
    diff -u - <(echo "$1")
}

# rows FILTER COMMAND ARGUMENT...: applies jq's FILTER to each row of a report, and joins the values.
rows() {
    local json
    json=$(tcgprof "$2" --format=json "${@:3}") || return
    jq -r ".rows[] | [$1] | select(length > 0) | join(\" \")" <<<"$json"
}

# refused TEXT ARGUMENT...: tcgprof gives status 2, prints no report, and says TEXT.
# shellcheck disable=SC2154 # run sets these
refused() {
    run --separate-stderr tcgprof "${@:2}"
    echo "status $status: $stderr"
    [[ $status -eq 2 && -z $output && $stderr == *"$1"* ]]
}
