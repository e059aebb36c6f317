#!/usr/bin/env bats
# Functions without symbols, matched across builds; and the cause that diff and check name with them.
# shellcheck disable=SC2154,SC2016 # run sets $stderr; jq and awk have variables too

bats_require_minimum_version 1.5.0
load ../common
load reports

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# profile BUILD 'NAME CALLS SELF_OF_EACH'...: one in which helper_f, called 1,000 times, calls these.
profile() {
    printf '%s\n' "${@:2}" | awk -v build="$1" '
        { name[NR] = $1; calls[NR] = $2; cost[NR] = $2 * $3; total += $2 * $3 }
        END {
            print "version: 1\n# tcgprof: format 1\nevents: Ir\nob=qemu\nfn=(1) helper_f\n0 5000"
            for (i = 1; i <= NR; i++)
                printf "cfn=(%d) %s\ncalls=%d 0\n0 %d\n", i + 1, name[i], calls[i], cost[i]
            for (i = 1; i <= NR; i++) printf "fn=(%d)\n0 %d\n", i + 1, cost[i]
            print "# tcgprof: setup program " build "\n# tcgprof: helper 1"
            print "# tcgprof: phase helper " total + 5000 "\n# tcgprof: context 1 0 1 helper 1000 5000"
            for (i = 1; i <= NR; i++) print "# tcgprof: context", i + 1, 1, i + 1, "helper", calls[i], cost[i]
            print "totals: " total + 5000
        }' >"$1"
}

matches() {
    rows '.name, .function_1, .function_2' diff --matches "$@"
}

functions() {
    rows 'select(.section == "function") | .name, .change, .inferred' diff "$@"
}

sentence() {
    tcgprof diff "$@" | tail -n 1
}

@test "nameless functions are matched by their calls, and named by where they hang" {
    profile old 'qemu+0x10 1000 100' 'qemu+0x20 30 100'
    profile new 'qemu+0x10 30 100' 'qemu+0x50 1000 130' 'qemu+0x90 2000 4'
    same "$(matches old new)" <<'END'
helper_f > callee 1 qemu+0x10 qemu+0x50
helper_f > callee 2  qemu+0x90
helper_f > callee 3 qemu+0x20 qemu+0x10
END
    refused 'lists them all' diff --matches -n 1 old new
    same "$(functions old new)" <<'END'
helper_f > callee 1 30000 yes
helper_f > callee 2 8000 yes
END
    same "$(sentence old new)" <<'END'
The largest rise is in the helper phase (+38,000), where +38,000 is in helper_f: costlier calls, 108.0 -> 146.0 each. Within that, +30,000 is in helper_f > callee 1 (inferred): costlier calls, 100.0 -> 130.0 each, in its own code.
END
    [[ $(sentence new old) == 'The largest fall '*'cheaper calls, 130.0 -> 100.0 each'* ]]
}

@test "a function with two likely partners is left unmatched" {
    profile old 'qemu+0x10 1000 100'
    profile new 'qemu+0x10 1000 102' 'qemu+0x20 1000 103'
    [[ -z $(matches old new) ]]
    [[ $(functions old new) == '(no symbol, in the program) 105000 no' ]]
    [[ $(sentence old new) == *'+105,000 is in functions that could not be matched.' ]]
}

@test "a build with symbols lends its names, and one that finds no partner is not called new" {
    profile old 'qemu+0x10 1000 100' 'qemu+0x20 10 500'
    profile new 'lookup.isra.0 1200 100' 'other 100 1'
    same "$(functions old new)" <<'END'
lookup 20000 yes
(no symbol, in the program) -4900 no
END
    [[ $(sentence old new) == *'+20,000 is in lookup (inferred): more calls, 1,000 -> 1,200'* ]]
    profile new 'lookup 1000 100' 'rare 10 500' 'added 1000 7'
    [[ $(functions old new) == 'added 7000 no' ]]
}

