/* Work whose length depends on a seed, so that a seed that moves shows in the counts. */
#ifndef WORK_H
#define WORK_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define MS 1000000LL
#define SECOND (1000 * MS)

#define CHECK(condition) ((condition) ? (void)0 : fail(#condition, __LINE__))

static inline _Noreturn void fail(const char *condition, int line)
{
    fprintf(stderr, "line %d: %s is false\n", line, condition);
    exit(1);
}

static inline uint64_t work(uint64_t seed)
{
    uint64_t state = seed * 0x9e3779b97f4a7c15U + 1;

    for (uint64_t steps = 1000 + (state >> 52); steps > 0; steps--) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        state ^= state >> 31;
    }
    return state;
}

static inline int64_t now(clockid_t clock)
{
    struct timespec time;

    CHECK(clock_gettime(clock, &time) == 0);
    return time.tv_sec * SECOND + time.tv_nsec;
}

static inline struct timespec timespec_of(int64_t ns)
{
    return (struct timespec){ns / SECOND, ns % SECOND};
}

static inline int sleep_for(int64_t ns)
{
    struct timespec time = timespec_of(ns);

    return nanosleep(&time, NULL);
}

#endif
