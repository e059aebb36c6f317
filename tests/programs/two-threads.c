/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The first thread calls getppid 300 times, and "worker" calls getuid 500 times. Given a number,
 * that many more threads wait on pipes meanwhile. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MOST_WAITERS = 400
};

static void repeat(long number, int times)
{
    while (times-- > 0) {
        syscall(number);
    }
}

static void *work(void *unused)
{
    prctl(PR_SET_NAME, "worker");
    repeat(SYS_getuid, 500);
    return unused;
}

static void *wait_for_byte(void *pipe_ends)
{
    char byte;

    return read(*(int *)pipe_ends, &byte, 1) == 1 ? NULL : pipe_ends;
}

int main(int argc, char **argv)
{
    static int pipes[MOST_WAITERS][2];
    static pthread_t waiters[MOST_WAITERS];
    long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    pthread_t worker;

    for (long i = 0; i < count; i++) {
        if (pipe(pipes[i]) != 0 ||
            pthread_create(&waiters[i], NULL, wait_for_byte, pipes[i]) != 0) {
            return 1;
        }
    }
    pthread_create(&worker, NULL, work, NULL);
    repeat(SYS_getppid, 300);
    pthread_join(worker, NULL);
    for (long i = 0; i < count; i++) {
        if (write(pipes[i][1], "", 1) != 1 || pthread_join(waiters[i], NULL) != 0) {
            return 1;
        }
    }
    return 0;
}
