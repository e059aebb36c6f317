/*
 * Usage: inside CASE... Threads wait for each other in every way that needs no other process.
 * Each case checks what the kernel promises, and prints its name.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <linux/futex.h>
#include <poll.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>

#include "cases.h"

static atomic_int flag;
static sem_t semaphore;
static pthread_mutex_t mutex;
static int ends[2];

static void *set_flag_later(void *unused)
{
    sleep_for(MS);
    flag = 1;
    return unused;
}

static void spin(void)
{
    flag = 0;

    pthread_t thread = start(set_flag_later);

    while (!flag) {
    }
    join(thread);
}

static atomic_int spin_lock;

static void take_spin_lock(void)
{
    while (atomic_exchange(&spin_lock, 1)) {
    }
}

static void *take_lock_once(void *unused)
{
    take_spin_lock();
    flag = 1;
    spin_lock = 0;
    return unused;
}

static __attribute__((noinline)) void take_spin_lock_by_call(void)
{
    take_spin_lock();
}

/* The lock is free only for a moment in each pass. */
static inline __attribute__((always_inline)) void hog_lock(void (*take)(void), int length)
{
    flag = 0;
    take();

    pthread_t thread = start(take_lock_once);

    while (!flag) {
        atomic_store_explicit(&spin_lock, 0, memory_order_release);
        take();
        for (volatile int i = 0; i < length; i++) {
        }
    }
    spin_lock = 0;
    join(thread);
}

/* Switches must not always fall at the same place in the loop. */
static void busy_lock(void)
{
    for (int length = 1; length <= 4; length++) {
        hog_lock(take_spin_lock_by_call, length);
    }
}

/* No jump lies within that moment. Without QEMU, Valgrind itself never switches there. */
static void tight_lock(void)
{
    hog_lock(take_spin_lock, 1);
}

static void timed_waits(void)
{
    int64_t begun = now(CLOCK_MONOTONIC);
    struct timespec limit = timespec_of(now(CLOCK_REALTIME) + 10 * MS);
    struct timeval rest = {0, 10000};

    sem_init(&semaphore, 0, 0);
    CHECK(sem_timedwait(&semaphore, &limit) == -1 && errno == ETIMEDOUT);
    CHECK(poll(NULL, 0, 10) == 0);
    CHECK(select(0, NULL, NULL, NULL, &rest) == 0);
    CHECK(now(CLOCK_MONOTONIC) - begun >= 29 * MS);
    limit = timespec_of(begun + 50 * MS);
    CHECK(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &limit, NULL) == 0);
    CHECK(now(CLOCK_MONOTONIC) - begun >= 50 * MS);
    CHECK(nanosleep(&(struct timespec){0, -1}, NULL) == -1 && errno == EINVAL);
}

static void *add_under_lock(void *unused)
{
    for (int i = 0; i < 20; i++) {
        CHECK(pthread_mutex_lock(&mutex) == 0);

        int before = flag;

        sched_yield();
        flag = before + 1;
        CHECK(pthread_mutex_unlock(&mutex) == 0);
    }
    return unused;
}

static void inherited_priority(void)
{
    pthread_mutexattr_t kind;

    pthread_mutexattr_init(&kind);
    pthread_mutexattr_setprotocol(&kind, PTHREAD_PRIO_INHERIT);
    CHECK(pthread_mutex_init(&mutex, &kind) == 0);
    flag = 0;

    pthread_t first = start(add_under_lock);
    pthread_t second = start(add_under_lock);

    add_under_lock(NULL);
    join(first);
    join(second);
    CHECK(flag == 60);
}

static void *die_with_lock(void *unused)
{
    pthread_mutex_lock(&mutex);
    sem_post(&semaphore);
    sleep_for(MS);
    return unused;
}

/* QEMU does not offer robust locks to its guests. */
static void robust(void)
{
    pthread_mutexattr_t kind;

    pthread_mutexattr_init(&kind);
    pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&mutex, &kind);
    sem_init(&semaphore, 0, 0);

    pthread_t thread = start(die_with_lock);

    sem_wait(&semaphore);
    CHECK(pthread_mutex_lock(&mutex) == EOWNERDEAD);
    pthread_mutex_consistent(&mutex);
    pthread_mutex_unlock(&mutex);
    join(thread);
}

static int words[2];

static void *wait_on_word(void *unused)
{
    CHECK(syscall(SYS_futex, &words[0], FUTEX_WAIT_PRIVATE, 0, NULL) == 0);
    return unused;
}

