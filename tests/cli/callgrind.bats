#!/usr/bin/env bats
# Valgrind's own files are read as Valgrind's own scripts read them.

bats_require_minimum_version 1.5.0
load ../common
load reports

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

profile_with() {
    local tool=$1
    timeout -s KILL 120 valgrind -q --tool="$tool" "--$tool-out-file=p" "${@:2}" \
        "$(part qemu-debug)" "$(guest x86_64 opcodes/loop -nostdlib)"
}

ours() {
    rows '.Ir, .file + ":" + .function' top -n 0 "$1" | sort
}

# The rows that have a cost, without the object. In a file of several parts the script complains of
# each header line, and adds the parts up.
theirs() {
    "$1" --auto=no --threshold="$2" --show=Ir --show-percs=no "$3" 2>/dev/null |
        awk '/file:function/ { rows = 1 } rows && $1 ~ /^[1-9][0-9,]*$/ {
            sub(/ \[[^ ]*\]$/, ""); count = $1; gsub(/,/, "", count)
            sub(/^ *[0-9,]+ +/, count " "); print }' | sort
}

agrees() {
    local file
    for file in p*; do
        [[ -s $file ]] || continue # Callgrind leaves an empty one beside those of threads
        theirs callgrind_annotate 100 "$file" >expected
        ours "$file" | diff -u expected -
        cat expected >>all
    done
    [ "$(wc -l <all)" -gt 500 ]
}

@test "top agrees with callgrind_annotate row for row" {
    profile_with callgrind
    agrees
}

@test "the same with addresses and jumps" {
    profile_with callgrind --dump-instr=yes --collect-jumps=yes
    agrees
}

@test "the same without compression of names or positions" {
    profile_with callgrind --compress-strings=no --compress-pos=no --collect-jumps=yes
    agrees
}

@test "the same for each thread's file" {
    profile_with callgrind --separate-threads=yes --dump-instr=yes
    [ -s p-01 ]
    agrees
}

@test "the same for the threads' dumps in one file" {
    profile_with callgrind --combine-dumps=yes --separate-threads=yes
    agrees
}

# The script takes the cost of a call that spans a dump, calls=0, for the caller's own, and its rows
# then exceed its total. So it gets a copy that says calls=1.
@test "the same for several dumps in one file" {
    profile_with callgrind --combine-dumps=yes --dump-every-bb=200000
    [ "$(grep -c '^part:' p)" -gt 2 ]
    sed 's/^calls=0 /calls=1 /' p >copy
    theirs callgrind_annotate 100 copy >expected
    [ "$(wc -l <expected)" -gt 500 ]
    ours p | diff -u expected -
}

@test "top agrees with cg_annotate on a file of Cachegrind's" {
    profile_with cachegrind --cache-sim=no --branch-sim=yes
    theirs cg_annotate 0 p >expected
    [ "$(wc -l <expected)" -gt 500 ]
    ours p | diff -u expected -
}

@test "calls and annotate find a helper's calls and instructions in Callgrind's file" {
    profile_with callgrind --dump-instr=yes
    [ "$(rows 'select(.relation == "callee") | .function, .calls' calls helper_divsd p)" = \
        "float64_div 1000" ]
    rows 'select(.kind == "instruction") | .self, .text' annotate helper_divsd p >listing
    grep -q '^1000 call .*<float64_div>' listing
    [ "$(tail -n 1 listing)" = "1000 ret" ]
    tcgprof annotate --source helper_divsd p | grep -q '100.00% .* SSE_HELPER_S(div, FPU_DIV)'
}

@test "another writer's file needs no closing line, and its summary may exceed its rows" {
    printf '%s\n' 'events: Ir' 'summary: 30' fl=a.c fn=outer '1 10' fn=inner '5 20' >whole
    callgrind_annotate whole | grep -E '^30 .*PROGRAM TOTALS'
    run -0 --separate-stderr tcgprof top --format=json whole
    [[ $(jq -c '[.total, .rows[].Ir]' <<<"$output") == '[30,20,10]' && -z $stderr ]]
    head -n 5 whole >short
    run -0 --separate-stderr tcgprof top short
    [[ -z $stderr ]]
    sed '1i creator: callgrind-3.19.0' short >cut-off
    run -0 --separate-stderr tcgprof top cut-off
    [[ $stderr == *'cut-off may be truncated'* ]]
}
