#!/usr/bin/env bats
# System calls do under the tool what they do without it, and the verdict knows which repeat.

load repeat

@test "a guest's reads fail, time out and give ids as they do without the tool, and repeat" {
    cases=(at-once socket select thread at-once socket select ids adjtimex statfs alarm)
    program=$(guest x86_64 repeat/calls)
    equal "$(qemu-x86_64 "$program" "${cases[@]}")" "${cases[*]}"
    repeats "$FULL" qemu-x86_64 "$program" "${cases[@]}"
    equal "$(<stdout)" "${cases[*]}"
}

@test "so do calls that Valgrind or QEMU may not know, with both Valgrinds and at both levels" {
    cases=(newer copies ids thread at-once)
    program=$(native repeat/calls)
    equal "$("$program" "${cases[@]}")" "${cases[*]}"
    other=$(build_327)
    for BUILD in "$BUILD" "$other"; do
        repeats "$FULL" "$program" "${cases[@]}" io_uring
        equal "$(<stdout)" "${cases[*]} io_uring"
        unchanged "$program" "${cases[@]}"
    done
}

@test "calls that cannot be pinned still work in a guest" {
    cases=(splice sendfile ipc child-ids)
    unchanged "$FULL" qemu-x86_64 "$(guest x86_64 repeat/calls)" "${cases[@]}"
    equal "$(<stdout)" "${cases[*]}"
}

@test "what a less common call lets in is noise, unless it is pinned" {
    program=$(native repeat/calls)
    while read -r name by_default if_full; do
        profile "$program" "$name"
        equal "$name $(noise)" "$name $by_default"
        profile "$FULL" "$program" "$name"
        equal "$name $(noise)" "$name $if_full"
    done <<END
splice random random
sendfile random random
adjtimex clock none
statfs machine none
alarm clock none
timer-left clock clock
unlisted syscall syscall
END
    [[ $(record noise) == *"(the host's number 27)"* ]] # mincore
}

@test "a changing file in /proc is noise however it is reached, and is named" {
    ln -s /proc/uptime link
    ln -s /proc folder
    for way in 'cd /proc; read -r x <uptime' 'read -r x <link' 'read -r x <folder/self/../uptime' \
        'read -r x <//proc/./uptime' 'read -r x <&7' 'read -r x </dev/fd/8/uptime'; do
        profile "$FULL" sh -c "$way" 7</proc/uptime 8</proc
        equal "$way $(noise)" "$way machine"
        [[ $(record noise) == *'/proc/uptime)'* ]]
    done
    profile "$FULL" sh -c 'echo /proc/*'
    equal "$(noise)" machine
}

@test "a pinned or steady file is no noise however it is reached" {
    ln -s /proc folder
    # shellcheck disable=SC2016 # the inner shell expands these
    profile "$FULL" sh -c 'cd folder; read -r x <meminfo; read -r y <$$/comm; read -r y <version; echo $x'
    equal "$(<stdout) $(noise)" "MemTotal: $((16 << 20)) kB none"
}

@test "a thread that spins on the clock lets a sleeping one wake in time" {
    profile "$FULL" qemu-x86_64 "$(guest x86_64 repeat/calls)" ticks
    profile "$FULL" "$(native repeat/calls)" ticks
}

@test "random system calls give the same results with the tool, on one thread and on four" {
    program=$(native repeat/random-calls)
    for threads in 1 4; do
        echo "seed $SEED, $threads threads"
        unchanged "$program" "$SEED" $threads 2000
        unchanged "$FULL" qemu-x86_64 "$program" "$SEED" $threads 500
        "$program" "$SEED" $threads 2000 >plain
        equal "$(grep -c '^[a-z]* .*, error' plain)" $((threads * 2000))
        repeats "$FULL" "$program" "$SEED" $threads 2000
        diff plain stdout
    done
}
