#!/usr/bin/env bats
# The readers of guest files, under AddressSanitizer and UBSan.

load ../profile

@test "20,000 mutated ELF files are read within their bounds" {
    "$SRC/tests/support/fuzz-elf" -seed="$SEED" -runs=20000 2>log || { tail -n 40 log && false; }
    grep -q '^Done 20000 runs' log
}
