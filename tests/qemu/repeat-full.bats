#!/usr/bin/env bats
# --deterministic=full: what the guest can observe is fixed too, and nothing hangs.

load repeat

SOURCES=(clock old-clocks cpu-time rdtsc getrandom urandom auxv pid cpus memory child raise
    long-sleep)
INSIDE=(spin lock timed priority requeue pipe signals cancel leave)
OUTSIDE=(flood shared child interrupted timer trickle)

late_bytes() {
    sleep "$1" && printf a && sleep 0.3 && printf b && sleep 0.3 && printf c
}

@test "a guest repeats that seeds its work from clocks, randomness and ids, and sleeps and polls" {
    repeats "$FULL" qemu-x86_64 -cpu max "$(guest x86_64 repeat/seeded)" "${SOURCES[@]}" rdrand
}

@test "so does that program without QEMU, on a machine that is always the same" {
    grep -qw rdrand /proc/cpuinfo && SOURCES+=(rdrand)
    repeats "$FULL" "$(native repeat/seeded -pie)" "${SOURCES[@]}"
    equal "$(seed pid) $(seed cpus) $(seed memory)" "5000000 4 $((16 << 30))"
    equal "$(($(seed clock) / 1000000000))" 1700000000
    # 5 ms at 10 microseconds a reading, less the instructions between readings.
    within 2 "$(seed long-sleep)" 497
}

