/*
 * Usage: outside CASE... Progress depends on another process, a timer, or a call that blocks.
 * Each case checks what the kernel promises, and prints its name.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <poll.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/timerfd.h>
#include <sys/wait.h>

#include "cases.h"

#define FLOOD_BYTES (64 << 20)

static atomic_int flag;
static int ends[2];

static void reap(pid_t child)
{
    int status;

    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void *read_input(void *unused)
{
    char byte;

    CHECK(read(0, &byte, 1) == 1);
    flag = 1;
    return unused;
}

static void read_alone(void)
{
    read_input(NULL);
}

static void read_while_spinning(void)
{
    flag = 0;

    pthread_t thread = start(read_input);

    while (!flag) {
    }
    join(thread);
}

/* The timeout must not run out before the writer has had its time. */
static void poll_input(void)
{
    CHECK(poll(&(struct pollfd){0, POLLIN, 0}, 1, 60000) == 1);
    read_input(NULL);
}

static void *drain(void *unused)
{
    static char buffer[1 << 16];

    for (long left = FLOOD_BYTES, size; left > 0; left -= size) {
        size = read(ends[0], buffer, sizeof buffer);
        CHECK(size > 0);
    }
    return unused;
}

/* One write, which cannot finish until another thread has read. The two race many times. */
static void flood(void)
{
    static char bytes[FLOOD_BYTES];

    CHECK(pipe(ends) == 0);

    pthread_t thread = start(drain);

    CHECK(write(ends[1], bytes, sizeof bytes) == sizeof bytes);
    join(thread);
}

static void shared_semaphore(void)
{
    sem_t *semaphore =
        mmap(NULL, sizeof *semaphore, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    struct timespec limit = timespec_of(now(CLOCK_REALTIME) + 60 * SECOND);

    CHECK(sem_init(semaphore, 1, 0) == 0);

    pid_t child = fork();

    if (child == 0) {
        sleep_for(100 * MS);
        _exit(sem_post(semaphore));
    }
    CHECK(sem_timedwait(semaphore, &limit) == 0);
    reap(child);
    munmap(semaphore, sizeof *semaphore);
}

static void signal_from_child(void)
{
    sigset_t set = only(SIGUSR1);
    struct timespec limit = timespec_of(60 * SECOND);
    siginfo_t info;
    int status;

    pthread_sigmask(SIG_BLOCK, &set, NULL);

    pid_t child = fork();

    if (child == 0) {
        kill(getppid(), SIGUSR1);
        pause();
    }
    CHECK(sigtimedwait(&set, &info, &limit) == SIGUSR1 && info.si_pid == child);
    CHECK(kill(child, SIGTERM) == 0);
    CHECK(waitpid(child, &status, 0) == child && WTERMSIG(status) == SIGTERM);
}

/* A sleep that a timer keeps interrupting still comes to an end. */
static void interrupted_sleep(void)
{
    struct timespec left = timespec_of(300 * MS);
    int interruptions = 0;

    handle(SIGALRM);
    ualarm(20000, 20000);
    while (nanosleep(&left, &left) != 0) {
        CHECK(errno == EINTR);
        interruptions++;
    }
    ualarm(0, 0);
    CHECK(interruptions > 0);
}

static void absolute_timer(void)
{
    int64_t due = now(CLOCK_MONOTONIC) + 50 * MS;
    struct itimerspec setting = {.it_value = timespec_of(due)};
    int timer = timerfd_create(CLOCK_MONOTONIC, 0);
    uint64_t count;

    CHECK(timerfd_settime(timer, TFD_TIMER_ABSTIME, &setting, NULL) == 0);
    CHECK(read(timer, &count, sizeof count) == sizeof count && count == 1);
    CHECK(now(CLOCK_MONOTONIC) >= due);
}

/* Reads what a child trickles in, until the clock says that time is up. */
static void read_until_time(void)
{
    int64_t end = now(CLOCK_MONOTONIC) + 300 * MS;
    char byte = 0;
    int reads = 0;

    CHECK(pipe(ends) == 0);

    pid_t child = fork();

    if (child == 0) {
        while (write(ends[1], &byte, 1) == 1) {
            sleep_for(5 * MS);
        }
        _exit(1);
    }
    while (now(CLOCK_MONOTONIC) < end) {
        CHECK(read(ends[0], &byte, 1) == 1 && ++reads < 1000);
    }
    kill(child, SIGTERM);
    CHECK(waitpid(child, NULL, 0) == child);
}

static void *sleep_for_ever(void *unused)
{
    while (flag >= 0) {
        pause();
    }
    return unused;
}

/* Says that it is ready, then waits in two threads for a signal that ends the process. */
static void await_death(void)
{
    pthread_t thread = start(sleep_for_ever);

    puts("ready");
    fflush(stdout);
    join(thread);
}

int main(int argc, char **argv)
{
    static const Case cases[] = {
        {"read", read_alone},
        {"spin", read_while_spinning},
        {"poll", poll_input},
        {"flood", flood},
        {"shared", shared_semaphore},
        {"child", signal_from_child},
        {"interrupted", interrupted_sleep},
        {"timer", absolute_timer},
        {"trickle", read_until_time},
        {"await-death", await_death},
        {NULL, NULL},
    };

    return run_cases(cases, argc, argv);
}
