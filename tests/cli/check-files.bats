#!/usr/bin/env bats
# check's files, verdicts and reports, on saved results, so nothing runs.
#
# check-format-1 is what version 0.1 reads and writes, and must stay readable. In its results,
# helper_mulsd takes 4 more instructions in each of 10,000 calls, nbody on aarch64 is 5% cheaper,
# and boot and sort rise by exactly their limits.

bats_require_minimum_version 1.5.0
load ../common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$BATS_TEST_DIRNAME"/check-format-1/*.csv .
}

judge() {
    "$TCGPROF" check suite.csv --baseline baseline.csv --combine results.csv "$@"
}

verdicts() {
    judge --format json | jq -r '[.benchmarks[].verdict] | join(" ")'
}

# refused PATTERN [OPTION...]
refused() {
    run -2 judge "${@:2}"
    # shellcheck disable=SC2053 # a pattern
    [[ $output == *$1* ]]
}

@test "the table has each benchmark by target, and the first cause is the helper" {
    run -1 judge
    grep -E '^benchmark +\(no target\) +aarch64 +x86_64$' <<<"$output"
    grep -E '^nbody +improved -5.00% +regressed \+4.00%$' <<<"$output"
    grep -A1 '^cause' <<<"$output" |
        grep -E '^helper_mulsd +helper +600,000 +640,000 +\+40,000 +\+4.00 in each of 10,000 calls'
    [[ ${lines[-1]} == '1 regressed, 1 improved, 2 ok' ]]
}

@test "a rise of exactly the limit passes, and one more instruction fails" {
    [[ $(verdicts) == 'ok improved regressed ok' ]]
    sed -i 's/3700005000/3700005001/; s/1103000/1103001/' results.csv
    [[ $(verdicts) == 'regressed improved regressed regressed' ]]
}

@test "--limit sets what a row does not, and can choose the event" {
    run -0 judge --limit 4%
    run -1 judge --limit 3,999999%
    run -0 judge --limit 40000
    run -0 judge --limit '0 Bc'
    run -0 judge --limit '0 without helper'
    refused "'inti', which is no phase; did you mean 'init'" --limit '1% without inti'
}

@test "new and missing rows are reported, and pass" {
    sed -i '/^nbody,x86_64/d' baseline.csv
    sed -i '/^boot/d' suite.csv
    [[ $(verdicts) == 'improved new ok missing' ]]
    run -0 judge --only 'nbody@x86_64'
    [[ $output == *'nothing was compared'* ]]
}

@test "a rise in another environment is not called a regression, and the difference is named" {
    sed -i 's/glibc 2.36/glibc 2.38/' results.csv
    [[ $(verdicts) == 'ok improved incomparable ok' ]]
    refused "libc: it was 'glibc 2.36' and is 'glibc 2.38'"
}

@test "an incomparable row gives its reason first and once, and no cause" {
    sed -i 's/glibc 2.36/glibc 2.38/' results.csv
    run -2 judge --limit 0 --only nbody@x86_64
    [[ ${lines[1]} == *"libc: it was 'glibc 2.36'"* && $output != *helper_mulsd* ]]
    [[ $(grep -c 'glibc 2.36' <<<"$output") == 1 && ${lines[-1]} == '1 incomparable' ]]
}

@test "counts of another way with rep, or with paths, are never compared" {
    echo 'boot,,setup,options,--count-rep=once,,,' >>results.csv
    echo 'nbody,aarch64,setup,folder,/here,,,' >>baseline.csv
    [[ $(verdicts) == 'incomparable incomparable regressed ok' ]]
}

@test "changed output is flagged" {
    sed -i 's/0123456789abcdef/fedcba9876543210/' results.csv
    run -0 judge --limit 5%
    [[ $output == *'nbody@x86_64: the output changed'* ]]
}

@test "a function too cheap for the baseline is named once it grows" {
    echo 'nbody,x86_64,function,tlb_flush,,50900,0,0' >>results.csv
    run -1 judge --format json
    jq -e '.benchmarks[2].causes[0] | .name == "tlb_flush" and .old == null and .change == 50000' \
        <<<"$output"
}

