#!/usr/bin/env bats
# Mistakes and bad input get a cause and a cure; help, the man page and completion agree.
# shellcheck disable=SC2154,SC2016 # run sets $stderr; the quoted text is for another shell

bats_require_minimum_version 1.5.0
load ../common
load reports

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

commands() {
    tcgprof --help | sed -nE 's/^  ([a-z]+)  .*/\1/p'
}

# offered LINE: what bash would offer at the end of LINE.
offered() {
    # shellcheck source=/dev/null
    source "$SRC/tcgprof/cli/completion/tcgprof"
    COMP_LINE=$1 COMP_POINT=${#1} COMP_WORDBREAKS=' =:'
    local split=${1//=/ = }
    read -ra COMP_WORDS <<<"${split//:/ : }"
    [[ $1 != *' ' ]] || COMP_WORDS+=('')
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _tcgprof "$TCGPROF" || true
    echo "${COMPREPLY[*]}"
}

@test "a damaged profile gets its file and line, and status 2" {
    head -n 40 "$BY_HAND" >short
    refused 'short:40: the profile is truncated' top short
    : >empty
    refused 'empty:1: the file is empty' stat empty
    gzip -c "$BY_HAND" >packed
    refused 'packed:1: this is a binary file' stat packed
    sed 's/format 1/format 3/' "$BY_HAND" >later
    refused 'later:4: the profile has format 3' diff "$BY_HAND" later
    sed 's/^0x1000 3 1000/0x1000 3 99999999999999999999/' "$BY_HAND" >huge
    refused 'huge:24: the number 99999999999999999999 overflows' calls main huge
    sed "s/^events: .*/events: $(seq -s ' ' -f e%g 33)/" "$BY_HAND" >wide
    refused 'wide:9: there are more than the limit of 32 events' top wide
    refused 'cannot open absent: No such file' top absent
    refused "run \`tcgprof record\` first" top
}

@test "CRLF line ends and trailing blanks change nothing" {
    sed 's/$/ \r/' "$BY_HAND" >windows
    tcgprof top --format=csv "$BY_HAND" | same "$(tcgprof top --format=csv windows)"
}

@test "a misspelt command, option, value, event or function gets a suggestion" {
    refused "did you mean 'annotate'?" anotate
    refused "did you mean '--inclusive'?" top --inclusve "$BY_HAND"
    refused "did you mean 'helper'?" top --by helpers "$BY_HAND"
    refused "did you mean 'json'?" stat --format=jsno "$BY_HAND"
    refused "did you mean 'Bc'?" top --sort bc "$BY_HAND"
    refused "did you mean 'helper_mulsd'?" calls helper_mlusd "$BY_HAND"
    refused "'extract32' was inlined, for example into tb_gen_code" annotate extract32 "$BY_HAND"
}

@test "a profile that lacks what a report needs gets the option to add" {
    sed -E '/tcgprof: (guest-insn|block|host-|inline)/d; s/^positions: instr/positions:/
        s/^(calls=[0-9]+ )?0x[0-9a-f]+ /\1/' "$BY_HAND" >plain
    refused --dump-instr=yes top --by opcode plain
    refused --dump-instr=yes top --by block plain
    refused --dump-instr=yes diff --by opcode plain plain
    refused --dump-instr=yes annotate jit:add plain
    refused --keep-host-code=yes annotate --host jit:add plain
    refused --read-inline-info=yes top --by inline plain
    refused --cache-sim=yes top --sort D1mr plain
}

@test "options that make no sense together are refused" {
    refused 'not both' top "$BY_HAND" -- true
    refused 'a saved profile cannot change' stat -t --cache-sim=yes "$BY_HAND"
    refused 'inclusive cost goes with' top --by object -i "$BY_HAND"
    refused 'only Ir is recorded by opcode' top --by opcode --sort Bc "$BY_HAND"
    refused 'is the host'\''s own' annotate --host main "$BY_HAND"
    refused 'no TB of jit:add starts at 0x1' annotate --host jit:add@0x1 "$BY_HAND"
    refused 'two profiles or more' diff "$BY_HAND"
    refused 'from 2 to' stability -n 1 -- true
    refused 'name a function' calls
}

@test "a command given as a profile gets the missing --" {
    refused 'to run qemu-x86_64, put -- before it' stat qemu-x86_64 ./prog
}

@test "a profile given before the function gets the right order" {
    refused "a function comes first: tcgprof calls FUNCTION $BY_HAND" calls "$BY_HAND"
    refused 'a function comes first: tcgprof annotate' annotate "$BY_HAND" main
    cp "$BY_HAND" saved
    refused 'a function comes first: tcgprof calls FUNCTION saved' calls saved main
}

@test "no command writes over what it reads" {
    cp "$BY_HAND" callgrind.out.tcgprof
    cp "$SRC"/tests/cli/check-format-1/*.csv .
    sha256sum ./* >.before
    refused 'would replace the input' html -o ./callgrind.out.tcgprof "$BY_HAND" callgrind.out.tcgprof
    refused 'would replace the input' export -o callgrind.out.tcgprof
    for output in --save=suite.csv --save=./baseline.csv --report=csv=baseline.csv; do
        refused 'would replace the input' check suite.csv --baseline baseline.csv --combine results.csv "$output"
    done
    sha256sum --check .before
}

@test "a dump was asked for, and so gets no warning; stat says what it is, unless the rest is there too" {
    sed 's/ended exit 0/ended dump/' "$BY_HAND" >dump
    run -0 --separate-stderr tcgprof stat dump
    [[ -z $stderr && $output == *'A dump: the program was still running'* ]]
    run -0 tcgprof stat dump "$BY_HAND"
    [[ $output != *'A dump'* ]]
}

@test "a sum says that it is one, and names every build of QEMU in it" {
    sed 's/program 7.2.0/program 8.0.0, build 0123456789abcdef/' "$BY_HAND" >other
    run -0 tcgprof stat other "$BY_HAND" other
    [[ $output == *$'The sum of other and 2 more\nQEMU 8.0.0, build 0123456789ab and 7.2.0\n'* ]]
}

@test "a report that cannot be written fails" {
    run -2 bash -c '"$1" top "$2" >/dev/full' - "$TCGPROF" "$BY_HAND"
    [[ $output == *"cannot write to standard output"* ]]
}

@test "every command has help with an example, and the man page has all its options" {
    [ "$(commands | wc -l)" -ge 7 ]
    manual=$(sed 's/\\-/-/g' "$SRC/docs/tcgprof.1")
    shared=$(sed -n '/^\.SH SHARED OPTIONS/,/^\.SH COMMANDS/p' <<<"$manual")
    for command in $(commands); do
        help=$(tcgprof "$command" --help)
        [[ $help == *$'Examples:\n  tcgprof '"$command "* ]]
        section=$(sed -n "/^\.SS $command\b/,/^\.S[SH]/p" <<<"$manual")
        while read -r option; do
            echo "$command $option"
            [[ -n $section && $section$shared == *"$option"* ]]
        done < <(sed -nE 's/^  (-., | {4})(--[a-z-]+).*/\2/p' <<<"$help")
    done
}

@test "bash completes commands, options, values, functions and files" {
    cp "$BY_HAND" callgrind.out.tcgprof
    [ "$(offered 'tcgprof sta')" = "stat stability" ]
    [ "$(offered 'tcgprof calls --calle')" = "--callers --callees" ]
    [ "$(offered 'tcgprof diff --br')" = --brief ]
    [ "$(offered 'tcgprof top --by gu')" = "guest guest-object guest-line guest-inline guest-process" ]
    [ "$(offered 'tcgprof export --format=s')" = speedscope ]
    [ "$(offered 'tcgprof calls helper_')" = "helper_mulsd helper_addsd" ]
    [ "$(offered 'tcgprof calls -d 2 helper_m')" = helper_mulsd ]
    [ "$(offered 'tcgprof annotate --host jit:m')" = multiply ]
    [ "$(offered 'tcgprof calls main call')" = callgrind.out.tcgprof ]
    [[ $(offered 'tcgprof record -- qemu-x86_6') == qemu-x86_64* ]]
}
