#!/usr/bin/env bats
# The benchmark's arithmetic, its guests, and the ready suite. No timing is asserted.

load ../common

@test "the report gives the median ratio, its spread and the geometric mean" {
    # Case a's ratios are 2, 8 and 4, and b's are 8, 2 and 16, so the rounds' means are 4, 4 and 8.
    for sample in 'a 1 2' 'a 2 8' 'a 3 4' 'b 1 8' 'b 2 2' 'b 3 16'; do
        read -r name round seconds <<<"$sample"
        printf '%s\t' "$name" ours "$round" 0.5 0.5 1024 2000000000 && echo
        printf '%s\t' "$name" theirs "$round" "$seconds" 0 3072 0 && echo
    done >"$BATS_TEST_TMPDIR/samples"
    run awk -F '\t' -v ratios=theirs/ours -f "$SRC/tests/bench/report.awk" "$BATS_TEST_TMPDIR/samples"
    table=$(tr -s ' ' <<<"$output")
    grep -qx 'a 2.00 1.00 4.00 (2.00-8.00)' <<<"$table"
    grep -qx 'b 2.00 1.00 8.00 (2.00-16.00)' <<<"$table"
    grep -qx 'geometric mean 4.00 (4.00-8.00)' <<<"$table"
    grep -qx 'geometric mean 3.00 (3.00-3.00)' <<<"$table"
}

@test "a tiny run has a row for what was chosen and nothing else" {
    run "$SRC/tests/bench/run" --sections=default,reader --targets=aarch64 --guests=sort \
        --tools=callgrind --rounds=1 --scale=0.01
    [ "$status" -eq 0 ]
    [ "$(grep -c '^aarch64 sort  *0\.[01]' <<<"$output")" -eq 2 ]
    [ "$(grep -c '^1 MB ' <<<"$output")" -eq 2 ]
    [[ $output == *callgrind/tcgprof* && $output != *tcgprof/alone* && $output != *nbody* ]]
}

@test "an unknown guest is refused with the known ones" {
    run "$SRC/tests/bench/run" --guests=sorting
    [ "$status" -eq 2 ]
    [[ $output == *"'sorting': choose from nbody"* ]]
}

@test "the suite's guests print the same checksums on 32 and 64 bits, in either byte order" {
    cd "$BATS_TEST_TMPDIR"
    "$SRC/tests/bench/make-suite" . x86_64 arm s390x
    while IFS=, read -r name target command; do
        read -ra words <<<"$command"
        echo "$name $("qemu-$target" "${words[@]}")"
    done < <(tail -n +2 suite.csv) >results
    [ "$(grep -c ' checksum ' results)" -eq 21 ]
    [ "$(sort -u results | wc -l)" -eq 7 ]
}
