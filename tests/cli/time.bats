#!/usr/bin/env bats
# `record --time` and perf.data: with the real perf, and with one that prints samples made by hand.
# shellcheck disable=SC2154 # run sets $stderr
# shellcheck disable=SC2094 # a function and the file that it fills have one name

bats_require_minimum_version 1.5.0
load ../common
load reports

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    QEMU=$(part qemu-11.1)/qemu-x86_64
}

# A perf that counts $COUNTABLE, runs the command that it is to record, and prints ./samples.
fake_perf() {
    mkdir bin
    cat >bin/perf <<END
#!/bin/bash
case \$1 in
stat) [[ \$4 =~ ^(${COUNTABLE:-cpu-clock})\$ ]] && echo 1,,\$4 >&2 || echo '<not supported>' >&2 ;;
record) echo "\$*" >>"$PWD/recorded"; : >"\${9}"; exec "\${@:11}" ;;
script) cat "$PWD/samples" ;;
esac
END
    chmod +x bin/perf
    PATH=$PWD/bin:$PATH
}

# samples COUNT EVENT ADDRESS SYMBOL OBJECT: each stands for a millisecond.
samples() {
    yes "  some name 77 1000000 $2: $3 $4 ($5)" | head -n "$1"
}

# The program's f1 costs 22,600 instructions. Here it is mapped at 0x7000000000 more than its address.
timed_callers() {
    local program f1
    program=$(realpath "$(guest x86_64 pictures/callers -nostdlib)")
    f1=$(nm "$program" | awk '$3 == "f1" { print $1 }')
    fake_perf
    {
        echo "x 77 PERF_RECORD_MMAP2 77/77: [0x7000401000(0x1000) @ 0x1000 fe:00 1 2]: r-xp $program"
        samples 100 cpu-clock "$(printf %x $((0x7000000000 + 0x$f1)))" '[unknown]' "$program"
        samples 295 cpu-clock ffffffff81000000 clear_page '[kernel.kallsyms]'
        samples 5 cpu-clock 7fff0000 'operator()(int) const' '/lib/only native.so'
        "$@"
    } >samples
    tcgprof record --time -o profile -- "$program"
}

@test "a sample goes to the function at its place in the file, or else to perf's name for it" {
    timed_callers
    same "$(rows 'select(.Time > 0) | .function, .Ir, .Time, .time_margin, .time_percent, .pace' \
        top --by function --sort Time profile)" <<'END'
clear_page 0 295000000 33664105 73.75 
f1 22600 100000000 19600000 25 fast
operator()(int) const 0 5000000 4382693  
END
    run -0 tcgprof top --by function profile
    grep -E '22,600 +25.00% +100 ±20 ms +4,424.78 +fast +[0-9]+ +f1 ' <<<"$output"
    grep -E '0.00% +0 +operator' <<<"$output"
    callgrind_annotate --show=Time profile | grep -E '^ *100,000,000 .*:f1'
}

@test "a function's time is divided among its callers as its instructions are, and the report says so" {
    timed_callers
    tcgprof calls --callers --format json f1 profile | jq -e '.rows | map(select(.relation == "caller")) |
        length > 1 and (map(.Time) | add) == 100000000 and all((.Time - .Ir / 22600 * 1e8 | fabs) < 3)'
    tcgprof calls f1 profile | grep -F 'in proportion to Ir'
    [[ $(rows 'select(.Time > 0) | .kind, .Time' annotate --asm f1 profile) == 'instruction 100000000' ]]
    [[ $(tcgprof export -e Time profile | awk '{ sum += $NF } END { print sum }') == 400000000 ]]
    refused 'Time is not split by interval' top --by interval -e Time profile
}

