#!/usr/bin/env bats
# The call graph through recursion, jumps, signals, coroutines and threads.

load ../profile

# stays_bounded MODE: runs it 1,000 times. It must make no more contexts than 10 times do, and leave
# the stack as it found it.
stays_bounded() {
    profile "$(native stacks)" 0010 "$1"
    few=$(stack_count)
    unchanged "$(native stacks)" 1000 "$1"
    equal "$(spins Ir)" "1000 1 1"
    equal "$(stack_count)" "$few"
    equal "$(stack_of spin_30000)" "$(stack_of spin_2000)"
}

stack_of() {
    view stack Ir | sed -n "s/ > $1\t.*//p"
}

@test "recursion 100,000 deep is one context, with every call counted" {
    unchanged "$(native stacks)" 100000 recurse
    equal "$(calls descend descend)" 100000
    equal "$(inclusive descend Ir)" $(($(self descend Ir) + 100))
    [[ $(stack_of spin_100) == *" > main > recurse > descend" ]]
    equal "$(stack_of spin_30000)" "$(stack_of spin_2000)"
}

@test "mutual recursion costs what its outermost call does" {
    stays_bounded mutual
    equal "$(calls ping pong) $(calls pong ping)" "999 999"
    equal "$(inclusive ping Ir)" $(($(self ping Ir) + $(self pong Ir) + 1000 * 100))
}

@test "siglongjmp pops the frames it leaves" {
    stays_bounded longjmp
    equal "$(calls long_jumps descend) $(calls descend jump_out)" "1000 1000"
    [[ $(stack_of spin_100) == *" > main > long_jumps > descend > jump_out" ]]
}

@test "(root) calls signal handlers, whether they return or jump out" {
    stays_bounded signals
    equal "$(calls '(root)' handler)" 1000
    equal "$(stack_of spin_100)" handler
}

@test "a handler on an alternate stack, below or above, leaves the interrupted frames alone" {
    for mode in low-stack high-stack; do
        stays_bounded $mode
        equal "$(stack_of spin_100)" handler
        equal "$(calls take_signals raise)" 1000
        [[ $(view stack Ir | grep -P ' > raise\t') == *" > main > "*"take_signals > raise"* ]]
    done
}

@test "coroutines keep their own stacks" {
    stays_bounded coroutines
    equal "$(calls coroutine spin_100)" 1000
    [[ $(stack_of spin_100) == *coroutine && $(stack_of spin_100) != *switch_coroutines* ]]
}

@test "C++ exceptions pop the frames they leave" {
    unchanged "$(native exceptions)"
    equal "$(inclusive 'shapes::Guard::~Guard()' calls)" 120
    equal "$(calls main 'void shapes::thrower<int>(int)')" 20
    equal "$(stack_of 'shapes::afterwards(int)' | sed 's/.* > //')" main
    lacks 'throw|Unwind' <(stack_of 'shapes::afterwards(int)')
}

@test "each of 64 threads has its own stack" {
    unchanged "$(native stacks)" 64 threads
    equal "$(spins Ir)" "64 1 1"
    equal "$(inclusive worker calls)" 64
    [[ $(stack_of spin_100) == *"start_thread > worker" && $(stack_of spin_100) != *main* ]]
}

@test "--max-contexts bounds the contexts, and loses no cost" {
    profile --deterministic=full "$(native stacks)" 10 mutual signals
    view function 'Ir Bc Bi' >unbounded
    lacks contexts-merged profile
    profile --deterministic=full --max-contexts=20 "$(native stacks)" 10 mutual signals
    equal "$(record contexts-merged)" 20
    # A context that begins a thread or a handler is always kept.
    (($(view stack calls | grep -c ' > ') < 20))
    view function 'Ir Bc Bi' | diff unbounded -
}

@test "a library loaded where another was keeps its own name and lines" {
    unchanged "$(native plugins -pie -fPIE)" "$(native plugin -shared -fPIC -DNAME=apple)" apple 1000 \
        "$(native plugin -shared -fPIC -DNAME=melon)" melon 30
    equal "$(cat stdout)" "same address"
    # One branch before the loop, and one in each pass.
    equal "$(lookup file:function plugin.c:apple Bc) $(lookup file:function plugin.c:melon Bc)" "1001 31"
}