@test "one run writes every format" {
    run -1 judge --report markdown=r.md --report csv=r.csv --report json=r.json \
        --report junit=r.xml --report github-benchmark=chart.json
    grep -E '^\| nbody +\|.*regressed .?\+4.00%' r.md
    grep -x 'nbody,x86_64,regressed,Ir,0.1%,1000000,1040000,40000,4,no,no,helper_mulsd,' r.csv
    jq -e '.format == 1 and .passed == false and .verdicts.ok == 2' r.json
    [[ $(xmllint --xpath 'count(//testcase)' r.xml) == 4 ]]
    xmllint --xpath '//testcase[@classname="x86_64"][@name="nbody"]/failure/text()' r.xml |
        grep -F 'helper_mulsd (helper): +40000'
    jq -e '.[2] == {name: "nbody@x86_64", unit: "instructions", value: 1040000}' chart.json
}

@test "a name stays text in a baseline, CSV, XML and Markdown" {
    local name='=1+<b>|\&'
    sed -i "s/^boot/$name/" suite.csv
    sed -i "s/^boot/'$name/" results.csv
    rm baseline.csv
    judge --update --report csv=r.csv --report junit=r.xml --report markdown=r.md
    grep "^'=1+<b>|&,,total" baseline.csv
    grep "^'=1+<b>|&,,new" r.csv
    [[ $(xmllint --xpath 'string(//testcase/@name)' r.xml) == '=1+<b>|&' ]]
    run -1 grep -F '<b>' r.md
    [[ $(verdicts) == 'ok ok ok ok' ]]
}

@test "the saved baseline is written again byte for byte, whatever the order of its rows" {
    local format
    # The sample of format 1 has its causes and stacks as text.
    printf 'nbody,x86_64,run,%s\n' causes,syscall '"cause syscall write","2 calls, 900 Ir"' \
        'stack helper;helper_mulsd,"10000 calls, 600000 Ir"' >>baseline.csv
    for format in baseline.csv "$BATS_TEST_DIRNAME/check-format-2/baseline.csv"; do
        { head -n 1 "$format" && tail -n +2 "$format" | sort -r; } >results.csv
        rm -f again.csv
        "$TCGPROF" check suite.csv --baseline again.csv --update --combine results.csv
        cmp "$BATS_TEST_DIRNAME/check-format-2/baseline.csv" again.csv
    done
}

@test "updating a subset keeps the other rows, and updating all drops those the suite lost" {
    sed -i '/^boot/d' suite.csv
    judge --update --only 'nbody@x*'
    [[ $(verdicts) == 'improved ok ok missing' ]]
    judge --update
    [[ $(verdicts) == 'ok ok ok' ]]
}

@test "results of --against are combined without a baseline" {
    sed '1s/$/,build/' results.csv >both.csv
    sed '1,2d; s/$/,against/' baseline.csv >>both.csv
    run -1 "$TCGPROF" check suite.csv --combine both.csv --save again.csv
    [[ $output == *'1 regressed, 1 improved, 2 ok' ]]
    run -1 "$TCGPROF" check suite.csv --combine again.csv
    [[ $output == *'1 regressed, 1 improved, 2 ok' ]]
    run -2 "$TCGPROF" check suite.csv --combine results.csv
    [[ $output == *'was not run with --against: give --baseline'* ]]
}

@test "a shard that is left out, or given twice, is refused" {
    refused "is also in an earlier file" results.csv
    sed -i '/^sort/d' results.csv
    refused "suite.csv:5: no shard has a result for 'sort@x86_64'"
}

# Prints FILE with another delimiter or order of columns, by Python's own CSV module.
rewrite() {
    python3 -c '
import csv, sys
writer = csv.writer(sys.stdout, delimiter=sys.argv[2], quoting=getattr(csv, sys.argv[3]))
for number, row in enumerate(csv.reader(open(sys.argv[1]))):
    writer.writerow(eval(sys.argv[4]))' "$1" "$2" "$3" "$4"
}

vary() {
    case $1 in
    bom) printf '\xef\xbb\xbf' && cat "$2" ;;
    crlf) sed 's/$/\r/' "$2" ;;
    semicolons) rewrite "$2" ';' QUOTE_MINIMAL 'row' | sed 's/0\.5%/0,5%/' ;;
    tabs) rewrite "$2" $'\t' QUOTE_MINIMAL 'row' ;;
    order) rewrite "$2" , QUOTE_ALL 'row[::-1]' ;;
    case) sed '1s/.*/\U&/' "$2" ;;
    padded) rewrite "$2" , QUOTE_MINIMAL '[f"  {cell} " for cell in row]' ;;
    extra) rewrite "$2" , QUOTE_MINIMAL '["x" if number else "owner"] + row + [""]' ;;
    empty) sed 's/$/\n\n,,,/' "$2" ;;
    title) printf 'Nightly, on main\n\n' && cat "$2" ;;
    unended) head -c -1 "$2" ;;
    thousands) sed 's/,3700000000,/,"3,700,000,000",/; s/,5000$/,"5,000"/' "$2" ;;
    esac
}

