# The tool's cost on an Arm host. There is only an emulated one, whose times mean nothing. But with
# -icount its clock ticks once for each instruction, so its CPU time is a count of them.
# shellcheck disable=SC2154 # shares its variables with run and measure.bash

# That host is far slower, so its runs are this many times shorter.
ARM64_DIVISOR=10

section_arm64() {
    local name path
    begin "Instructions of an emulated Arm host"
    mkdir "$work/arm64"
    for name in empty "${guests[@]}"; do
        path=$(guest x86_64 "$name")
        echo "$name $path $(scaled $((${sizes[x86_64 $name]:-0} / ARM64_DIVISOR)))"
    done >"$work/arm64/cases"

    # Counts repeat, so one round is enough.
    # shellcheck disable=SC2016 # the Arm host's shell expands these
    (cd "$work/arm64" && ARM64_OPTIONS='-icount shift=0,sleep=off' "$SRC/tests/support/on-arm64" bash -ec '
        cat "$(command -v qemu-x86_64)" "$VALGRIND_LIB"/{none,tcgprof}-arm64-linux >/dev/null
        while read -r name path size; do
            qemu-x86_64 "$path" "$size" >expected
            for tool in none tcgprof; do
                TIMEFORMAT="$name $tool %3U %3S"
                time timeout -s KILL 300 valgrind -q --tool=$tool qemu-x86_64 "$path" "$size" >output
                cmp expected output
            done
        done <cases' </dev/null 2>times) || refuse "on the Arm host: $(<"$work/arm64/times")"
    awk '{ cost[$2] = $3 + $4 }
        $2 == "tcgprof" {
            printf "%-12s none %6.2f G   tcgprof %6.2f G   %.2f\n", $1, cost["none"], cost["tcgprof"],
                cost["tcgprof"] / cost["none"]
            sum += log(cost["tcgprof"] / cost["none"])
        }
        END { printf "geometric mean of tcgprof/none: %.2f\n", exp(sum / (NR / 2)) }' "$work/arm64/times"
}
