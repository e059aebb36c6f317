/*
 * Usage: random-family SEED
 *
 * Makes a family of processes that signal, kill, poll, lock and time one another. The seed chooses
 * two kinds of step beside working and having a child, and what each process does. Whatever a step
 * finds out decides how much work follows, so a race shows in the counts.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "cases.h"

enum {
    STEPS = 6,
    DEEPEST = 2,
    KINDS = 4,
};

typedef uint64_t Step(void);

static uint64_t state;
static Step *kinds[KINDS];
static int depth;
static int ends[2];
static pid_t running; /* a child that has not been waited for, or 0 */
static volatile uint64_t sink;

static uint64_t random_below(uint64_t limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 33) % limit;
}

static uint64_t wait_for_running(void)
{
    int status = 0;

    if (running) {
        CHECK(waitpid(running, &status, 0) == running);
    }
    running = 0;
    return status;
}

static void live(void)
{
    for (int i = 0; i < STEPS; i++) {
        sink = work(kinds[random_below(KINDS)]());
    }
    sink = work(wait_for_running());
}

static pid_t bear(void)
{
    uint64_t seed = random_below(1 << 30);
    pid_t child = depth < DEEPEST ? fork() : 0;

    if (child == 0 && depth < DEEPEST) {
        state = seed;
        depth++;
        running = 0;
        live();
        _exit((int)(sink % 100));
    }
    return child;
}

static uint64_t compute(void)
{
    for (uint64_t i = random_below(300); i > 0; i--) {
        sink = work(i);
    }
    return 0;
}

static uint64_t run_child(void)
{
    pid_t child = bear();
    int status = 0;

    CHECK(!child || waitpid(child, &status, 0) == child);
    return status;
}

static uint64_t start_child(void)
{
    uint64_t status = wait_for_running();

    running = bear();
    return status;
}

static uint64_t send_signal(void)
{
    pid_t target = running ? running : depth ? getppid() : getpid();

    return kill(target, SIGURG) + (sender != 0);
}

static uint64_t kill_child(void)
{
    int number = random_below(2) ? SIGTERM : SIGKILL;

    /* Only one that has no child of its own, which would be an orphan. */
    if (running && depth == DEEPEST - 1) {
        kill(running, number);
    }
    return 0;
}

static uint64_t poll_child(void)
{
    siginfo_t info = {0};

    return running && waitid(P_PID, running, &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           info.si_pid;
}

static uint64_t poll_file(void)
{
    return random_below(2) ? access("mark", F_OK) : mkdir("mark", 0700) && rmdir("mark");
}

static uint64_t poll_pipe(void)
{
    return random_below(2) ? write(ends[1], "x", 1)
                           : poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, (int)random_below(3));
}

static uint64_t lock(void)
{
    int fd = open("lock", O_CREAT | O_RDWR, 0600);
    int was_held = flock(fd, LOCK_EX | LOCK_NB);

    CHECK(flock(fd, LOCK_EX) == 0);
    compute();
    close(fd);
    return was_held;
}

static uint64_t read_clock(void)
{
    return now(random_below(2) ? CLOCK_MONOTONIC : CLOCK_PROCESS_CPUTIME_ID);
}

static uint64_t time_file(void)
{
    struct stat status;

    close(open("timed", O_CREAT | O_WRONLY | O_TRUNC, 0600));
    return stat("timed", &status) ? 0 : status.st_mtim.tv_nsec;
}

static uint64_t sleep_briefly(void)
{
    return sleep_for((int64_t)random_below(5) * MS);
}

static uint64_t wait_for_timer(void)
{
    sigset_t set = only(SIGALRM);

    ualarm(1000 + random_below(3000), 0);
    while (sigwaitinfo(&set, NULL) < 0) {
    }
    return now(CLOCK_MONOTONIC);
}

int main(int argc, char **argv)
{
    static Step *const others[] = {send_signal,   kill_child,     poll_child, poll_file,
                                   poll_pipe,     lock,           read_clock, time_file,
                                   sleep_briefly, wait_for_timer, read_clock, sleep_briefly};
    struct sigaction action = {.sa_sigaction = note_sender, .sa_flags = SA_SIGINFO | SA_RESTART};
    const uint64_t count = sizeof others / sizeof *others;
    sigset_t timer = only(SIGALRM);

    CHECK(argc == 2 && pipe(ends) == 0 && sigaction(SIGURG, &action, NULL) == 0);
    sigprocmask(SIG_BLOCK, &timer, NULL);
    uint64_t seed = strtoull(argv[1], NULL, 10);
    state = work(seed);
    kinds[0] = compute;
    kinds[1] = seed % 3 ? start_child : run_child;
    kinds[2] = others[seed / 3 % count];
    kinds[3] = others[random_below(count)];
    live();
    return 0;
}
