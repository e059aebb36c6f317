#!/usr/bin/env bats
# By default a single-threaded guest gives the same profile every time, and sees the real world.

load repeat

@test "Debian's QEMU repeats for x86_64" {
    repeats qemu-x86_64 "$(guest x86_64 repeat/ordinary -pie)"
}

@test "Debian's QEMU repeats for aarch64, and Valgrind's preload does not reach the guest" {
    repeats qemu-aarch64 -L "$(sysroot aarch64)" "$(guest aarch64 repeat/ordinary -pie)"
    [ ! -s stderr ]
}

@test "a source build repeats, with --branch-sim=yes" {
    repeats --branch-sim=yes "$(part qemu-debug)" "$(guest x86_64 repeat/ordinary)"
    (($(total Bcm) > 0))
}

@test "QEMU 10 repeats" {
    repeats "$(part qemu-10.0)/qemu-aarch64" "$(guest aarch64 repeat/ordinary)"
}

@test "runs repeat with Valgrind 3.27" {
    BUILD=$(build_327) repeats qemu-x86_64 "$(guest x86_64 repeat/ordinary)"
    equal "$(record setup | grep ^valgrind)" "valgrind 3.27"
}

@test "the profile does not depend on the tool's folder, the working directory or vgdb" {
    program=$(guest x86_64 repeat/ordinary)
    mkdir -p a/much/longer/path/libexec
    cp -a "$TOOL_DIR" a/much/longer/path/libexec
    export -n BUILD PWD OLDPWD
    profile qemu-x86_64 "$program"
    mv profile here
    (
        cd a/much || exit
        export -n PWD OLDPWD
        # shellcheck disable=SC2034 # profile uses it
        BUILD=$PWD/longer/path
        profile --vgdb=no qemu-x86_64 "$program"
    )
    cmp here a/much/profile
}

@test "a guest has the environment that Valgrind was given, at every level" {
    program=$(guest x86_64 repeat/environment)
    settings=(LD_LIBRARY_PATH=/some/folder LD_PRELOAD=libm.so.6 "PWD=$PWD" SECRET=swordfish)
    qemu=$(command -v qemu-x86_64)
    # On Debian this is a script, which adds settings of its own.
    valgrind=$(realpath "$TOOL_DIR/valgrind")
    for level in no qemu; do
        env -i "${settings[@]}" VALGRIND_LIB="$TOOL_DIR" timeout -s KILL 60 "${valgrind%.bin}" -q \
            --tool=tcgprof --tcgprof-out-file=profile --deterministic=$level "$qemu" "$program" >stdout
        equal "$(sort stdout | xargs)" "${settings[*]}"
        lacks swordfish profile
    done
}

@test "by default the guest gets real time, real randomness and its real pid" {
    program=$(guest x86_64 repeat/seeded)
    before=$(date +%s%N)
    profile qemu-x86_64 "$program" clock getrandom auxv pid cpus
    ((before < $(seed clock) && $(seed clock) < $(date +%s%N)))
    grep -q "^==$(seed pid)==" log
    equal "$(seed cpus)" "$(nproc)"
    first=("$(seed getrandom)" "$(seed auxv)")
    profile qemu-x86_64 "$program" getrandom auxv
    [ "$(seed getrandom)" != "${first[0]}" ]
    [ "$(seed auxv)" != "${first[1]}" ]
}

@test "/proc/self/maps shows the program's mappings, and nothing of Valgrind's that moves" {
    profile cat /proc/self/maps
    grep -q " r-xp .*$(realpath "$(command -v cat)")$" stdout
    grep -q '\[stack\]$' stdout
    lacks 'vgdb|tcgprof-amd64' stdout
    mv stdout first
    profile cat /proc/self/maps
    cmp first stdout
}

@test "by default a guest finishes that spins, waits for threads, or reads a pipe that is fed late" {
    profile qemu-x86_64 "$(guest x86_64 repeat/outside)" read spin flood \
        < <(sleep 3 && printf a && sleep 0.3 && printf b)
    equal "$(<stdout)" "read spin flood"
}

@test "with -icount a BIOS that reads a disk does the same work in every run" {
    objcopy -O binary -j .text "$(guest x86_64 boot-loop -c -DPASSES=1000)" boot.img
    for name in first second; do
        run profile qemu-system-x86_64 -nodefaults -display none -m 16 -no-reboot \
            -device isa-debug-exit,iobase=0xf4,iosize=1 -drive file=boot.img,format=raw,if=ide \
            -icount shift=0,sleep=off -rtc base=2024-01-01,clock=vm
        equal "$status" 67
        total Gi >$name
    done
    equal "$(<second)" "$(<first)"
}

@test "a patch that enlarges one of QEMU's own blocks moves nothing of the guest's" {
    cp "$(part qemu-11.1-debug)/qemu-x86_64" plain
    cp "$(part qemu-patched)/roomy/qemu-x86_64" roomy
    for qemu in plain roomy; do
        profile --deterministic=full ./$qemu "$(native ordinary-needs)" addresses
        { cat stdout && total Gi; } >$qemu.seen
    done
    diff plain.seen roomy.seen
}
