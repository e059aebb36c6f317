#!/usr/bin/env bats
# The guest's source lines and inlined functions, and the functions that never ran.
# shellcheck disable=SC2154 # run sets $stderr

bats_require_minimum_version 1.5.0
load ../common
load reports

SOURCE=$SRC/tests/programs/source.c

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cp "$(guest aarch64 source)" prog
    tcgprof record -q -g -t --dump-instr=yes -o guest -- qemu-aarch64 ./prog
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    GUEST=$BATS_FILE_TMPDIR/guest
}

line_of() {
    grep -n "/\* $1 \*/" "$SOURCE" | cut -d : -f 1
}

unused() {
    rows .function top --unused -n 0 --keep source.c "$@" | LC_ALL=C sort | xargs
}

@test "a guest line has the instructions counted by hand, and the cost of its helper" {
    [ "$(rows '.calls, .function' top --by guest-line --keep "source.c:$(line_of seven)" "$GUEST")" = '700 jit:work' ]
    [ "$(rows .calls top --by guest-line --keep "source.c:$(line_of eleven)" "$GUEST")" = 1100 ]
    [ "$(rows .helpers top --by guest-line --keep "source.c:$(line_of quotient)" "$GUEST")" = \
        "$(rows .Ir top --by helper --keep helper_vfp_divd "$GUEST")" ]
}

@test "a guest function that was inlined away has a row" {
    same "$(rows 'select(.inlined != "") | .guest_inline, .calls, .function' top --by guest-inline -n 0 "$GUEST")" <<'END'
jit:inner 700 jit:work
jit:also_exported 300 jit:work
END
}

@test "lines and inlined functions add up to what the opcodes do" {
    for key in opcode guest-line guest-inline; do
        tcgprof top --by $key -n 0 --format=json "$GUEST" |
            jq -c '[.kept, (.rows | map(.executions // .calls) | add)]'
    done >sums
    [[ $(wc -l <sums) -eq 3 && $(sort -u sums | wc -l) -eq 1 ]]
}

@test "callgrind_annotate finds the guest's lines and calls in the export, which has the same totals" {
    tcgprof export --format callgrind -o exported "$GUEST"
    [ "$(grep ^totals: exported)" = "$(grep ^totals: "$GUEST")" ]
    callgrind_annotate --show=Gi --show-percs=no --threshold=100 --auto=no exported "$SOURCE" >listing
    grep -E '^ *700 +NOPS\(7\)' listing
    grep -A 1 '/\* caller \*/' listing | grep -E 'source.c:jit:divide \(100x\)'
    alike "$(rows '.function, .Ir' top --by function -n 0 "$GUEST" | sort)" \
        "$(rows '.function, .Ir' top --by function -n 0 exported | sort)"
}

@test "without costs by instruction, or lines, the cure is named" {
    tcgprof record -q -o plain -- qemu-x86_64 "$(guest x86_64 opcodes/loop -nostdlib)"
    refused --dump-instr=yes top --by guest-line plain
    run -0 --separate-stderr tcgprof export --format callgrind plain
    [[ $stderr == *--dump-instr=yes* && $output == *jit:_start* ]]
    run -0 --separate-stderr tcgprof top --by guest-line -- qemu-x86_64 "$(guest x86_64 opcodes/loop -nostdlib -g0)"
    [[ $stderr == *'build it with -g'* && $output == *'jit:leaf (no line)'* ]]
}

@test "the unused functions are those by hand, from lines or from addresses, in one run or two" {
    program=$(guest x86_64 source)
    for with_addresses in no yes; do
        tcgprof record -q -t --dump-instr=$with_addresses -o one -- "$program"
        tcgprof record -q -t --dump-instr=$with_addresses -o two -- "$program" argument
        [ "$(unused one)" = 'inlined_but_skipped never_called with_argument' ]
        [ "$(unused one two)" = 'inlined_but_skipped never_called' ]
    done
    [ "$(unused --drop 'never*' one two)" = inlined_but_skipped ]
    # Forty nops and a ret.
    [ "$(rows .bytes top --unused --keep never_called one)" = 41 ]
    run -0 tcgprof top --unused --keep source.c one
    [[ $output == *'3 of 9 functions never ran.' ]]
}