@test "diff gives a change of time with its margin, and a sum adds time" {
    timed_callers
    mv profile old
    samples 300 cpu-clock ffffffff81000000 clear_page '[kernel.kallsyms]' >>samples
    tcgprof record --time -o new -- "$(guest x86_64 pictures/callers -nostdlib)"
    tcgprof diff -e Time old new | grep -E '^\+300 ±58 ms .* clear_page'
    tcgprof diff old new | grep -F '+300 ±65 ms'
    [[ $(tcgprof stat --format json old new | jq .events.Time) == 1100000000 ]]
}

@test "the processor's events are sampled too, where it has them" {
    COUNTABLE='cpu-clock|branch-misses' timed_callers \
        samples 20 cpu_core/branch-misses/ ffffffff81000000 clear_page '[kernel.kallsyms]'
    grep -F -- '--event cpu-clock,branch-misses ' recorded
    [[ $(rows 'select(.BranchMisses > 0) | .function, .BranchMisses' top -e BranchMisses profile) == \
        'clear_page 20000000' ]]
}

@test "every report says if perf lost samples, or could not see the kernel" {
    timed_callers printf '%s\n' 'x 77 PERF_RECORD_LOST lost 9' 'x 77 1000000 cpu-clock:u: 1 f (/lib/a.so)'
    run -0 tcgprof top profile
    [[ $output == *"leaves out the host's kernel"* && $output == *'perf lost some samples'* ]]
}

@test "without perf, or with a console script, nothing runs" {
    mkdir empty
    run -125 env PATH="$PWD/empty" "$TCGPROF" record --time -- /usr/bin/touch ran
    [[ $output == *'needs perf, which is not in PATH: install it'* ]]
    run -125 tcgprof record --time --until x -- /usr/bin/touch ran
    [[ $output == *'--until=x does not work'* ]]
    COUNTABLE=nothing fake_perf
    run -125 tcgprof record --time -- /usr/bin/touch ran
    [[ $output == *perf_event_paranoid* && ! -e ran ]]
}

@test "each run gets the same input, the output is shown once, and a native run that differs is warned of" {
    printf 'a\nb\n' >input
    run -0 --separate-stderr tcgprof record --time -q -- sh -c 'tee -a seen' <input
    [[ $output == $'a\nb' && $stderr != *'other work'* ]]
    printf 'c\n' | tcgprof record --time -q -- sh -c 'tee -a seen'
    [[ $(xargs <seen) == 'a b a b c c' ]]

    run -0 tcgprof record --time -q -- sh -c 'echo >>lines; cat lines'
    [[ $output == *'the native run wrote other output'* ]]
    run -0 tcgprof record --time -q -- mkdir once
    [[ $output == *'the native run ended with status 1, and the counted one with 0'* ]]
}

# The guest reads its CPU clock, so its shares do not depend on how busy the machine is.
@test "a guest that spends 3 to 1 in two functions gets those shares on a stripped QEMU, wherever it is loaded" {
    local target flags
    for target in x86_64 aarch64; do
        flags=(-static)
        [[ $target == aarch64 ]] || flags=(-static-pie)
        tcgprof record --time -o profile -- "${QEMU%-*}-$target" "$(guest $target pictures/shares "${flags[@]}")" 600 200
        tcgprof top --by guest --format json profile | jq -e '.rows | map({(.function): .Time}) | add |
            .["jit:first_share"] / (.["jit:first_share"] + .["jit:second_share"]) - 0.75 | fabs < 0.05'
    done
    tcgprof top --by opcode --format json profile | jq -e '.rows | map(.time_percent // 0) | add > 80'
    [[ $(rows '.pace // "none"' top --by opcode --keep '(TB e*' profile | xargs) == 'none none' ]]
    tcgprof annotate --asm --format json jit:second_share profile | jq -e '.rows | map(.Time // 0) | add > 1e8'
    # The tables agree.
    [[ $(rows .Time top --by phase profile | jq -s add) == "$(rows .Time top -n 0 profile | jq -s add)" ]]
}