@test "a child has an id and a seed of its own" {
    profile "$FULL" "$(native repeat/seeded)" child getrandom pid
    equal "$(seed child-pid) $(seed child-parent)" "$(seed child) $(seed pid)"
    [ "$(seed child)" != "$(seed pid)" ]
    [ "$(seed child-getrandom)" != "$(seed getrandom)" ]
    # Its profile is named by its real pid, and no kernel has one above 2^22.
    files=(profile.*)
    ((${files[0]#profile.} <= 1 << 22 && $(seed child) > 1 << 22))
}

@test "ids and the clock carry on through a shell and execve" {
    # shellcheck disable=SC2016 # the inner shells expand these
    repeats "$FULL" --trace-children=yes sh -c 'echo $$; sh -c "echo \$PPID"; exec sh -c "echo \$$"'
    equal "$(xargs <stdout)" "5000000 5000000 5000000"
    printf '#!/bin/bash\nread -rt 0.2 <> <(:); exec date +%%s%%N\n' >script
    profile "$FULL" --trace-children=yes bash script
    within 0.01 "$(($(<stdout) / 1000000000))" 1700000000
    (($(<stdout) >= 1700000000200000000))
}

@test "four guest threads that share a work queue repeat" {
    program=$(guest x86_64 repeat/queue)
    repeats "$FULL" qemu-x86_64 "$program"
    equal "$(head -n 1 stdout)" "$("$program" | head -n 1)"
    equal "$(tail -n 1 stdout | grep -o . | sort -u | xargs)" "a b c d"
}

@test "so do they without QEMU" {
    repeats "$FULL" "$(native repeat/queue -pie)"
}

@test "a guest prints the same on two builds of QEMU" {
    for name in "seeded clock cpu-time rdtsc getrandom pid child long-sleep" queue; do
        read -r program arguments <<<"$name"
        read -ra arguments <<<"$arguments"
        program=$(guest x86_64 "repeat/$program")
        profile "$FULL" qemu-x86_64 "$program" "${arguments[@]}"
        mv stdout first
        cost=$(total Ir)
        profile "$FULL" "$(part qemu-debug)" "$program" "${arguments[@]}"
        diff first stdout
        [ "$(total Ir)" != "$cost" ]
    done
}

@test "guest threads repeat that spin, time out, signal each other and share a pipe" {
    repeats "$FULL" "$(part qemu-10.0)/qemu-aarch64" "$(guest aarch64 repeat/inside)" "${INSIDE[@]}"
    equal "$(<stdout)" "${INSIDE[*]}"
}

@test "so do native ones, with both Valgrinds, and they keep the promises that the kernel keeps" {
    program=$(native repeat/inside -pie)
    equal "$("$program" robust "${INSIDE[@]}")" "robust ${INSIDE[*]}"
    other=$(build_327)
    for BUILD in "$BUILD" "$other"; do
        repeats "$FULL" "$program" robust "${INSIDE[@]}"
        equal "$(<stdout)" "robust ${INSIDE[*]}"
    done
}

@test "a guest thread gets a spin lock that another frees and takes again within one TB" {
    profile "$FULL" "$(part qemu-debug)" "$(guest x86_64 repeat/inside)" tight-lock
    equal "$(<stdout) $(noise)" "tight-lock none"
}

@test "a guest finishes that waits for a pipe that is fed late" {
    profile "$FULL" qemu-x86_64 "$(guest x86_64 repeat/outside)" read spin poll < <(late_bytes 3)
    equal "$(<stdout)" "read spin poll"
    [[ $(noise) == *input* ]]
}

@test "a program finishes that waits for children, timers, shared memory and a full pipe" {
    program=$(native repeat/outside)
    equal "$("$program" "${OUTSIDE[@]}")" "${OUTSIDE[*]}"
    profile "$FULL" "$program" "${OUTSIDE[@]}"
    equal "$(<stdout)" "${OUTSIDE[*]}"
    equal "$(noise)" "clock fork signal input outside"
}

@test "threads and relatives get the signals, files, ids and timers that Linux gives them" {
    program=$(native repeat/family)
    cases=(signal own-signal close daemon poll-daemon exec-child exec-lock queued timeout)
    equal "$("$program" "${cases[@]}")" "${cases[*]}"
    under tcgprof -q --tcgprof-out-file=out.%p "$FULL" --trace-children=yes "$program" "${cases[@]}" >stdout
    equal "$(<stdout)" "${cases[*]}"
    run under tcgprof -q --tcgprof-out-file=out "$FULL" --trace-children=yes "$program" exec-alarm
    equal "$status" 142
    repeats "$FULL" "$program" own-signal close queued
    profile "$FULL" "$(part qemu-11.1)/qemu-x86_64" "$(guest x86_64 repeat/family)" signal own-signal close
    equal "$(<stdout)" "signal own-signal close"
}

@test "a signal from outside ends a program whose threads all wait" {
    mkfifo output
    VALGRIND_LIB=$TOOL_DIR timeout --foreground -s KILL 60 "$TOOL_DIR/valgrind" -q --tool=tcgprof \
        --tcgprof-out-file=profile "$FULL" "$(native repeat/outside)" await-death >output 3>&- &
    read -r _ <output
    kill -TERM $!
    status=0
    wait $! || status=$?
    equal "$status $(record ended)" "143 signal 15"
}

@test "polling through vgdb changes nothing" {
    program=$(guest x86_64 repeat/queue)
    profile "$FULL" --vgdb=no qemu-x86_64 "$program"
    mv profile unwatched
    # A run can be over before vgdb has had a turn on the processor.
    for _ in {1..20}; do
        profile "$FULL" --vgdb-prefix="$PWD/vgdb" qemu-x86_64 "$program" 3>&- &
        while kill -0 $! 2>/dev/null; do
            timeout -s KILL 120 "$TOOL_DIR/vgdb" --vgdb-prefix="$PWD/vgdb" snapshot "$PWD/seen" \
                &>/dev/null || true
            sleep 0.1
        done
        wait $!
        cmp unwatched profile
        [[ ! -f seen ]] || break
    done
    sound seen
}

@test "record gives the same profile from another folder, and installed elsewhere" {
    program=$(guest x86_64 repeat/seeded)
    mkdir -p another/prefix/{bin,libexec}
    cp "$TCGPROF" another/prefix/bin
    cp -a "$TOOL_DIR" another/prefix/libexec
    timeout -s KILL 120 "$TCGPROF" record -d -o here -- qemu-x86_64 "$program" clock getrandom pid
    cd another
    timeout -s KILL 120 prefix/bin/tcgprof record -d -o there -- qemu-x86_64 "$program" clock getrandom pid
    cmp ../here there
}

# The guest is its own firmware, which saves the time that a BIOS takes.
@test "system mode repeats to the byte" {
    image=$(guest x86_64 firmware -m32 -nostdlib -DCPUS=2 -Wl,-Ttext=0xf0000,--build-id=none)
    objcopy -O binary -j .text "$image" rom
    for name in first second; do
        run profile "$FULL" qemu-system-x86_64 -nodefaults -display none -m 16 -no-reboot -smp 2 \
            -device isa-debug-exit,iobase=0xf4,iosize=1 -bios rom -icount shift=0,sleep=off
        equal "$status $(noise)" "67 none"
        mv profile $name
    done
    cmp first second
}

# It would use io_uring, for the disk and in its main loop.
@test "QEMU 11.1 ends in system mode with a disk and without, and repeats" {
    image=$(guest x86_64 firmware -m32 -nostdlib -DCPUS=2 -Wl,-Ttext=0xf0000,--build-id=none)
    objcopy -O binary -j .text "$image" rom
    truncate -s 1M disk
    for drive in "" if=ide,format=raw,file=disk; do
        for name in first second; do
            run profile "$FULL" "$(part qemu-11.1)/qemu-system-x86_64" -nodefaults -display none \
                -m 16 -no-reboot -smp 2 -device isa-debug-exit,iobase=0xf4,iosize=1 -bios rom \
                ${drive:+-drive "$drive"}
            equal "$status $(noise)" "67 none"
            [[ $(<log) != *unhandled* ]]
            mv profile $name
        done
        cmp first second
    done
}
