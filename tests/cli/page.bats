#!/usr/bin/env bats
# What `html` writes. page-browsers.bats reads such pages in a browser.

bats_require_minimum_version 1.5.0
load ../common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    by_hand=$BATS_TEST_DIRNAME/pictures.prof
}

# Prints the JSON that is in a page.
data_of() {
    sed -n 's|^<script id="data" type="application/json">\(.*\)</script>$|\1|p' "$1"
}

@test "a recording's page has the guest's functions, its opcodes, its code and QEMU's source" {
    "$TCGPROF" html -- "$(part qemu-debug)" "$(guest x86_64 pictures/halves)" 50000 0
    data_of tcgprof.html | jq .report >report.json
    jq -e '[.tables[] | select(.key | IN("helper", "guest", "opcode")) | .rows[0].cells[0] | .text? // .] ==
        ["helper_mulsd", "jit:first_half", "mulsd"]' report.json
    jq -e '.functions[] | select(.name == "jit:first_half") | .blocks[0].lines |
        any(.callee.text == "helper_mulsd" and .count > 49000)' report.json
    jq -e '.functions[] | select(.name == "float64_mul") | .listings[0].lines |
        any(.[1] >= 50000 and (.[4] | length > 0))' report.json
}

@test "each key of top has a table, or the reason why it has none" {
    "$TCGPROF" html -o page.html "$by_hand"
    data_of page.html | jq -r '.report | .tables[].key, .refusals[][]' >keys
    run -2 "$TCGPROF" top --by '?' "$by_hand"
    grep -oE '\b[a-z-]+,' <<<"${output#*file-function}" | tr -d , >wanted
    grep -x tlb-fill wanted
    run -1 grep -vxFf keys wanted
    data_of page.html | jq -e '.report.refusals | to_entries[] | select(.value | index("opcode")) |
        .key | test("--dump-instr=yes")'
}

@test "every warning and bound of every run is on the page" {
    sed 's/^totals:/# tcgprof: warning coarse\n# tcgprof: contexts-merged 7\n&/
        s/^# tcgprof: qemu user/&\n# tcgprof: host-code-dropped 3\n# tcgprof: noise time 1 A clock./
        s/ended exit 0/ended exit 9/' "$by_hand" >troubled.prof
    "$TCGPROF" html -o page.html troubled.prof "$by_hand"
    data_of page.html | jq -r '.report.warnings[]' >warnings
    for text in coarse 'more than 7 call stacks' 'of 3 translations' 'A clock' 'status 9'; do
        grep "^old: .*$text" warnings
    done
}

@test "thirteen profiles are refused" {
    cp "$by_hand" one
    # shellcheck disable=SC2046 # a word for each profile
    run -2 "$TCGPROF" html $(yes one | head -n 13)
    [[ $output == *'at most 12 profiles'* && ! -e tcgprof.html ]]
}

@test "a profile and a command give their difference" {
    "$TCGPROF" html -o page.html "$by_hand" -- "$(guest x86_64 pictures/callers -nostdlib)"
    data_of page.html | jq -e '.report.runs | length == 2'
}

@test "a system-mode profile's page is under 5 MB, and loses no cost" {
    objcopy -O binary -j .text "$(guest x86_64 boot-loop -c -DPASSES=1000)" boot.img
    run -67 timeout -s KILL 300 "$TCGPROF" record -o profile -- qemu-system-x86_64 -nodefaults \
        -display none -m 16 -drive file=boot.img,format=raw -device isa-debug-exit,iobase=0xf4
    grep -x '# tcgprof: qemu system' profile
    "$TCGPROF" html -o page.html profile
    (($(stat -c %s page.html) < 5000000))
    data_of page.html | jq -e --argjson total "$(awk '/^totals:/ { print $2 }' profile)" \
        '[.report | .stacks, .phaseStacks | .kept.self[0] | add] == [$total, $total]'
}

@test "half a million stacks make a page under 5 MB, and no cost is lost" {
    awk -v stacks=500000 -v functions=20000 -f "$BATS_TEST_DIRNAME/page/stacks.awk" >profile
    "$TCGPROF" html -o page.html profile
    (($(stat -c %s page.html) < 5000000))
    data_of page.html | jq -e '.report.stacks.kept.self[0] | add == 500000'
}

@test "a Callgrind file gets its tables, and the reason why it has no flame graph" {
    under callgrind -q --callgrind-out-file=theirs "$(guest x86_64 pictures/callers -nostdlib)"
    "$TCGPROF" html -o page.html theirs
    data_of page.html | jq -e '.report | .stacks == null and
        (.tables[0].rows[0].cells | [.[0].text, .[1]]) == ["f1", 22600] and (.warnings[0] | test("no call stacks"))'
}

@test "a file without Ir gets a page of its first event, and an event that it lacks is refused" {
    run -0 "$TCGPROF" html -o page.html "$BATS_TEST_DIRNAME/page/other.prof"
    [[ $output != *truncated* ]]
    data_of page.html | jq -e '.report | .event == "Time" and .tables[0].rows[0].cells[1] == 20'
    run -2 "$TCGPROF" html -o none.html --event Ir "$BATS_TEST_DIRNAME/page/other.prof"
    [[ $output == *Memory* && ! -e none.html ]]
}

@test "--event has a command recorded with that event, and a key without it says why" {
    "$TCGPROF" html -o page.html --event Bcm -- "$(part qemu-11.1)/qemu-x86_64" \
        "$(guest x86_64 pictures/callers -nostdlib)"
    data_of page.html | jq -e '.report | .runs[0].events.Bcm as $total | $total > 0 and
        (.stacks.kept.self[0] | add) == $total and .tables[0].total.cells[1] == $total and
        (.refusals | to_entries | any((.key | test("only Ir")) and (.value | index("block"))))'
}

@test "a bad profile leaves the old page alone" {
    echo old >page.html
    head -n 20 "$by_hand" >cut.prof
    run -2 "$TCGPROF" html -o page.html cut.prof
    [[ $(<page.html) == old ]]
}
