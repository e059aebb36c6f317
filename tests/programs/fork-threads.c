/*
 * A fork while other threads are in system calls. The child's own threads then get the ThreadIds of
 * those that vanished. A thread other than the first ends the parent.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    WAITERS = 3,
    CHILD_THREADS = 6,
};

static int pipe_ends[2];
static pid_t other_child;
static pthread_barrier_t barrier;

static void *wait_in_kernel(void *which)
{
    char byte;

    if (*(int *)which == 0) {
        sleep(1000);
    } else if (*(int *)which == 1) {
        waitpid(other_child, NULL, 0);
    } else if (read(pipe_ends[0], &byte, 1) < 0) {
        abort();
    }
    return NULL;
}

static void *meet(void *argument)
{
    pthread_barrier_wait(&barrier);
    return argument;
}

static int run_child(void)
{
    pthread_t threads[CHILD_THREADS];
    int joined = 0;

    pthread_barrier_init(&barrier, NULL, CHILD_THREADS);
    for (int i = 0; i < CHILD_THREADS; i++) {
        pthread_create(&threads[i], NULL, meet, NULL);
    }
    for (int i = 0; i < CHILD_THREADS; i++) {
        joined += pthread_join(threads[i], NULL) == 0;
    }
    return joined;
}

static void *fork_and_exit(void *argument)
{
    int status = 0;

    (void)argument;
    usleep(100000);
    pid_t child = fork();
    if (child == 0) {
        _exit(run_child());
    }
    waitpid(child, &status, 0);
    printf("status %#x\n", status);
    exit(0);
}

int main(void)
{
    static int kinds[WAITERS] = {0, 1, 2};
    pthread_t thread;
    char byte;

    if (pipe(pipe_ends) != 0) {
        return 1;
    }
    other_child = fork();
    if (other_child == 0) {
        close(pipe_ends[1]);
        _exit((int)read(pipe_ends[0], &byte, 1));
    }
    for (int i = 0; i < WAITERS; i++) {
        pthread_create(&thread, NULL, wait_in_kernel, &kinds[i]);
    }
    pthread_create(&thread, NULL, fork_and_exit, NULL);
    return pthread_join(thread, NULL);
}
