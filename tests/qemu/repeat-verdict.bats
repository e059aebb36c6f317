#!/usr/bin/env bats
# The verdict names what got in. That ordinary guests get "yes" is in repeat.bats.

load repeat

@test "the verdict counts each thing that a guest read, in the profile and at exit" {
    profile qemu-x86_64 "$(guest x86_64 repeat/seeded -pie)" clock clock rdtsc getrandom urandom pid
    diff - <(record noise) <<END
clock 3 the guest read the clock 3 times: try --deterministic=full
random 2 the guest asked for random bytes 2 times: try --deterministic=full
pid 1 the guest read a process or thread id once: try --deterministic=full
END
    equal "$(record reproducible)" no
    grep -q 'the guest read the clock 3 times: try --deterministic=full' log
}

@test "a guest's threads are noise" {
    profile qemu-x86_64 "$(guest x86_64 repeat/inside)" priority
    equal "$(record noise | grep ^threads)" \
        "threads 2 the guest started a thread 2 times: try --deterministic=full"
}

@test "each source is noise of its own kind, and --deterministic=full removes those that it pins" {
    program=$(native repeat/seeded)
    while read -r source by_default if_full; do
        profile "$program" "$source" < <(echo text)
        equal "$source $(noise)" "$source $by_default"
        profile "$FULL" "$program" "$source" < <(echo text)
        equal "$source $(noise)" "$source $if_full"
    done <<END
old-clocks clock none
cpu-time clock none
rdtsc clock none
child fork none
raise none none
timer signal signal
stdin input input
uptime machine machine
END
}

@test "input from a file is not noise" {
    echo text >input
    profile "$(native repeat/seeded -pie)" stdin <input
    equal "$(noise)" none
}

@test "--deterministic=no promises nothing" {
    profile --deterministic=no "$(native repeat/ordinary)"
    equal "$(noise)" level
}

@test "the profile says where the output went, if that changes how libc buffers it" {
    command=(tcgprof -q --tcgprof-out-file=profile "$(native repeat/ordinary)")
    under "${command[@]}" >/dev/null
    equal "$(record 'setup streams')" "stdout device"
    mv profile to-device
    under "${command[@]}" >file
    mv profile to-file
    under "${command[@]}" | cat
    equal "$(record 'setup streams')" "stdout file or pipe"
    equal "$(total Ir to-file)" "$(total Ir)"
    (($(total Ir to-device) > $(total Ir)))
}

@test "the profile records the builds, and a digest that follows the environment" {
    build_id() {
        readelf -n "$1" | sed -n 's/.*Build ID: //p'
    }
    setup_of() {
        record setup | sed -n "s/^$1 //p"
    }
    qemu=$(command -v qemu-x86_64)
    libc=$(ldd "$qemu" | awk '/libc\.so/ { print $3 }')
    profile qemu-x86_64 "$(guest x86_64 repeat/ordinary)"
    equal "$(record setup | cut -d ' ' -f 1 | xargs)" \
        "program tool host valgrind libc cpu options path-lengths streams limits environment variables"
    [[ $(setup_of program) == *", build $(build_id "$qemu")" ]]
    [[ $(setup_of tool) == *", build $(build_id "$TOOL_DIR"/tcgprof-*-linux)" ]]
    equal "$(setup_of libc)" "build $(build_id "$libc")"

    cp "$(native repeat/environment)" program
    for value in one two one; do
        VALUE=$value profile ./program four
        setup_of environment >>digests
    done
    equal "$(uniq digests | wc -l) $(sort -u digests | wc -l)" "3 2"
    path=$(realpath program)
    equal "$(setup_of path-lengths | cut -d , -f 1,2)" "program ${#path}, arguments 15"
}

@test "the profile names each variable in order, with a digest that follows its value alone" {
    program=$(native repeat/ordinary)
    variables() {
        env -i VALGRIND_LIB="$TOOL_DIR" "$@" "$TOOL_DIR/valgrind" -q --tool=tcgprof "$FULL" \
            --tcgprof-out-file=profile "$program" >stdout
        record 'setup variables' | tr ' ' '\n'
    }
    variables B=swordfish A0=1 A=1 $'odd name%\n=x' >first
    equal "$(sed -E 's/=0x[0-9a-f]{8}$//' first | xargs)" "A A0 B odd%20name%25%0A"
    lacks swordfish profile
    variables A=1 $'odd name%\n=x' B=tuna A0=1 >second
    equal "$(comm -3 first second | cut -d = -f 1 | xargs)" "B B"
    equal "$(variables)" none
}
