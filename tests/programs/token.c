/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Two threads pass a token back and forth 2,000 times. With an argument, they say that they spin.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#define PASSES 2000

#if defined(__x86_64__)
#define HINT "pause"
#elif defined(__aarch64__)
#define HINT "yield"
#else
#define HINT ".4byte 0x0100000f"
#endif

static atomic_long token;
static int hints;

__attribute__((noinline)) static void wait_plainly(long turn)
{
    while (atomic_load(&token) != turn) {
    }
}

__attribute__((noinline)) static void wait_with_hint(long turn)
{
    while (atomic_load(&token) != turn) {
        __asm__ volatile(HINT);
    }
}

static void *play(void *is_second)
{
    for (long turn = is_second != NULL; turn < 2L * PASSES; turn += 2) {
        (hints ? wait_with_hint : wait_plainly)(turn);
        atomic_store(&token, turn + 1);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t second;

    hints = argc > 1;
    pthread_create(&second, NULL, play, argv);
    play(NULL);
    pthread_join(second, NULL);
    printf("%ld\n", atomic_load(&token));
    return 0;
}
