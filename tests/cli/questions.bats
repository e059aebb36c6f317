#!/usr/bin/env bats
# Several keys, --where and --within, on recordings of real QEMU.

bats_require_minimum_version 1.5.0
load ../common
load reports

CAUSES=' syscall tlb-fill tlb-flush tlb-refill device interrupt invalidation exit exclusive big-lock spin device-code '
TIMELINE=' interval mark vcpu guest-process '

setup_file() {
    local image
    cd "$BATS_FILE_TMPDIR" || return
    export QEMU GUEST
    QEMU=$(part qemu-11.1-debug)/qemu-x86_64 GUEST=$(guest x86_64 stacks)
    tcgprof record -q -d --detail -o user -- "$QEMU" "$GUEST" 20 threads signals
    image=$(guest x86_64 causes/pc -m32 -nostdlib -Wl,-Ttext=0xf0000,--build-id=none)
    objcopy -O binary -j .text "$image" rom
    tcgprof record -q -d -o system -t --guest-image="$image" -- "${QEMU/%x86_64/system-x86_64}" -nodefaults \
        -display none -m 16 -no-reboot -device isa-debug-exit,iobase=0xf4,iosize=1 -bios rom || [[ -s system ]]
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

all_keys() {
    tcgprof top --help | sed -n '/^KEY is/,/^$/s/^  \([a-z-]*\) .*/\1/p' | grep -vx profile
}

# Prints "A B" for each pair of keys that one row of the manual's table has. Where a row offers a
# choice of causes, two of them are no pair.
documented_pairs() {
    sed -n '/^| table | keys |/,/^$/p' "$SRC/docs/commands.md" | cut -d '|' -f 3 | tr -d '`,' |
        awk -v causes="$CAUSES" 'NR > 2 {
            is_choice = sub(/and any one cause/, causes) + sub(/ or /, " ") + sub(/ with /, " ")
            for (i = 1; i <= NF; i++) for (j = 1; j <= NF; j++)
                if ($i < $j && !(is_choice && index(causes, " " $i " ") && index(causes, " " $j " ")))
                    print $i, $j
        }' | LC_ALL=C sort -u
}

# sums NAME COST: adds up the rows of the JSON on the standard input, by a jq expression for each.
sums() {
    jq -r "def base: sub(\".*/\"; \"\");
        def in_file(\$file): (\$file | base) + \":\" + .function;
        .rows | map({name: ($1), cost: ($2)}) | group_by(.name)[] | [.[0].name, (map(.cost) | add)]
        | select(.[1] > 0 and .[0] != \"(none)\" and .[0] != \"(translation)\") | @tsv"
}

# report KEY PROFILE COST: the sums of the report by that key alone.
report() {
    local name=.${1//-/_}
    case $1 in
    guest | inline) name=.function ;;
    guest-object) name=.file ;;
    file-function) name='in_file(if .file == "???" then .object else .file end)' ;;
    esac
    tcgprof top -n 0 --format json --by "$1" "$2" | sums "$name" "$3"
}

