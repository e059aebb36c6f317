#!/usr/bin/env bats
# check on real QEMUs. REPEATS=20 makes the first test longer.

bats_require_minimum_version 1.5.0
load ../common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    mkdir perf build
    cp "$(guest x86_64 pictures/halves)" perf/
    cp "$(part qemu-debug)" build/
    printf '%s\n' name,target,command 'multiply,x86_64,halves 50000 0' \
        'divide,x86_64,halves 0 50000' 'both,x86_64,halves 20000 20000' >perf/suite.csv
    check --baseline baseline.csv --update --qemu-dir build
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

check() {
    timeout -s KILL 300 "$TCGPROF" check perf/suite.csv --keep "$BATS_TEST_TMPDIR/kept" "$@"
}

@test "an unchanged QEMU counts exactly the same, with -j1 and -j2" {
    local jobs
    for _ in $(seq "${REPEATS:-1}"); do
        for jobs in 1 2; do
            run -0 --separate-stderr check --baseline baseline.csv --qemu-dir build --limit 0 \
                -j "$jobs" --format json
            jq -e '[.benchmarks[] | .change, .differences, .notes] | flatten == [0, 0, 0]' \
                <<<"$output"
        done
    done
}

@test "a baseline holds at a limit of 0 in another folder, with QEMU moved too" {
    local clone=$BATS_TEST_TMPDIR/another/clone/whose/path/is/a/great/deal/longer/than/the/first
    mkdir -p "$clone"
    cp -r perf baseline.csv "$clone"
    cp -r build "$BATS_TEST_TMPDIR/q"
    cd "$clone"
    run -0 --separate-stderr check --baseline baseline.csv --qemu-dir "$BATS_TEST_TMPDIR/q" --limit 0 \
        --format json
    jq -e '[.benchmarks[] | .change, .differences, .notes] | flatten == [0, 0, 0]' <<<"$output"
}

@test "a baseline of real paths and each pass of a rep still finds a regression that is smaller" {
    local out=$BATS_TEST_TMPDIR
    # What such a baseline has in its setup makes check run the row as it was run then.
    { sed 's/ --count-rep=once//' baseline.csv && echo "multiply,x86_64,setup,folder,$PWD/perf"; } >"$out/marked.csv"
    run check --baseline "$out/marked.csv" --qemu-dir build --only multiply --save "$out/earlier.csv"
    run -0 check --baseline "$out/earlier.csv" --qemu-dir build --only multiply --limit 0
    passes=$(awk -F , '$1 == "multiply" && $3 == "total" { print $6 }' "$out/earlier.csv")
    once=$(awk -F , '$1 == "multiply" && $3 == "total" { print $6 }' baseline.csv)
    ((passes > once + 200000))
    mkdir slow1
    cp "$(part qemu-slow)" slow1/
    run -1 check --baseline "$out/earlier.csv" --qemu-dir slow1 --only multiply
    [[ $output == *helper_mulsd*+200,000* ]]
}

@test "a row can expect the status that isa-debug-exit gives" {
    cd "$BATS_TEST_TMPDIR"
    mkdir perf
    objcopy -O binary -j .text \
        "$(guest x86_64 firmware -m32 -nostdlib -DCPUS=1 -Wl,-Ttext=0xf0000,--build-id=none)" perf/rom
    local machine='-nodefaults -display none -m 16 -device isa-debug-exit,iobase=0xf4 -bios rom'
    printf 'name,target,command,status\nright,system-x86_64,"%s",67\nwrong,system-x86_64,"%s",3\n' \
        "$machine" "$machine" >perf/suite.csv
    run -0 check --baseline baseline.csv --update --only right
    run -3 check --baseline baseline.csv --limit 0
    [[ $output == *'status 67, and the suite expects status 3'* && ${lines[-1]} == '1 failed, 1 ok' ]]
}

@test "four more instructions in a helper fail with status 1, and three shards say the same" {
    local slow shard out=$BATS_TEST_TMPDIR
    slow=$(part qemu-slow)
    run -1 check --baseline baseline.csv --qemu-dir "$slow" --report json="$out/whole.json" \
        --save "$out/whole.csv"
    grep -m1 -A1 '^cause' <<<"$output" |
        grep -E '^helper_mulsd +helper .* \+200,000 +\+4.00 in each of 50,000 calls'
    jq -e '[.benchmarks[].verdict] == ["regressed", "ok", "regressed"]' "$out/whole.json"

    for shard in 1 2 3; do
        check --qemu-dir "$slow" --shard "$shard/3" --save "$out/shard-$shard.csv"
        [[ $(grep -c ',total,' "$out/shard-$shard.csv") == 1 ]]
    done
    run -1 check --baseline baseline.csv --combine "$out"/shard-*.csv --save "$out/combined.csv" \
        --report json="$out/combined.json"
    cmp "$out/whole.csv" "$out/combined.csv"
    alike "$(jq 'del(.benchmarks[].profile)' "$out/whole.json")" \
        "$(jq 'del(.benchmarks[].profile)' "$out/combined.json")"
}

@test "--against needs no baseline, takes a binary of any name, and writes its page" {
    local out=$BATS_TEST_TMPDIR
    cp "$(part qemu-slow)" "$out/candidate"
    run -1 check --against build --qemu-dir "$out/candidate" --only multiply -j2 \
        --report html="$out/suite.html"
    grep -A1 '^cause' <<<"$output" | grep -E '^helper_mulsd +helper .* \+200,000 '
    callgrind_annotate "$out/kept/callgrind.out.multiply@x86_64.old" | grep helper_mulsd
    grep -q helper_mulsd "$out/suite.html"
}

# commit SUBJECT PART SOURCE: a QEMU whose build compiles SOURCE, and takes its binary from PART.
commit() {
    printf 'all:\n\tcc -fsyntax-only ../source.c\n\tcp %s .\n' "$(part "$2")" >build/Makefile
    echo "$3 /* $1 */" >source.c
    git add source.c build/Makefile
    git -c user.name=test -c user.email=test@example.invalid commit -qm "$1"
}

@test "the documented bisect script finds the commit, passing over one that does not build" {
    local good slow
    cd "$BATS_TEST_TMPDIR"
    cp -r "$BATS_FILE_TMPDIR/perf" .
    sed -n '/^# bisect.sh/,/^```/p' "$SRC/docs/ci.md" | sed '$d' >bisect.sh
    git init -q qemu
    cd qemu
    mkdir build
    commit good qemu-debug 'int a;'
    good=$(git rev-parse HEAD)
    make -C build
    "$TCGPROF" check ../perf/suite.csv --baseline ../good.csv --qemu-dir build --only multiply \
        --update
    commit tidy qemu-debug 'int a;'
    commit rename qemu-debug 'int b;'
    commit broken qemu-debug 'int a'
    commit mended qemu-debug 'int a;'
    commit slow qemu-slow 'int a;'
    slow=$(git rev-parse HEAD)
    commit later qemu-slow 'int b;'

    git bisect start HEAD "$good"
    PATH=$BUILD/bin:$PATH git bisect run sh ../bisect.sh multiply
    [[ $(git rev-parse refs/bisect/bad) == "$slow" ]]
    git bisect log | grep '^# skip: .* broken$'
}