static void requeue(void)
{
    pthread_t first = start(wait_on_word);
    pthread_t second = start(wait_on_word);
    int add_five = FUTEX_OP(FUTEX_OP_ADD, 5, FUTEX_OP_CMP_EQ, 0);

    for (long moved = 0; moved < 2; sched_yield()) {
        moved += syscall(SYS_futex, &words[0], FUTEX_CMP_REQUEUE_PRIVATE, 0, 2L, &words[1], 0);
    }
    CHECK(syscall(SYS_futex, &words[0], FUTEX_WAKE_PRIVATE, 2) == 0);
    CHECK(syscall(SYS_futex, &words[1], FUTEX_WAKE_PRIVATE, 1) == 1);
    CHECK(syscall(SYS_futex, &words[0], FUTEX_WAKE_OP_PRIVATE, 1, 1L, &words[1], add_five) == 1);
    CHECK(words[1] == 5);
    CHECK(syscall(SYS_futex, &words[1], FUTEX_WAIT_PRIVATE, 4, NULL) == -1 && errno == EAGAIN);
    join(first);
    join(second);
}

static void *write_bytes(void *unused)
{
    for (int i = 0; i < 4; i++) {
        sleep_for(MS);
        CHECK(write(ends[1], &"wxyz"[i], 1) == 1);
    }
    return unused;
}

static void expect_byte(char wanted)
{
    char byte;

    CHECK(read(ends[0], &byte, 1) == 1 && byte == wanted);
}

static void pipe_between(void)
{
    CHECK(pipe(ends) == 0);

    pthread_t thread = start(write_bytes);
    struct pollfd input = {ends[0], POLLIN, 0};
    struct epoll_event event = {.events = EPOLLIN};
    int epoll = epoll_create1(0);
    fd_set set;

    expect_byte('w');
    CHECK(poll(&input, 1, 60000) == 1 && input.revents == POLLIN);
    expect_byte('x');
    FD_ZERO(&set);
    FD_SET(ends[0], &set);
    CHECK(select(ends[0] + 1, &set, NULL, NULL, NULL) == 1 && FD_ISSET(ends[0], &set));
    expect_byte('y');
    CHECK(epoll_ctl(epoll, EPOLL_CTL_ADD, ends[0], &event) == 0);
    CHECK(epoll_wait(epoll, &event, 1, 60000) == 1);
    expect_byte('z');
    join(thread);
}

static void *take_signals(void *unused)
{
    sigset_t set = only(SIGUSR2);
    sigset_t none;
    siginfo_t info;

    sigemptyset(&none);
    CHECK(sigwaitinfo(&set, &info) == SIGUSR2 && info.si_pid == getpid());
    sem_post(&semaphore);
    CHECK(sigsuspend(&none) == -1 && errno == EINTR);
    sem_post(&semaphore);
    CHECK(sleep_for(60 * SECOND) == -1 && errno == EINTR);
    flag = 1;
    return unused;
}

static void signals(void)
{
    sigset_t set = only(SIGUSR2);

    handle(SIGUSR1);
    handle(SIGUSR2);
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    sem_init(&semaphore, 0, 0);
    flag = 0;

    pthread_t thread = start(take_signals);

    for (int i = 0; i < 2; i++) {
        sleep_for(MS);
        CHECK(i ? pthread_kill(thread, SIGUSR2) == 0 : kill(getpid(), SIGUSR2) == 0);
        sem_wait(&semaphore);
    }
    for (sleep_for(MS); !flag; sleep_for(MS)) {
        pthread_kill(thread, SIGUSR1);
    }
    join(thread);
    CHECK(sender == getpid());
}

static void *wait_for_ever(void *unused)
{
    sem_wait(&semaphore);
    return unused;
}

static void cancel(void)
{
    char name[16];
    void *result;

    sem_init(&semaphore, 0, 0);

    pthread_t thread = start(wait_for_ever);

    sleep_for(MS);
    CHECK(pthread_setname_np(thread, "waiter") == 0);
    CHECK(pthread_getname_np(thread, name, sizeof name) == 0 && strcmp(name, "waiter") == 0);
    CHECK(pthread_cancel(thread) == 0);
    CHECK(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
}

static void *spin_for_ever(void *unused)
{
    while (flag >= 0) {
    }
    return unused;
}

/* The process then ends with threads that wait and run. */
static void leave_threads(void)
{
    sem_init(&semaphore, 0, 0);
    start(wait_for_ever);
    start(spin_for_ever);
    sleep_for(MS);
}

int main(int argc, char **argv)
{
    static const Case cases[] = {
        {"spin", spin},
        {"lock", busy_lock},
        {"tight-lock", tight_lock},
        {"timed", timed_waits},
        {"priority", inherited_priority},
        {"robust", robust},
        {"requeue", requeue},
        {"pipe", pipe_between},
        {"signals", signals},
        {"cancel", cancel},
        {"leave", leave_threads},
        {NULL, NULL},
    };

    return run_cases(cases, argc, argv);
}
