/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Every way in which a guest's stack changes. Only t_leaf() is called from more than one place, and
 * it has no branch. The names start with "t_".
 */
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <pthread.h>

#ifdef __clang__
#define NAMED extern "C" __attribute__((noinline))
#else
#define NAMED extern "C" __attribute__((noipa))
#endif

static volatile int sink;
static jmp_buf landing;

NAMED void t_leaf(void)
{
    sink = sink + 1;
}

/* The last store keeps the last call from being a jump. */
#define LEAVES(count)                       \
    do {                                    \
        for (int i = 0; i < (count); i++) { \
            t_leaf();                       \
        }                                   \
        sink = 0;                           \
    } while (0)

NAMED void t_first_caller(void)
{
    LEAVES(2);
}

NAMED void t_second_caller(void)
{
    LEAVES(3);
}

/* Its branch leads to the same place as the return from itself. */
NAMED void t_recurse(int depth)
{
    if (depth > 1) {
        t_recurse(depth - 1);
    }
    LEAVES(1);
}

NAMED void t_tail_callee(void)
{
    LEAVES(5);
}

NAMED void t_tail_caller(void)
{
    sink = 1;
    t_tail_callee();
}

NAMED int t_compare(const void *, const void *)
{
    LEAVES(6);
    return 0;
}

NAMED void t_library_caller(void)
{
    int pair[2] = {0, 0};

    qsort(pair, 2, sizeof pair[0], t_compare);
    qsort(pair, 2, sizeof pair[0], t_compare);
    LEAVES(7);
}

NAMED void t_jumper(void)
{
    LEAVES(8);
    longjmp(landing, 1);
}

NAMED void t_jump_catcher(void)
{
    if (!setjmp(landing)) {
        t_jumper();
    }
    LEAVES(9);
}

NAMED void t_thrower(void)
{
    LEAVES(10);
    throw 1;
}

NAMED void t_catcher(void)
{
    try {
        t_thrower();
    } catch (int) {
    }
    LEAVES(11);
}

NAMED void t_handler(int)
{
    LEAVES(12);
}

NAMED void t_raiser(void)
{
    signal(SIGUSR1, t_handler);
    raise(SIGUSR1);
    raise(SIGUSR1);
    LEAVES(13);
}

NAMED void *t_thread(void *)
{
    LEAVES(14);
    return nullptr;
}

int main()
{
    pthread_t threads[2];

    t_first_caller();
    t_second_caller();
    t_recurse(4);
    t_tail_caller();
    t_library_caller();
    t_jump_catcher();
    t_catcher();
    t_raiser();
    for (pthread_t &thread : threads) {
        pthread_create(&thread, nullptr, t_thread, nullptr);
    }
    for (pthread_t &thread : threads) {
        pthread_join(thread, nullptr);
    }
    LEAVES(15);
    return 0;
}