@test "files as people and spreadsheets save them give the same result" {
    local way file
    run -1 judge --format json
    local clean=$output
    for way in bom crlf semicolons tabs order case padded extra empty title unended thousands; do
        for file in suite.csv baseline.csv; do
            vary "$way" "$BATS_TEST_DIRNAME/check-format-1/$file" >"$file"
            run -1 cmp -s "$BATS_TEST_DIRNAME/check-format-1/$file" "$file"
        done
        echo "$way"
        run -1 judge --format json
        [[ $output == "$clean" ]]
    done
}

# spoil FILE SED_SCRIPT PATTERN
spoil() {
    sed -i "$2" "$1"
    refused "$3"
    cp "$BATS_TEST_DIRNAME/check-format-1/$1" .
}

@test "an ambiguous suite is refused with file, line and cause" {
    spoil suite.csv '3s/aarch64/x86_64/' "suite.csv:4: 'nbody@x86_64' is a duplicate of line 3"
    spoil suite.csv '5s/b'\''"/b/' 'suite.csv:5: a quote is never closed'
    spoil suite.csv '2s/,\./,"./' 'suite.csv:2: a cell starts with a quote that does not close'
    spoil suite.csv "2s/--/'/" 'suite.csv:2: the command cannot be split'
    spoil suite.csv '2s/--quick/> log/' "suite.csv:2: no shell runs the command"
    spoil suite.csv '2s/5000/0.001/' "suite.csv:2: a limit is a percentage"
    spoil suite.csv '5s/0\.5/0,5/' "suite.csv:5: '5% without init' is beyond the header's 4 columns"
    spoil suite.csv '1s/command/cmd/' "suite.csv:1: the header has no 'command' column"
    spoil suite.csv '1!d' 'suite.csv:1: the suite has no benchmarks'
    spoil suite.csv '3s/nbody/\xff/' 'suite.csv:3: this is not UTF-8'
}

@test "an ambiguous baseline is refused with file, line and cause" {
    spoil baseline.csv '3s/3700000000/3.7E+09/' "baseline.csv:3: column Ir: '3.7E+09' has been rounded"
    spoil baseline.csv '3p' "baseline.csv:4: this total row of 'boot' is a duplicate"
    spoil baseline.csv '3d' "baseline.csv:3: 'boot' has no total"
    spoil baseline.csv '2s/,1,/,3,/' "baseline.csv:2: the file has format '3'"
    spoil baseline.csv '3i<<<<<<< HEAD' 'baseline.csv:3: this is an unresolved merge conflict'
}

@test "a suite of 10,000 rows is read to its end" {
    seq -f 'row%g,x86_64,prog' 10000 >>suite.csv
    run -1 judge --only nbody
    echo 'row1,x86_64,prog' >>suite.csv
    refused "suite.csv:10006: 'row1@x86_64' is a duplicate of line 6"
}

@test "a wrong command line is refused with its cure" {
    refused "matches no name or target in suite.csv; did you mean 'nbody'" --only nbdy
    refused "--shard takes I/N" --shard 4/3
    refused "either --baseline or --against" --against /usr/bin
    refused "did you mean 'junit'" --report junt=r.xml
    refused "cannot write absent/r.xml" --report junit=absent/r.xml
    rm baseline.csv
    refused "there is no baseline baseline.csv: --update writes it"
}

@test "variables that differ from the baseline's are named, if both sides list them" {
    printf 'nbody,x86_64,setup,%s\n' environment,1 >>baseline.csv
    printf 'nbody,x86_64,setup,%s\n' environment,2 'variables,LANG=0x2 PATH=0x3' >>results.csv
    run -2 judge
    [[ $output == *"the setup differs in environment: it was '1' and is '2'"* ]]
    echo 'nbody,x86_64,setup,variables,LANG=0x1 PATH=0x3' >>baseline.csv
    run -2 judge
    [[ $output == *$'nbody@x86_64: the environment differs in LANG\n'* && $output != *0x* ]]
}
