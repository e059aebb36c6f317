/*
 * The manual's "./prog": a little floating-point work. Link it with -nostartfiles, since
 * translating libc's start-up would be most of what each of the manual's commands costs.
 */
#include <unistd.h>

__attribute__((noinline)) int main(void)
{
    volatile double sum = 0;

    for (int i = 0; i < 1000; i++) {
        sum = sum * 0.5 + i;
    }
    return sum == 0;
}

void start(void) __asm__("_start");

void start(void)
{
    _exit(main());
}
