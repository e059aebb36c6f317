/* The other unit of first.c's program. */
#include "stages.h"

static __attribute__((noinline)) int count(int passes)
{
    volatile int sum = 0;

    for (int i = 0; i < passes; i++) {
        sum ^= i;
    }
    return sum;
}

int other(int passes)
{
    return count(passes) + 1;
}
