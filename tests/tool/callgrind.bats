#!/usr/bin/env bats
# Ordinary static programs, against Callgrind. docs/accuracy.md has the reasons for what differs.

load ../profile

BRANCH_EVENTS='Ir Bc Bi Bcm Bim'
CACHE_EVENTS='Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw'

# Callgrind never counts the last block, which is in _Exit, and has no (root).
comparable() {
    view "$@" | grep -vE '^(\(root\) > |[^ ]*:_[eE]xit\s)'
}

both() {
    profile --deterministic=no --show-below-main=yes "$@"
    callgrind --show-below-main=yes "$@"
    cmp stdout theirs-stdout
}

same() {
    comparable "$1" "$2" theirs >expected
    (($(wc -l <expected) > 40))
    comparable "$1" "$2" profile | diff expected -
}

like_callgrind() {
    both --branch-sim=yes "$@"
    same file:function "$BRANCH_EVENTS"
    same call calls
}

@test "five events and all calls agree on sorting through a callback" {
    like_callgrind "$(native sort)" 2
}

@test "five events and all calls agree on floating point" {
    like_callgrind "$(native nbody)" 20
}

@test "five events and all calls agree on string search" {
    like_callgrind "$(native search)" 2
}

@test "five events and all calls agree on shortest paths, and so do the lines" {
    like_callgrind "$(native paths)" 2
    diff <(view file:line Ir theirs | grep paths.c) <(view file:line Ir | grep paths.c)
}

@test "five events and all calls agree on recursion" {
    like_callgrind "$(native stacks)" 50 recurse mutual
}

@test "the default events are those counted with the branch model on" {
    both --branch-sim=yes "$(native sort)" 2
    profile --deterministic=no --show-below-main=yes "$(native sort)" 2
    same file:function 'Ir Bc Bi'
}

@test "inclusive costs agree" {
    both "$(native sort)" 2
    for function in main qsort compare_values; do
        equal "$(inclusive $function Ir)" "$(inclusive $function Ir theirs)"
    done
    (($(inclusive qsort Ir) > $(inclusive compare_values Ir)))
}

@test "cache events agree in the default geometry" {
    profile --deterministic=no --show-below-main=yes --cache-sim=yes "$(native paths)" 2
    callgrind --show-below-main=yes --cache-sim=yes --I1=32768,8,64 --D1=32768,8,64 \
        --LL=8388608,16,64 "$(native paths)" 2
    same file:function "$CACHE_EVENTS"
}

@test "cache events agree in caches that are far too small" {
    for name in sort search matmul-fp; do
        both --cache-sim=yes --branch-sim=yes --I1=1024,2,32 --D1=2048,1,32 --LL=12288,3,64 \
            "$(native $name)" 1
        same file:function "$CACHE_EVENTS Bcm Bim"
    done
}

@test "a call through the PLT of a dynamic program goes to its real target" {
    profile "$(native sort -pie -fPIE)" 2
    callgrind "$(native sort -pie -fPIE)" 2
    equal "$(calls main qsort)" "$(calls main qsort theirs)"
    equal "$(self compare_values Ir)" "$(self compare_values Ir theirs)"
    (($(calls main qsort) > 0))
    lacks '\[jit\]' profile
}