@test "C++ functions of one name and line are unused or not, each by itself" {
    cat >same-line.cc <<'END'
#define KEPT __attribute__((noinline, used))
template <class T> struct Box { KEPT T get(T x) { return x + 1; } };
template struct Box<int>;
template struct Box<double>;
KEPT int over(int x) { return x * 2; } KEPT int over(char *x) { return *x; }
struct Made { int x; __attribute__((used)) Made(int y) { asm volatile("nop"); x = y; } };
int main(int argc, char **) { return Box<int>().get(over(Made(argc).x)) != 3; }
END
    g++ -O2 -g -o prog same-line.cc
    tcgprof record -q -t --dump-instr=yes -o p -- ./prog
    [ "$(rows .function top --unused --keep same-line.cc p | LC_ALL=C sort | xargs)" = \
        'Box<double>::get(double) over(char*)' ]
}

@test "so are the guest's" {
    [ "$(unused --by guest "$GUEST")" = 'jit:inlined_but_skipped jit:never_called jit:with_argument' ]
    tcgprof record -q -o plain -- qemu-aarch64 "$BATS_FILE_TMPDIR/prog"
    run -0 --separate-stderr unused --by guest plain
    [[ $output == 'jit:never_called jit:with_argument' && $stderr == *'was inlined'*--dump-instr=yes* ]]
}

@test "a helper is either called or unused, and a stripped QEMU is refused" {
    tcgprof record -q -o p -- "$(part qemu-11.1-debug)/qemu-x86_64" "$(guest x86_64 opcodes/loop -nostdlib)"
    rows .function top --unused --by helper -n 0 p >unused
    rows .helper top --by helper -n 0 p >called
    grep -x helper_divsd called
    grep -x helper_mulsd unused
    run -1 grep -Fxf called unused
    # QEMU describes each helper that an op can call. The soft MMU's are called by the back end.
    nm "$(part qemu-11.1-debug)/qemu-x86_64" | sed -n 's/.* helper_info_/helper_/p' >described
    run -1 grep -v '_mmu$' <(grep -vFxf described unused)
    refused 'is stripped' top --unused --by helper "$GUEST"
    refused 'goes with --by' top --unused --by opcode "$GUEST"
}

@test "of several guests, each has its unused functions, and a pattern that matches none says so" {
    cp "$(guest x86_64 iterations)" second
    tcgprof record -q -o other -t --dump-instr=yes -- qemu-x86_64 ./second 1
    [ "$(unused --by guest other "$GUEST")" = 'jit:inlined_but_skipped jit:never_called jit:with_argument' ]
    run -0 --separate-stderr tcgprof top --unused --by guest --keep nosuch other
    [[ $stderr == *'no row is left'* ]]
}

@test "a guest's function is found by any of its names" {
    cc -O -static -x c -o twins - <<'END'
__attribute__((noipa)) int plain(void) { return 0; }
int __hidden(void) __attribute__((alias("plain")));
int main(void) { return __hidden(); }
END
    tcgprof record -q -o twins.prof -- qemu-x86_64 ./twins
    [[ $(tcgprof calls __hidden twins.prof) == 'jit:plain in '* ]]
    [[ $(tcgprof calls jit:__hidden twins.prof) == 'jit:plain in '* ]]
}

@test "lines and symbols come from the folder that --guest-debug-dir named" {
    local id key
    id=$(readelf -n "$BATS_FILE_TMPDIR/prog" | awk '/Build ID/ { print $3 }')
    mkdir -p "by id/.build-id/${id:0:2}" 'by link'
    aarch64-linux-gnu-objcopy --only-keep-debug "$BATS_FILE_TMPDIR/prog" 'by link/prog.debug'
    aarch64-linux-gnu-objcopy --strip-all --add-gnu-debuglink='by link/prog.debug' "$BATS_FILE_TMPDIR/prog" prog
    cp 'by link/prog.debug' "by id/.build-id/${id:0:2}/${id:2}.debug"
    for key in id link; do
        tcgprof record -q -t --dump-instr=yes -t "--guest-debug-dir=by $key" -o p -- qemu-aarch64 ./prog
        [ "$(rows '.calls, .function' top --by guest-line --keep "source.c:$(line_of seven)" p)" = '700 jit:work' ]
        [ "$(rows .calls top --by guest-line --keep "source.c:$(line_of seven)" p p)" = 1400 ]
        [ "$(unused --by guest p)" = 'jit:inlined_but_skipped jit:never_called jit:with_argument' ]
    done
}
