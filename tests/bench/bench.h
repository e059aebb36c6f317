/*
 * What the benchmark's guests share. Each takes one argument, a size, to which its work is
 * proportional, and prints a checksum that is the same on every target. None reads the clock or
 * any other input.
 */
#ifndef BENCH_H
#define BENCH_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Keeps a function whole and under its own name, so that it has a row in a profile. */
#ifdef __clang__
#define NAMED __attribute__((noinline))
#else
#define NAMED __attribute__((noipa))
#endif

static inline long size_argument(int argc, char **argv)
{
    char *end = NULL;
    long size = argc == 2 ? strtol(argv[1], &end, 10) : 0;

    if (size < 1 || *end != '\0') {
        fprintf(stderr, "usage: %s SIZE, where SIZE is a whole number from 1 up\n", argv[0]);
        exit(2);
    }
    return size;
}

/* A linear congruential sequence, less its weak low bits. */
static inline uint32_t next_random(void)
{
    static uint32_t state = 1;

    state = state * 1664525U + 1013904223U;
    return state >> 8;
}

static inline uint32_t mix(uint32_t checksum, uint32_t value)
{
    return (checksum ^ value) * 16777619U + 1;
}

static inline int print_checksum(uint32_t checksum)
{
    printf("checksum %08" PRIx32 "\n", checksum);
    return 0;
}

#endif
