/*
 * Usage: iterations SIZE. A unit of work is 19 instructions: 7 in work, of which one calls getpid,
 * and 3 calls of step at 4 each. With -DSLOWER, step has 5, for it also sets r11. With -DCHATTY,
 * a size below 200 is printed, which takes far more code than the work does.
 */
#include <stdio.h>
#include <stdlib.h>

#ifdef SLOWER
#define EXTRA "mov $7, %r11d; "
#else
#define EXTRA
#endif

/* clang-format off */
__asm__(".text\n"
        ".type step, @function\n"
        "step: nop; nop; nop; " EXTRA "ret\n"
        ".size step, . - step\n"
        ".type work, @function\n"
        "work: call step; call step; call step; mov $39, %eax; syscall; dec %rdi; jnz work; ret\n"
        ".size work, . - work\n");
/* clang-format on */

void work(long units);

int main(int argc, char **argv)
{
    long units = strtol(argv[argc - 1], NULL, 10);

#ifdef CHATTY
    if (units < 200) {
        printf("%g\n", (double)units);
    }
#endif
    work(units);
    return 0;
}
