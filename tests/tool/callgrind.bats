#!/usr/bin/env bats
# Ordinary static programs, against Callgrind. docs/accuracy.md has the reasons for what differs.

load ../profile

BRANCH_EVENTS='Ir Bc Bi Bcm Bim'
CACHE_EVENTS='Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw'

# comparable KEY EVENTS FILE: prints a view without what is meant to differ.
#   - Callgrind has no (root), and never counts the last block, which is in _Exit.
#   - It has no names for the start-up code's symbols without a size, so those are added up.
#   - It charges the end of memcpy to mempcpy, which jumps into it, so those are too.
comparable() {
    local unsized='0x[0-9a-f]+|_init|_fini|frame_dummy|(de)?register_tm_clones|__do_global_dtors_aux'
    view "$@" | sed -E "s/\\b($unsized)\\b/unsized/g; s/mempcpy/memcpy/g" |
        grep -vP '^(\(root\) > |[^ ]*:_[eE]xit\t|unsized > unsized|(__memcpy\w+) > \2\t)' |
        awk -F '\t' '{ keys[$1]; for (i = n = split($2, v, " "); i; i--) sum[$1, i] += v[i] }
            END { for (k in keys) { s = k; for (i = 1; i <= n; i++) s = s " " sum[k, i]; print s } }' |
        sort
}

both() {
    profile --deterministic=no --count-rep=pass --show-below-main=yes "$@"
    callgrind --show-below-main=yes "$@"
    cmp stdout theirs-stdout
}

same() {
    comparable "$1" "$2" theirs >expected
    (($(wc -l <expected) > 40))
    comparable "$1" "$2" profile | diff expected -
}

# Unoptimised, VEX keeps the first test of a rep whose count it knows, and Callgrind sees it.
like_callgrind() {
    both --branch-sim=yes --vex-iropt-level=0 "$@"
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
    alike "$(view file:line Ir theirs | grep paths.c)" "$(view file:line Ir | grep paths.c)"
}

@test "five events and all calls agree on recursion" {
    like_callgrind "$(native stacks)" 50 recurse mutual
}

@test "the default events are those counted with the branch model on" {
    both --branch-sim=yes "$(native sort)" 2
    profile --deterministic=no --count-rep=pass --show-below-main=yes "$(native sort)" 2
    same file:function 'Ir Bc Bi'
}

@test "inclusive costs agree" {
    both "$(native sort)" 2
    for function in main printf compare_values; do
        (($(inclusive $function Ir) > 0))
        equal "$(inclusive $function Ir)" "$(inclusive $function Ir theirs)"
    done
}

@test "cache events agree in the default geometry" {
    profile --deterministic=no --count-rep=pass --show-below-main=yes --cache-sim=yes "$(native paths)" 2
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
    equal "$(calls main printf) $(calls main printf theirs)" "1 1"
    equal "$(self main Ir)" "$(self main Ir theirs)"
    equal "$(self compare_values Ir)" "$(self compare_values Ir theirs)"
    lacks '\[jit\]' profile
}

# jumps FILE: prints the sums for each kind of jump, from each address to each, within a function.
jumps() {
    awk -f "$AWK_LIBRARY/read.awk" -f /dev/stdin "$1" <<'AWK' | sort
        # As above, Callgrind draws the bounds of these functions in another way.
        /^j(ump|cnd)=/ && name !~ /^(0x|_init$|frame_dummy|__memp?cpy)|tm_clones|dtors_aux/ {
            split($1, numbers, /[=\/]/)
            target = $2
            getline
            key = numbers[1] " " $1 " " target
            taken[key] += numbers[2]
            executed[key] += numbers[3]
        }
        END { for (key in taken) print key, taken[key], executed[key] }
AWK
}

@test "jumps agree, and equal a count by hand" {
    # Callgrind leaves out a branch's passes in any superblock in which it was never taken.
    both --collect-jumps=yes --dump-instr=yes --vex-guest-max-insns=1 "$(native paths)" 2
    jumps theirs >expected
    (($(wc -l <expected) > 300))
    jumps profile | diff expected -
    run engines_agree --collect-jumps=yes "$(native by-hand -nostdlib)"
    equal "$status $(grep -c '^jcnd=9/10 ' profile) $(grep -c '^jcnd=10/11 ' profile)" "0 1 1"
}
