# What the benchmark measures: one function per section.
# shellcheck disable=SC2154,SC2034 # shares its variables with run and measure.bash

all_targets=(x86_64 aarch64)
all_guests=(nbody matmul-int matmul-fp sort paths search run-once)

# The sizes at which stock QEMU 11.1 executes a little over 3 G host instructions.
declare -A sizes=(
    ['x86_64 nbody']=10400 ['aarch64 nbody']=11400
    ['x86_64 matmul-int']=1790 ['aarch64 matmul-int']=2060
    ['x86_64 matmul-fp']=630 ['aarch64 matmul-fp']=510
    ['x86_64 sort']=680 ['aarch64 sort']=480
    ['x86_64 paths']=1840 ['aarch64 paths']=1200
    ['x86_64 search']=2830 ['aarch64 search']=2000
    ['x86_64 run-once']=1500 ['aarch64 run-once']=2000
)

# What --quick runs.
quick_runs=(
    '--sections=default,programs,boot --rounds=1 --tools=alone'
    '--sections=branch --rounds=1 --targets=x86_64 --guests=nbody,sort,search'
    '--sections=static --rounds=1 --guests=nbody,sort,search'
    '--sections=empty --rounds=5'
    '--sections=system --rounds=1 --tools=callgrind'
    '--sections=length --targets=x86_64 --guests=sort,nbody'
    '--sections=code,reader --rounds=1 --targets=x86_64'
)

scaled() {
    awk -v size="$1" -v scale="$scale" 'BEGIN { size *= scale; printf "%d\n", size < 1 ? 1 : size }'
}

# prepare TARGET GUEST SIZE: sets $command, and expects what a plain run of it gives.
prepare() {
    local flags=() path
    if [[ $2 == run-once ]] && (($3 > 100)); then
        flags=(-DLARGE)
    fi
    path=$(guest "$1" "$2" "${flags[@]}")
    command=("qemu-$1" "$path" "$3")
    expect "${command[@]}"
    ((expected_status == 0)) || refuse "${command[*]} fails without Valgrind"
}

race_guests() {
    local target name
    for target in "${targets[@]}"; do
        for name in "${guests[@]}"; do
            prepare "$target" "$name" "$(scaled "${sizes[$target $name]}")"
            race "$target $name" "$@" "${command[@]}"
        done
    done
    report "${ratios[@]}"
}

# tenfold TARGET GUEST SIZE ROUNDS
tenfold() {
    local round factor
    for ((round = 1; round <= $4; round++)); do
        for factor in 1 10; do
            prepare "$1" "$2" $(($3 * factor))
            sample_tool "$1 $2" "${factor}x" "$round" tcgprof "${command[@]}"
        done
    done
}

section_default() {
    begin "Default options"
    rivals alone none cachegrind callgrind
    race_guests
}

section_loops() {
    local name all=("${guests[@]}") guests=()
    begin "The loop guests under record"
    for name in "${all[@]}"; do
        [[ $name == run-once ]] || guests+=("$name")
    done
    subject=record rivals=(alone) ratios=(record/alone)
    race_guests
}

# The kernel's messages have times in them, so only the status is checked.
race_boot() {
    program_boot
    expected_status=0
    rm -f "$work/expected"
    race Linux "$1" "${command[@]:1}"
    report "${ratios[@]}"
}

section_boot() {
    begin "A Linux boot under record"
    subject=record rivals=(alone) ratios=(record/alone)
    race_boot qemu-system-x86_64
}

section_causes() {
    begin "The same on QEMU with debug info, which has every cause"
    subject=record rivals=(alone 'record --causes=no') ratios=(record/alone record/causes=no)
    race_boot "$(part qemu-11.1-debug)/qemu-system-x86_64"
}

section_stacks() {
    begin "With --guest-stacks=yes"
    with_and_without tcgprof --guest-stacks=yes
    race_guests
}

section_ops() {
    begin "With --dump-ops=yes, on QEMU with debug info"
    with_and_without tcgprof --dump-ops=yes
    PATH=$(part qemu-11.1-debug):$PATH race_guests
}

section_branch() {
    begin "With --branch-sim=yes"
    rivals callgrind
    race_guests --branch-sim=yes
}

cache_options=(--cache-sim=yes "--I1=32768,8,64" "--D1=32768,8,64" "--LL=8388608,16,64")

section_cache() {
    begin "With --cache-sim=yes"
    rivals callgrind
    race_guests "${cache_options[@]}"
}

section_static() {
    local name
    begin "With --cache-sim=yes, on static programs without QEMU"
    rivals callgrind
    for name in "${guests[@]}"; do
        if [[ $name != run-once ]]; then
            prepare x86_64 "$name" "$(scaled "${sizes[x86_64 $name]}")"
            race "$name" "${cache_options[@]}" "${command[@]:1}"
        fi
    done
    report "${ratios[@]}"
}

section_empty() {
    local target
    begin "An empty guest"
    rivals alone none cachegrind callgrind
    for target in "${targets[@]}"; do
        prepare "$target" empty 1
        race "$target empty" "${command[@]}"
    done
    report "${ratios[@]}"
}

# On the installed QEMU: with a disk, 11.1 waits in io_uring, where Valgrind's own tools hang before 3.23.
section_system() {
    local object
    [[ -x $system_qemu ]] || refuse "qemu-system-x86_64 is missing: install qemu-system-x86"
    begin "System mode, on $("$system_qemu" --version | sed -n 's/ (.*//; 1p')"
    rivals alone none cachegrind callgrind
    object=$(guest x86_64 boot-loop -c -DPASSES="$(scaled 20000000)")
    objcopy -O binary -j .text "$object" "$work/boot.img"
    command=("$system_qemu" -nodefaults -display none -m 16 -no-reboot
        -drive "file=$work/boot.img,format=raw,if=ide" -device "isa-debug-exit,iobase=0xf4,iosize=1")
    expect "${command[@]}"
    ((expected_status == 67)) || refuse "boot-loop fails without Valgrind"
    race boot-loop "${command[@]}"
    report "${ratios[@]}"
}

# This is about memory, which hardly varies, so one round is enough.
section_length() {
    local target name
    begin "Ten times the run length"
    for target in "${targets[@]}"; do
        for name in "${guests[@]}"; do
            if [[ $name != run-once ]]; then
                tenfold "$target" "$name" "$(scaled "${sizes[$target $name]}")" 1
            fi
        done
    done
    report 10x/1x
}

section_code() {
    local target
    begin "Ten times the distinct guest code"
    for target in "${targets[@]}"; do
        tenfold "$target" run-once "$(scaled 200)" "$rounds"
    done
    report 10x/1x
}

section_reader() {
    local bytes round
    bytes=$(scaled 100000000)
    begin "Reading a large profile, and one a tenth of its size"
    awk -v bytes="$bytes" -f "$here/large-profile.awk" >"$work/large"
    awk -v bytes=$((bytes / 10)) -f "$here/large-profile.awk" >"$work/tenth"
    # The two programs print different reports, so only their status is checked.
    expected_status=0
    rm -f "$work/expected"
    for ((round = 1; round <= rounds; round++)); do
        sample "$((bytes / 1000000)) MB" tcgprof "$round" "$TCGPROF" top "$work/large"
        sample "$((bytes / 1000000)) MB" tenth "$round" "$TCGPROF" top "$work/tenth"
        sample "$((bytes / 1000000)) MB" callgrind_annotate "$round" \
            callgrind_annotate --auto=no "$work/large"
    done
    report callgrind_annotate/tcgprof tcgprof/tenth
}
