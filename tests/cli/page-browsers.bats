#!/usr/bin/env bats
# The HTML page in two browsers. This makes the pages; page/ has what is done and expected in them.
# PAGE_TESTS=PATTERN selects among those tests.

bats_require_minimum_version 1.5.0
load ../common
load reports

pages_by_hand() {
    cp "$BATS_TEST_DIRNAME/pictures.prof" old.prof
    # helper_mul is called 12 times instead of 10, and costs 55 each instead of 50.
    sed -E 's/^6 300/6 460/; s/^calls=10 6/calls=12 6/; s/helper 10 400/helper 12 560/
        s/ 500 0$/ 660 0/; s/ 700 / 860 /; s/ 1000 / 1160 /' old.prof >new.prof
    mkdir moved
    seq -f 'line %g <i>' 9 >moved/main.c
    tcgprof html -o hand.html --source-dir moved old.prof
    tcgprof html -o change.html old.prof new.prof
    # shellcheck disable=SC2046 # a word for each profile
    tcgprof html -o series.html old.prof $(yes new.prof | head -n 11)

    { printf 'x%.0s' {1..300} && seq -f $'\nline %g' -s '' 2 600; } >long.c
    { printf 'events: Ir\nfl=long.c\nfn=long\n' && seq -f '%g 1' 600; } >long.prof
    tcgprof html -o long.html long.prof

    awk -v stacks=50000 -v functions=12500 -f "$BATS_TEST_DIRNAME/page/stacks.awk" >large.prof
    tcgprof html -o large.html large.prof
    awk -f "$BATS_TEST_DIRNAME/page/many.awk" >many.prof
    tcgprof html -o many.html many.prof

    awk -v wraps=0 -f "$BATS_TEST_DIRNAME/page/wrapper.awk" >direct.prof
    awk -v wraps=1 -f "$BATS_TEST_DIRNAME/page/wrapper.awk" >wrapped.prof
    tcgprof html -o wrapper.html direct.prof wrapped.prof
}

pages_of_other_events() {
    cp "$BATS_TEST_DIRNAME"/page/{timed,other}.prof .
    # Line 6 costs 10 instructions and 20 ms more.
    sed 's/50 70000000/60 90000000/; s/200 80000000/210 100000000/; s/1000 100000000/1010 120000000/' \
        timed.prof >slower.prof
    tcgprof html -o timed.html timed.prof
    tcgprof html -o timed-change.html timed.prof slower.prof
    tcgprof html -o time.html --event Time timed.prof
    tcgprof html -o other.html --event Memory other.prof
}

pages_of_qemu() {
    cp "$(guest x86_64 pictures/halves)" .
    cp "$(guest x86_64 pictures/multiply -DBARE -Wl,--wrap=__libc_start_main)" multiply
    tcgprof record -o symbols.prof -g -t --keep-host-code=yes -t --dump-ops=yes -- \
        "$(part qemu-11.1-debug)/qemu-x86_64" ./multiply
    tcgprof record -o stripped.prof -g -t --keep-host-code=yes -- \
        "$(part qemu-11.1)/qemu-x86_64" ./multiply
    tcgprof html -o symbols.html symbols.prof
    tcgprof html -o builds.html symbols.prof stripped.prof
    tcgprof record -o flat.prof -- "$(part qemu-11.1)/qemu-x86_64" ./multiply
    tcgprof html -o mixed.html flat.prof stripped.prof

    tcgprof record -o 7.2.prof -- "$(part qemu-debug)" ./multiply
    tcgprof record -o 10.0.prof -- "$(part qemu-10.0)/qemu-x86_64" ./multiply
    tcgprof record -o 11.1.prof -- "$(part qemu-11.1-debug)/qemu-x86_64" ./multiply
    tcgprof html -o releases.html 7.2.prof 10.0.prof 11.1.prof
    tcgprof record -o stock.prof -- "$(part qemu-10.0)/qemu-x86_64" "$(guest x86_64 sort)" 50
    tcgprof record -o debug.prof -- "$(part qemu-11.1-debug)/qemu-x86_64" "$(guest x86_64 sort)" 50
    tcgprof html -o upgrade.html stock.prof debug.prof

    # shellcheck disable=SC2016 # for the other shell
    tcgprof record -o script.prof --mark 'then' -- /bin/sh -c \
        '"$0" ./halves 3000000 0; echo then; "$0" ./halves 0 2000000; "$0" "$1" 1 threads' \
        "$(part qemu-11.1)/qemu-x86_64" "$(guest x86_64 stacks)"
    tcgprof html -o script.html script.prof

    printf '%s\n' name,target,command,limit 'short,x86_64,halves 5000 0,0.01% without init' \
        'long,x86_64,halves 50000 0,' 'misuse,x86_64,halves <b>,' >suite.csv
    run ! tcgprof check suite.csv --against "$(part qemu-debug)" --qemu-dir "$(part qemu-slow)" \
        --time --time-for 0.001 --report html=suite.html --report json=suite.json --report text=suite.txt
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    pages_by_hand
    pages_of_other_events
    pages_of_qemu
}

browse() {
    cd "$BATS_FILE_TMPDIR" || return
    PAGE_BROWSER=$1 timeout 600 node --test-reporter=spec --test-name-pattern="${PAGE_TESTS:-.}" \
        "$BATS_TEST_DIRNAME/page/all.mjs"
}

@test "the page works in Chromium, and has the command's figures" {
    browse chromium
}

@test "the page works in Firefox, and has the command's figures" {
    browse firefox
}
