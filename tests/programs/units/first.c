/* With second.c, a program of two units. Each has a static function count(). */
#include "stages.h"

static __attribute__((noinline)) int count(int passes)
{
    volatile int sum = 0;

    for (int i = 0; i < passes; i++) {
        sum += i;
    }
    return sum;
}

static __attribute__((noinline)) void caller(void)
{
    volatile long sum = 0;

    small(&sum);
    big(&sum);
}

int main(int argc, char **argv)
{
    (void)argv;
    caller();
    return count(1000 * argc) + other(4000 * argc) == 0;
}
