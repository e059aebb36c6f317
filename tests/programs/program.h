/* What the test programs share. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include <stdio.h>
#include <string.h>

/* Keeps a function whole and under its own name, so that it has a row in a profile. */
#ifdef __clang__
#define NAMED __attribute__((noinline))
#else
#define NAMED __attribute__((noipa))
#endif

/* After a call, keeps it from becoming a jump. */
#define NO_TAIL_CALL() __asm__ volatile("")

/* One of the things a program can do, chosen by its first argument. It gets the other arguments. */
typedef struct {
    const char *name;
    int (*run)(char **arguments);
} Mode;

/* `modes` ends with an empty one. */
static inline int run_mode(const Mode *modes, char **argv)
{
    for (; modes->name && argv[1]; modes++) {
        if (strcmp(modes->name, argv[1]) == 0) {
            return modes->run(argv + 2);
        }
    }
    fprintf(stderr, "%s: no such mode\n", argv[0]);
    return 2;
}

#endif