# The body keeps its 100 of each call, and gains 10, under a wrapper that was renamed.
@test "a function whose caller was renamed is not called new" {
    local build each
    for build in old new; do
        [[ $build == old ]] && each=100 || each=110
        profile $build "${build}_wrapper 1000 1" "body 1000 $each"
        sed -i 's/context 3 1 3/context 3 2 3/' $build
    done
    [[ $(sentence old new) == *'Within that, +10,000 is in body: costlier calls, 100.0 -> 110.0 each'* ]]
    [[ $(sentence new old) == *'Within that, -10,000 is in body: cheaper calls, 110.0 -> 100.0 each'* ]]
}

@test "a function that was renamed is compared with itself, but not with one of another name" {
    profile old 'cpu_get_state 1000 100'
    profile new 'arm_get_state 1000 110' 'other 1000 1'
    [[ $(sentence old new) == *'+10,000 is in arm_get_state (in place of cpu_get_state): costlier calls, 100.0 -> 110.0'* ]]
    profile new 'unrelated 1000 110'
    [[ $(sentence old new) == *'+110,000 is in unrelated: new'* ]]
    profile new 'arm_get_state 2000 110'
    [[ $(sentence old new) == *'+220,000 is in arm_get_state: new'* ]]
}

@test "a series of a dozen builds has one row for a function, and says where it rose" {
    for i in {1..12}; do
        profile "$i" "qemu+0x${i}0 1000 $((i < 8 ? 100 : 120))" "qemu+0x${i}8 30 9"
    done
    [[ $(rows 'select(.section == "function") | .name, .cost_1, .cost_7, .cost_8, .cost_12' diff {1..12}) == \
        'helper_f > callee 1 100000 100000 120000 120000' ]]
    [[ $(sentence {1..12}) == *'its largest step, +20,000, is from [7] to [8].' ]]
    COLUMNS=80 tcgprof diff {1..12} | grep -E '\[1\] .* \[12\] +function'
}

@test "a stripped build between two others does not join functions of different names" {
    profile 1 'first 1000 100'
    profile 2 'qemu+0x10 1000 100'
    profile 3 'second 1000 101'
    [[ -z $(matches 1 2 3) ]]
    profile 3 'first 1000 101'
    [[ $(matches 1 2 3) == 'first first qemu+0x10' ]]
}

@test "variables that differ are named, without their values" {
    profile old 'f 1 1'
    sed '/setup program/a # tcgprof: setup environment 1' old >early
    sed '/setup program/a # tcgprof: setup variables A=0x1 B=0x2 C=0x3' early >one
    sed 's/environment 1/environment 2/; s/B=0x2 C=0x3/B=0x9 D=0x4/' one >other
    run -0 --separate-stderr tcgprof diff one other
    [[ $stderr == 'tcgprof: warning: the environment differs in B, D (newly set), C (no longer set)' ]]
    run -0 --separate-stderr tcgprof diff early other
    [[ $stderr == "tcgprof: warning: the environment's digest differs: '1' against '2'" ]]
    run -0 --separate-stderr tcgprof diff early one
    [[ -z $stderr ]]
}

# judge OLD NEW: records the two stripped, and prints the percentages of the cost of nameless
# functions that are matched rightly and wrongly, by the symbols that the builds had.
judge() {
    local side=0 qemu
    for qemu; do
        mkdir -p $((++side))
        strip -o "$side/qemu-x86_64" "$qemu"
        nm "$qemu" | sed -nE "s/^0*([0-9a-f]+) [tTwW] ([^.]+).*/$side qemu-x86_64+0x\1 \2/p"
        tcgprof record -q -o "$side/p" -- "$PWD/$side/qemu-x86_64" "$(guest x86_64 sort)" $((side + 4)) >/dev/null
        rows "$side, .function, .Ir" top --by function -n 0 --keep 'qemu-x86_64+*' "$side/p" >>costs
    done >symbols
    rows 'select(.function_1 and .function_2) | .function_1, .function_2' diff --matches 1/p 2/p >pairs
    awk 'FILENAME == "symbols" { name[$1, $2] = $3 }
        FILENAME == "costs" { cost[$1, $2] = $3; all += $3 }
        FILENAME == "pairs" {
            same = ((1, $1) in name ? name[1, $1] : $1) == ((2, $2) in name ? name[2, $2] : $2)
            sum[same] += cost[1, $1] + cost[2, $2]
        }
        END { print int(100 * sum[1] / all), int(100 * sum[0] / all) }' symbols costs pairs
}

