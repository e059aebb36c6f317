/*
 * Usage: halves N M
 * Multiplies N times in first_half, then divides M times in second_half. A negative count never
 * ends.
 */
#include <stdio.h>
#include <stdlib.h>

static volatile double value = 1;

__attribute__((noinline)) void first_half(long count)
{
    for (long i = 0; i != count; i++) {
        value *= 1.0000000001;
    }
}

__attribute__((noinline)) void second_half(long count)
{
    for (long i = 0; i != count; i++) {
        value /= 1.0000000001;
    }
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        return 2;
    }
    first_half(strtol(argv[1], NULL, 10));
    second_half(strtol(argv[2], NULL, 10));
    puts("both halves done");
    return 0;
}
