#!/usr/bin/env bats
# Code that a JIT names in a perf map, as a guest and as the program.

load ../profile

# names_loops EVENT NAMELESS [QEMU]
names_loops() {
    # What an earlier run left in the file names nothing.
    echo '0 7fffffffffff stale' >perf-toy.map
    engines_agree --deterministic=full "${@:3}" "$(native perf-map)"
    view file:function "$1" | grep -F '[perf map]' | cut -d : -f 2- | LC_ALL=C sort | diff - <(
        printf 'jit:%s\t%s\n' '(prologue)' 42 'a\x1b[2J\xff b' 62 'in pieces' 82 \
            toy_first 2002 toy_second 4002 toy_third 8002
    )
    equal "$(self "jit:$2" "$1")" 22
    [[ $(record warning) == *'not START SIZE NAME'* ]]
}

@test "a native JIT's name holds from when it is announced, whatever else its map holds" {
    names_loops Ir '(buffer)'
}

@test "so does that of a JIT in the guest" {
    names_loops Gi '(anonymous)' qemu-x86_64
}