# QEMU writes symbols in its perf map if it was built with libdw. No process has this map's pid.
@test "a perf map may name symbols; a slow path is its function's, and code from before a flush is nobody's" {
    local program pid=$((5000000 + $$)) second
    program=$(guest x86_64 pictures/halves)
    second=$(objdump -d --disassemble=first_half "$program" | awk -F : '/^ +[0-9a-f]+:/ && ++n == 2 { print $1 }' | xargs)
    fake_perf
    cat >map <<END
1000 10 first_half
1010 10 first_half+0x$(printf %x $((0x$second - 0x$(nm "$program" | awk '$3 == "first_half" { print $1 }'))))
2000 10 main
2008 10 second_half
END
    sed -i "s|^record) |&cp '$PWD/map' /tmp/perf-$pid.map; |" bin/perf
    {
        samples 40 cpu-clock 1015 '[unknown]' "/tmp/perf-$pid.map"
        samples 20 cpu-clock 1030 '[unknown]' "/tmp/perf-$pid.map"
        samples 30 cpu-clock 2009 '[unknown]' "/tmp/perf-$pid.map"
    } | sed "s/ 77 / $pid /" >samples
    run -0 tcgprof record --time -o profile -- "$QEMU" "$program" 9 9
    [[ $output == *'33% of the Time of generated code is in jit:(not split)'* && ! -e /tmp/perf-$pid.map ]]
    same "$(rows 'select(.Time > 0) | .address, .Time' annotate --asm jit:first_half profile)" <<END
0x0 20000000
0x$second 40000000
END
}

@test "before QEMU 8, generated code has its time in one row, and a warning says why" {
    run -0 tcgprof record --time -o profile -- "$(part qemu-debug)" "$(guest x86_64 pictures/shares)" 100 0
    [[ $output == *'100% of the Time of generated code is in jit:(not split), since only QEMU 8.0'* ]]
}

@test "perf.data is a profile, whose rows are those of perf report, and whose guest code can be named" {
    local program pid
    program=$(guest x86_64 pictures/shares)
    perf record --quiet --no-buildid-cache --event cpu-clock,page-faults --output perf.data -- \
        sh -c 'echo $$ >pid; exec "$@"' - "$QEMU" -perfmap "$program" 300 100
    pid=$(<pid)
    tcgprof top --by object -e Time,PageFaults --format json perf.data >objects
    tcgprof top --by guest -e Time --guest-symbols "$program" --format json perf.data >guests
    tcgprof export -e Time --guest-symbols "$program" perf.data >folded
    tcgprof html -o page.html perf.data
    perf report --quiet --stdio --fields period,dso --input perf.data >report
    rm "/tmp/perf-$pid.map"
    [[ $(jq '.rows[] | select(.object == "[jit]") | .Time' objects) == "$(awk '/JIT/ { print $1; exit }' report)" ]]
    [[ $(jq -r '.rows[:2] | map(.function) | join(" ")' guests) == 'jit:first_share jit:second_share' ]]
    grep '^jit:first_share [0-9]*$' folded
    tcgprof diff perf.data perf.data | grep '^No difference'
}

@test "perf's call stacks are kept, and a file that perf refuses gets its reason" {
    printf PERFILE2 >perf.data
    refused 'perf cannot read perf.data: ' top perf.data
    fake_perf
    printf 'CPU 0/TCG 5 10 cpu-clock: \n\t 1 inner (/a)\n\t 2 outer (/a)\n\nmain 5 7 cpu-clock: \n\t 2 outer (/a)\n\n' >samples
    same "$(tcgprof export perf.data)" <<<$'outer 7\nouter;inner 10'
    [[ $(rows '.thread, .Time' top --by thread perf.data) == $'CPU 0/TCG 10\nmain 7' ]]
    tcgprof export --format callgrind -o saved perf.data
    [[ $(rows '.function, .inclusive' top -i saved) == $'inner 10\nouter 17' ]]
}
