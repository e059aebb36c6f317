#!/usr/bin/env bats
# The HTML page. page.mjs holds what is done and expected in the browser.

bats_require_minimum_version 1.5.0
load ../common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    by_hand=$BATS_TEST_DIRNAME/pictures.prof
}

browse() {
    timeout 120 node "$BATS_TEST_DIRNAME/page.mjs" "$@"
}

# Prints the JSON that is in a page.
data_of() {
    sed -n 's|^<script id="data" type="application/json">\(.*\)</script>$|\1|p' "$1"
}

@test "the flame graph zooms, searches and inverts" {
    "$TCGPROF" html -o page.html "$by_hand"
    browse flame page.html
}

@test "tables sort, filter and open, source has its costs, and names stay text" {
    mkdir moved
    seq -f 'line %g <i>' 9 >moved/main.c
    "$TCGPROF" html -o page.html --source-dir moved "$by_hand"
    browse tables page.html
}

@test "two profiles give a differential flame graph" {
    sed -E 's/^6 300/6 340/; s/ 400 0$/ 440 0/; s/ 500 0$/ 540 0/; s/ 700 / 740 /; s/ 1000 / 1040 /' \
        "$by_hand" >new.prof
    "$TCGPROF" html -o page.html "$by_hand" new.prof
    browse difference page.html
}

@test "a recording's page has the guest's functions, its opcodes and QEMU's source" {
    "$TCGPROF" html -- "$(part qemu-debug)" "$(guest x86_64 pictures/halves)" 50000 0
    data_of tcgprof.html | jq .report >report.json
    jq -e '[.tables[1:][] | .rows[0].cells[0]] == ["helper_mulsd", "jit:first_half", "mulsd"]' \
        report.json
    jq -e '.tables[3].rows[0].cells[3] == 50000' report.json
    jq -e '.sources[0].lines | any(.[1] >= 50000 and (.[2] | length > 0))' report.json
}

@test "a profile and a command give their difference" {
    "$TCGPROF" html -o page.html "$by_hand" -- "$(guest x86_64 pictures/callers -nostdlib)"
    data_of page.html | jq -e '.report.runs | length == 2'
}

@test "a system-mode profile's page is under 5 MB" {
    objcopy -O binary -j .text "$(guest x86_64 boot-loop -c -DPASSES=1000)" boot.img
    run -67 timeout -s KILL 300 "$TCGPROF" record -o profile -- qemu-system-x86_64 -nodefaults \
        -display none -m 16 -drive file=boot.img,format=raw -device isa-debug-exit,iobase=0xf4
    grep -x '# tcgprof: qemu system' profile
    "$TCGPROF" html -o page.html profile
    (($(stat -c %s page.html) < 5000000))
    browse large page.html "$(awk '/^totals:/ { print $2 }' profile)"
}

@test "half a million stacks make a page under 5 MB, and no cost is lost" {
    awk 'BEGIN {
        print "# tcgprof: format 1\nevents: Ir\nfl=(1) large.c"
        for (i = 1; i <= 20000; i++) printf "fn=(%d) function_with_a_long_name_%d\n1 25\n", i, i
        for (i = 1; i <= 500000; i++)
            printf "# tcgprof: context %d %d %d - 1 1\n", i, i / 4, i % 20000 + 1
        print "totals: 500000"
    }' >profile
    "$TCGPROF" html -o page.html profile
    (($(stat -c %s page.html) < 5000000))
    browse large page.html 500000
}

@test "a Callgrind file gets its tables, and the reason why it has no flame graph" {
    under callgrind -q --callgrind-out-file=theirs "$(guest x86_64 pictures/callers -nostdlib)"
    "$TCGPROF" html -o page.html theirs
    data_of page.html | jq -e '.report | .stacks == null and
        .tables[0].rows[0].cells[:2] == ["f1", 22600] and (.warnings[0] | test("no call stacks"))'
}

@test "a bad profile leaves the old page alone" {
    echo old >page.html
    head -n 20 "$by_hand" >cut.prof
    run -2 "$TCGPROF" html -o page.html cut.prof
    [[ $(<page.html) == old ]]
}
