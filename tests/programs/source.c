/*
 * A guest whose lines and inlined functions can be counted by hand, and of which some functions
 * never run. With an argument, it runs one more. Tests find lines by their comments.
 */
#include "program.h"

#define INLINED static inline __attribute__((always_inline))
#define NOPS(count) __asm__ volatile(".rept " #count "\nnop\n.endr")

INLINED void inner(void)
{
    NOPS(7); /* seven */
}

/* It has no instruction of its own. */
INLINED void wrapper(void)
{
    inner();
}

INLINED void inlined_but_skipped(void)
{
    NOPS(5);
}

/* Its symbol never runs, but its inlined copy does. */
__attribute__((always_inline)) inline void also_exported(void)
{
    NOPS(3);
}
extern void also_exported(void);

volatile double quotient;

NAMED void divide(double dividend, double divisor)
{
    quotient = dividend / divisor; /* quotient */
}

NAMED void work(int never)
{
    wrapper();
    also_exported();
    if (never) {
        inlined_but_skipped();
    }
    NOPS(11); /* eleven */
}

NAMED void with_argument(void)
{
    NOPS(20);
}

NAMED void never_called(void)
{
    NOPS(40);
}

int main(int argc, char **argv)
{
    for (int i = 0; i < 100; i++) {
        work(argc > 5);
        divide(i, 3); /* caller */
    }
    if (argv[1]) {
        with_argument();
    }
    return 0;
}
