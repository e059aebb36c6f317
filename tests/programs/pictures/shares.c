/*
 * Usage: shares A B
 * Spends A milliseconds of CPU time in first_share, and then B in second_share.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    STEPS = 500000
};

static volatile unsigned long value = 1;

__attribute__((noinline)) void first_share(void)
{
    for (int i = 0; i < STEPS; i++) {
        value += i;
    }
}

__attribute__((noinline)) void second_share(void)
{
    for (int i = 0; i < STEPS; i++) {
        value = value * value + 3;
    }
}

static void spend(void (*work)(void), const char *milliseconds)
{
    clock_t end = clock() + strtol(milliseconds, NULL, 10) * (CLOCKS_PER_SEC / 1000);

    while (clock() < end) {
        work();
    }
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        return 2;
    }
    spend(first_share, argv[1]);
    spend(second_share, argv[2]);
    puts("both shares spent");
    return 0;
}