# pairs_add_up PROFILE: for each pair that it can answer, and each of the two keys.
pairs_add_up() {
    local a b key other cost checked=0
    while read -r a b; do
        tcgprof top -n 0 --format json --by "$a,$b" "$1" >pair 2>/dev/null || continue
        for key in "$a" "$b"; do
            other=${a/#$key/$b} cost=.Ir
            [[ $key != "$b" ]] || other=$a
            if [[ $key == line ]]; then
                [[ $(jq .kept pair) == "$(tcgprof top --by line --format json "$1" | jq .kept)" ]]
                continue
            elif [[ $other == spin || $other == device-code ||
                $TIMELINE == *" $key "* && $CAUSES == *" $other "* ]]; then
                continue # The manual has this exception, and those below.
            elif [[ ' guest guest-object privilege ' == *" $key "* ]]; then
                [[ $TIMELINE != *" $other "* ]] || continue
                [[ $CAUSES != *" $other "* ]] || continue
                [[ ' function object pass ' != *" $other "* ]] || cost='.own + .helpers'
            fi
            [[ -f $1.$key$cost ]] || report "$key" "$1" "$cost" >"$1.$key$cost"
            echo "$key of $a,$b"
            sums ".${key//-/_}" .Ir <pair | diff "$1.$key$cost" -
        done
        checked=$((checked + 1))
    done
    ((checked >= $2))
}

@test "the manual's table says which keys go together" {
    local a b
    for a in $(all_keys); do
        run -2 tcgprof top --by "$a,$([[ $a == block ]] && echo line || echo block)" none
        tr '\n' ' ' <<<"$output" | tr -s ' ' | grep -oE " $a goes with [^.]*" | cut -d ' ' -f 5- | tr -d , |
            xargs -n 1 | awk -v a="$a" 'a < $1 && $1 !~ /^(and|profile|alone)$/ { print a, $1 }'
    done | LC_ALL=C sort -u >found
    alike "$(documented_pairs)" "$(<found)"
    refused 'op goes with guest, ' top --by op,thread user
    refused 'no recording splits its cost by line and thread' top --by line --by thread user
}

@test "summing a pair of keys over one gives the report of the other, in user mode" {
    documented_pairs | pairs_add_up user 100
}

@test "and in system mode" {
    documented_pairs | grep -E 'privilege|tlb-|device|interrupt' | pairs_add_up system 60
}

# toggled PATTERN [OPTION...]: records only what runs within such a function.
toggled() {
    tcgprof record -q -d -o toggled -t --toggle-collect="$1" "${@:2}" -- "$QEMU" "$GUEST" 20 threads signals
}

by_function() {
    rows 'select(.Ir > 0) | .function, .Ir' top -n 0 --by function "$@" | LC_ALL=C sort
}

@test "--within and --where equal a recording of only that" {
    toggled tcg_gen_code
    alike "$(by_function toggled)" "$(by_function user --within tcg_gen_code)"
    toggled tb_gen_code
    alike "$(by_function toggled)" "$(by_function user --where phase=translate)"
    toggled helper_lookup_tb_ptr
    alike "$(by_function toggled)" "$(by_function user --where helper=helper_lookup_tb_ptr)"
    alike "$(tcgprof export toggled)" "$(tcgprof export user --within helper_lookup_tb_ptr)"
    alike "$(rows '.thread, .Ir' top -n 0 --by thread toggled)" \
        "$(rows 'select(.Ir > 0) | .thread, .Ir' calls helper_lookup_tb_ptr --by thread user)"
}

@test "and so within a guest's function, with -g" {
    toggled jit:pthread_create
    tcgprof record -q -d -g -o stacks -- "$QEMU" "$GUEST" 20 threads signals
    alike "$(by_function toggled)" "$(by_function stacks --within jit:pthread_create)"
    alike "$(rows '.exit, .Ir, .calls' top --by exit user)" "$(rows '.exit, .Ir, .calls' top --by exit stacks)"
}

@test "profiles side by side have each one's cost for a guest instruction, and no warning" {
    local target
    for target in x86_64 aarch64; do
        tcgprof record -q -o $target -- "${QEMU/%x86_64/$target}" "$(guest $target ops-by-hand -nostdlib -DPASSES=1000)"
    done
    run -0 --separate-stderr tcgprof top --by phase,profile --format json x86_64 aarch64
    [[ -z $stderr ]]
    for target in x86_64 aarch64; do
        alike "$(jq -c ".rows[] | select(.phase == \"jit\" and .profile == \"$target\") | [.Ir, .Gi]" <<<"$output")" \
            "$(tcgprof stat --format json $target | jq -c '[.phases.jit.Ir, .events.Gi]')"
    done
}

@test "diff, export and html take the same question" {
    [[ $(tcgprof diff --by helper,thread --where phase=dispatch user user) == *'No difference'* ]]
    tcgprof export --by thread user | awk -F '[; ]' '{ sum[$1] += $NF } END { for (t in sum) print t, sum[t] }' |
        sort >exported
    alike "$(<exported)" "$(rows '.thread, .Ir' top -n 0 --by thread user | sort)"
    tcgprof html --by helper,thread --where thread=3 -o page.html user
    grep -q '"helper,thread"' page.html
    refused "no thread matches 'main'" top --where thread=main user
    refused 'KEY=PATTERN' top --where thread user
}
