#!/usr/bin/env bats
# stat, top, calls and annotate on a profile whose numbers can be added up by hand.
# shellcheck disable=SC2154 # run sets $stderr

bats_require_minimum_version 1.5.0
load ../common
load reports

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

@test "stat shows totals, rates, phases and the verdict" {
    run -0 tcgprof stat "$BY_HAND"
    [[ $output =~ Bc\ +1,000\ +conditional\ branches\ +10.00%\ +of\ Ir ]]
    [[ $output =~ helper\ +5,600\ +56.00%\ +28.00 ]]
    [[ $output == *"per guest instruction: 50.00 (35.00 in jit, helper and dispatch)"* ]]
    [[ $output == *"Repeatable: yes (--deterministic=full)"* ]]
    tcgprof stat --format=json "$BY_HAND" | jq -e '.format == 1 and .events.Ir == 10000
        and .phases.init.Ir == 1000 and .reproducible and .host_per_guest == 50 and .rates.Bi == 0.5'
    tcgprof stat --format=csv "$BY_HAND" | grep -qx phase,translate,2000,20
}

@test "stat says why a run may not repeat" {
    sed 's/reproducible yes/reproducible no\n# tcgprof: noise pipe 2 It read a pipe./' "$BY_HAND" >p
    run -0 tcgprof stat p
    [[ $output == *$'Repeatable: no (--deterministic=full)\n- It read a pipe.' ]]
}

@test "every report warns of a failed program and of an incomplete profile" {
    sed 's/ended exit 0/ended signal 11\n# tcgprof: incomplete AVX-512 is not decoded/' "$BY_HAND" >p
    for report in stat top 'calls main' 'annotate main' "diff p"; do
        read -ra words <<<"$report"
        run -0 --separate-stderr tcgprof "${words[@]}" p
        [[ $stderr == *"in p, the program was killed by signal 11"* ]]
        [[ $stderr == *"p is incomplete: AVX-512 is not decoded"* ]]
    done
}

@test "top ranks a function's part in each file, and sums the rest" {
    same "$(tcgprof top -n 2 "$BY_HAND")" <<'END'
#        %      Ir  calls  function      file
1   35.00%   3,500     50  round.isra.0  /old/fpu/softfloat.c
2   15.00%   1,500      5  tb_gen_code   /old/accel/tcg/translate-all.c
    50.00%   5,000         (7 more)
   100.00%  10,000         total
END
}

@test "top groups by function, object, line and inlined function" {
    rows '.function, .Ir' top --by function "$BY_HAND" | grep -qx 'tb_gen_code 2000'
    [ "$(rows '.object, .Ir' top --by object "$BY_HAND" | xargs)" = \
        "/old/qemu-x86_64 7600 [jit] 1400 /lib/libm.so.6 1000" ]
    rows '.line, .Ir' top --by line "$BY_HAND" | grep -qx '/old/include/qemu/bitops.h:7 500'
    [ "$(rows 'select(.function | test("extract|tb_")) | .function, .Ir' top --by inline "$BY_HAND" |
        xargs)" = "tb_gen_code 1500 extract32 500" ]
}

@test "top gives helpers their inclusive cost, and guest functions all that they caused" {
    same "$(rows '.helper, .Ir, .calls, .per_call' top --by helper "$BY_HAND")" <<'END'
helper_mulsd 4000 40 100
helper_addsd 1600 10 160
END
    same "$(tcgprof top --by guest --format=csv "$BY_HAND")" <<'END'
rank,percent,Ir,own,helpers,translation,tbs,guest_instructions,ratio,function,file
1,64,6400,1000,4000,1400,2,150,42.666667,jit:multiply,/guests/guest
2,26,2600,400,1600,600,1,50,52,jit:add,/guests/guest
END
    [ "$(rows '.file, .Ir, .ratio' top --by guest-object "$BY_HAND")" = "/guests/guest 9000 45" ]
}

@test "top sorts by any event, by inclusive cost and by calls" {
    [ "$(rows '.function, .Bi, .Ir' top -n 1 --sort Bi -e Ir "$BY_HAND")" = "jit:multiply 40 1000" ]
    [ "$(rows '.function, .Ir, .inclusive' top -n 3 --sort inclusive "$BY_HAND" | xargs)" = \
        "main 1000 10000 jit:multiply 1000 5000 round.isra.0 3500 4500" ]
    [ "$(rows .function top -n 2 --sort calls "$BY_HAND" | xargs)" = "round.isra.0 helper_mulsd" ]
}

