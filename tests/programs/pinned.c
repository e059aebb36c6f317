/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs a loop of two instructions MILLIONS million times, on the processor CPU. */
#define _GNU_SOURCE
#include <sched.h>

#ifndef CPU
#define CPU 0
#define MILLIONS 1
#endif

__attribute__((noinline)) static void work(long passes)
{
#if defined(__x86_64__)
    __asm__ volatile("1: dec %0; jnz 1b" : "+r"(passes));
#else
    __asm__ volatile("1: subs %0, %0, 1; b.ne 1b" : "+r"(passes));
#endif
}

int main(int argc, char **argv)
{
    cpu_set_t set;

    (void)argv;
    CPU_ZERO(&set);
    CPU_SET(CPU, &set);
    if (sched_setaffinity(0, sizeof set, &set) != 0) {
        return 1;
    }
    work(argc * 1000000L * MILLIONS);
    return 0;
}
