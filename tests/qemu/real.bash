# What the tests on other people's programs share: `record` against plain QEMU, and against itself.

# shellcheck source=tests/profile.bash
source "$(dirname "${BASH_SOURCE[0]}")/../profile.bash"

# outcome NAME COMMAND...
# Runs COMMAND in an empty folder, and leaves NAME.status and NAME.output. The output has the error
# output after it, less tcgprof's own lines.
outcome() {
    local status=0
    rm -rf work
    mkdir work
    (cd work && exec timeout -s KILL "${UNDER_TIMEOUT:-300}" "${@:2}") \
        </dev/null >"$1.output" 2>"$1.stderr" || status=$?
    echo $status >"$1.status"
    sed '/^tcgprof: /d' "$1.stderr" >>"$1.output"
}

# recorded NAME QEMU ARGUMENT...: also leaves NAME.profile, made with the options in tool_options.
recorded() {
    rm -f "$1.profile"
    outcome "$1" "$TCGPROF" record -d -q -o "$PWD/$1.profile" --env QEMU="$2" \
        "${tool_options[@]/#/--tool-option=}" -- "${@:2}"
}

# same WHAT ONE OTHER
same() {
    cmp -s "$2.$1" "$3.$1" && return
    echo "the $1 of the $3 run is not that of the $2 run:"
    diff -a "$2.$1" "$3.$1" | head -n 12
    return 1
}

# as_plain fixed|varies QEMU ARGUMENT...
# Fails unless the guest succeeds under plain QEMU and under `record`, with the same output if that
# is fixed. A run that says that it repeats must do so, even under the other engine, and adds a line
# to the file "repeated". With HARMLESS_NOISE, that goes for a run with that kind of noise instead.
as_plain() {
    local output=$1 tool_options=()
    shift
    outcome plain env -i PATH=/usr/bin:/bin QEMU="$1" "$@"
    recorded first "$@"
    equal "$(<plain.status)" 0 && same status plain first && sound first.profile || return
    [[ $output == varies ]] || same output plain first || return
    (($(total Gi first.profile) > 0)) || return
    [[ $(record noise first.profile | cut -d ' ' -f 1 | sort -u) == "${HARMLESS_NOISE-}" ]] || return 0

    tool_options=(--engine=vex)
    recorded second "$@"
    same status first second && same output first second && same profile first second &&
        echo "$*" >>repeated
}
