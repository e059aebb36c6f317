# The tool's cost on an Arm host. There is only an emulated one, whose times mean nothing. But with
# -icount its clock ticks once for each instruction, so its CPU time is a count of them.
# shellcheck disable=SC2154 # shares its variables with run and measure.bash

# That host is far slower, so its runs are this many times shorter.
ARM64_DIVISOR=10

section_arm64() {
    local name
    begin "Instructions of an emulated Arm host"
    mkdir "$work/arm64"
    echo "empty $(guest x86_64 empty) 0" >"$work/arm64/cases"
    for name in "${guests[@]}"; do
        prepare x86_64 "$name" "$(scaled $((${sizes[x86_64 $name]} / ARM64_DIVISOR)))"
        echo "$name ${command[*]:1}" >>"$work/arm64/cases"
    done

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
        done <cases' </dev/null 2>./times) || refuse "on the Arm host: $(<"$work/arm64/times")"
    awk 'BEGIN { printf "%-12s %8s %8s %13s %14s\n", "", "none", "tcgprof", "tcgprof/none", "less start-up" }
        $1 == "empty" { empty[$2] = $3 + $4 }
        { cost[$2] = $3 + $4 }
        $2 == "tcgprof" {
            whole = cost[$2] / cost["none"]
            printf "%-12s %6.2f G %6.2f G %13.2f", $1, cost["none"], cost[$2], whole
            if ($1 != "empty") {
                rest = (cost[$2] - empty[$2]) / (cost["none"] - empty["none"])
                printf " %14.2f", rest
                wholes += log(whole)
                rests += log(rest)
                count++
            }
            print ""
        }
        END { printf "%-30s %13.2f %14.2f\n", "geometric mean, but for empty", exp(wholes / count), exp(rests / count) }
    ' "$work/arm64/times"
}