@test "top keeps and drops rows by name, file or object, and totals what is left" {
    run -0 tcgprof top -n 1 --keep '*/target/*' --keep softfloat.c --drop '*addsd' "$BY_HAND"
    [[ ${lines[-1]} =~ 43.00%\ +4,300\ +total\ kept ]]
    tcgprof top --format=json --drop 'libm*' --drop '[jit]' "$BY_HAND" | jq -e '.kept == 7600'
    run -0 tcgprof top --keep mulsd "$BY_HAND"
    [[ $output == *"a pattern must match a whole name"* ]]
}

@test "several profiles are added up" {
    tcgprof stat --format=json "$BY_HAND" "$BY_HAND" | jq -e '.events.Gi == 400 and .phases.jit.Ir == 2800'
    [ "$(rows '.Ir, .calls' top --by helper -n 1 "$BY_HAND" "$BY_HAND" "$BY_HAND")" = "12000 120" ]
}

@test "calls follows true stacks, which pairs of caller and callee could not" {
    same "$(rows '.relation, .depth, .function, .Ir, .calls' calls -d 0 helper_mulsd "$BY_HAND")" <<'END'
self 0 helper_mulsd 800 40
inclusive 0 helper_mulsd 4000 40
caller 1 jit:multiply 4000 40
caller 2 main 4000 40
callee 1 round.isra.0 3200 40
END
    grep -v 'tcgprof: context' "$BY_HAND" >pairs
    run -0 tcgprof calls -d 0 helper_mulsd pairs
    [[ $output == *"pairs has no call stacks"*"=cmd"* ]]
}

@test "calls shows recursion, prunes small rows, and finds guest and suffixed names" {
    run -0 tcgprof calls --callers tb_gen_code "$BY_HAND"
    [[ $output =~ 0\ +2\ +tb_gen_code\ \(recursive\) && $output != *callees* ]]
    [ "$(rows 'select(.depth > 0) | .function' calls --callees -d 2 -m 30 main "$BY_HAND" | xargs)" = \
        "jit:multiply helper_mulsd" ]
    for name in multiply round fpu/softfloat.c:round.isra.0; do
        tcgprof calls "$name" "$BY_HAND" | grep -q '^jit:multiply in\|^round.isra.0 in'
    done
}

@test "annotate shows the source around the lines that ran, from a tree that has moved" {
    mkdir -p new/linux-user
    seq -f 'line %g' 20 >new/linux-user/main.c
    same "$(tcgprof annotate --source -C 1 -I new main "$BY_HAND")" <<'END'
main: 100.00% of the run's Ir; 1,000 self, 9,000 in callees

new/linux-user/main.c
     %   self  callees  line
                           2  line 2
10.00%  1,000              3  line 3
20.00%           2,000     4  line 4
                                -> tb_gen_code (3x)
                           5  line 5
                              ...
                          11  line 11
70.00%           7,000    12  line 12
                                -> jit:multiply (1x)
                                -> jit:add (1x)
                          13  line 13
END
    seq 5 >new/linux-user/main.c
    run -0 tcgprof annotate --source -I new main "$BY_HAND"
    [[ $output == *"has only 5 lines, so it is not the source that was compiled"* ]]
}

@test "text fits the terminal, and CSV holds no formula" {
    for report in stat 'top -i' 'top --by guest' 'top --by opcode' 'top --by block' 'calls -d0 main' \
        'annotate --host multiply'; do
        read -ra words <<<"$report"
        [ "$(COLUMNS=64 tcgprof "${words[@]}" "$BY_HAND" | wc -L)" -le 64 ]
    done
    tcgprof top --format=csv "$BY_HAND" | grep -qF "\"'=cmd|' /C calc'!A0,\"\"x\"\"\""
}

@test "a profile that the tool saved in format 1 is still read" {
    gzip -dc "$SRC/tests/cli/profiles/format-1.prof.gz" >p
    read -r _ ir _ _ gi < <(tail -n 1 p)
    tcgprof stat --format=json p | jq -e "(.phases | map(.Ir) | add) == $ir and .events.Gi == $gi"
    [ "$(rows '.helper, .calls' top --by helper --keep '*div*' p)" = "helper_divsd 1000" ]
    tcgprof annotate --host jit:_start p | grep -q 'call helper_divsd'
}

@test "and so is one of format 2" {
    gzip -dc "$SRC/tests/cli/profiles/format-2.prof.gz" >p
    read -r _ ir _ _ gi < <(tail -n 1 p)
    tcgprof stat --format=json p | jq -e "(.phases | map(.Ir) | add) == $ir and .events.Gi == $gi"
    [ "$(rows '.helper, .thread, .calls' top --by helper,thread --where helper='*div*' p)" = "helper_divsd 1 1000" ]
    [ "$(rows '.syscall, .calls' top --by syscall p)" = "exit 1" ]
    tcgprof annotate --host jit:_start p | grep -q 'call helper_divsd'
}