@test "between two stripped builds, 90% of the nameless cost is matched, and under 1% wrongly" {
    read -r right wrong < <(judge "$(part qemu-debug)" "$(part qemu-slow)")
    echo "$right% right, $wrong% wrong"
    ((right >= 90 && wrong < 1))
}

# Much was rewritten between these, and a function that was renamed counts as wrongly matched.
@test "between stripped 7.2 and 11.1, what is matched is nearly all right" {
    read -r right wrong < <(judge "$(part qemu-debug)" "$(part qemu-11.1-debug)/qemu-x86_64")
    echo "$right% right, $wrong% wrong"
    ((right >= 60 && wrong < 1))
}

# callee_cost PROFILE: of one call of helper_lookup_tb_ptr's costliest callee, with no matching.
callee_cost() {
    rows 'select(.relation == "callee") | .per_call * 10 | round / 10' calls --callees helper_lookup_tb_ptr "$1" |
        head -n 1
}

@test "diff and check name the callee that made look-ups costlier from stock 10.0 to 11.1" {
    local target old new json
    echo name,target,command >suite.csv
    for target in riscv64 x86_64; do
        echo "sort,$target,$(guest $target sort) 20" >>suite.csv
    done
    run -1 --separate-stderr tcgprof check suite.csv --against "$(part qemu-10.0)" \
        --qemu-dir "$(part qemu-11.1)" --keep . --save results.csv --format json
    json=$output
    jq -e 'all(.benchmarks[]; [.causes[:2][].name] == ["helper_lookup_tb_ptr", "helper_lookup_tb_ptr > callee 1"])' <<<"$json"

    old=$(callee_cost callgrind.out.sort@riscv64.old) new=$(callee_cost callgrind.out.sort@riscv64.new)
    for text in "$(sentence callgrind.out.sort@riscv64.{old,new})" "$(jq -r '.benchmarks[0].explanation' <<<"$json")"; do
        [[ $text == *"helper_lookup_tb_ptr > callee 1 (inferred): costlier calls, $old.0 -> $new.0 each"* ]]
    done
    new=$(callee_cost callgrind.out.sort@x86_64.new)
    for text in "$(sentence callgrind.out.sort@x86_64.{old,new})" "$(jq -r '.benchmarks[1].explanation' <<<"$json")"; do
        [[ $text == *"helper_lookup_tb_ptr > callee 1 (inferred): new"*" calls of $new.0 each"* ]]
    done

    # A baseline is enough, with no old profile.
    sed -nE '1,2p; s/,against,/,,/p' results.csv >old.csv
    grep -v ,against, results.csv >new.csv
    tcgprof check suite.csv --baseline baseline.csv --update --combine old.csv
    run -1 --separate-stderr tcgprof check suite.csv --baseline baseline.csv --combine new.csv --format json
    same "$(jq '.benchmarks[].explanation' <<<"$output")" < <(jq '.benchmarks[].explanation' <<<"$json")
}

@test "guest stacks change no row of a diff, nor its sentence" {
    local release flag
    for flag in -g -q; do
        for release in 10.0 11.1; do
            tcgprof record -q $flag -o $release -- "$(part qemu-$release)/qemu-riscv64" "$(guest riscv64 sort)" 5
        done
        tcgprof diff -n 5 10.0 11.1 | grep -v ' more)$' >"report$flag"
    done
    grep 'callee 1 (inferred): costlier calls' report-g
    diff report-q report-g
}

@test "two builds that one check runs are comparable, though one has its own libc" {
    printf '%s\n' name,target,command "sort,x86_64,$(guest x86_64 sort) 20" >suite.csv
    run -1 tcgprof check suite.csv --against "$(part qemu-debug)" --qemu-dir "$(part qemu-11.1)"
    [[ $output == *'sort@x86_64 regressed'*'the setup differs in libc'* && $output != *incomparable* ]]
}
