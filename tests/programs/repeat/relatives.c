/* Cases in which processes and timers meet the virtual clock. Each holds without the tool too. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/wait.h>

#include "cases.h"

static pid_t fork_to(void (*function)(void))
{
    pid_t child = fork();

    CHECK(child >= 0);
    if (child == 0) {
        function();
        _exit(0);
    }
    return child;
}

static int status_of(pid_t child)
{
    int status;

    CHECK(waitpid(child, &status, 0) == child);
    return status;
}

static void work_for_ever(void)
{
    for (volatile uint64_t seed = 0;; seed = work(seed)) {
    }
}

static void work_a_while(void)
{
    for (volatile int i = 0; i < 10000000; i++) {
    }
}

static void end_worker(int number)
{
    pid_t child = fork_to(work_for_ever);

    sleep_for(100 * MS);
    CHECK(kill(child, number) == 0 && WTERMSIG(status_of(child)) == number);
}

static void terminates(void)
{
    end_worker(SIGTERM);
}

static void kills(void)
{
    end_worker(SIGKILL);
}

static void dies_of_timer(void)
{
    ualarm(100000, 0);
    work_for_ever();
}

static void make_file(void)
{
    work_a_while();
    close(open("ready", O_CREAT | O_WRONLY, 0600));
}

static void polls_file(void)
{
    unlink("ready");
    pid_t child = fork_to(make_file);
    while (access("ready", F_OK) != 0) {
        sleep_for(MS);
    }
    CHECK(status_of(child) == 0);
}

static void waits_in_turn(void)
{
    CHECK(status_of(fork_to(make_file)) == 0 && unlink("ready") == 0);
    CHECK(status_of(fork_to(work_a_while)) == 0);
}

static void file_time(void)
{
    struct stat status;

    unlink("ready");
    make_file();
    CHECK(stat("ready", &status) == 0);
    work(status.st_mtim.tv_nsec);
}

static void stream_time(void)
{
    struct stat status;

    CHECK(fstat(STDOUT_FILENO, &status) == 0);
    fprintf(stderr, "%d\n", (int)work(status.st_mtim.tv_nsec));
}

static int ends[2];

static void sleep_and_tell_time(void)
{
    sleep_for(300 * MS);
    int64_t time = now(CLOCK_MONOTONIC);
    CHECK(write(ends[1], &time, sizeof time) == sizeof time);
}

static void sleep_a_while(void)
{
    sleep_for(300 * MS);
}

static void wait_takes_time(void)
{
    int64_t start = now(CLOCK_MONOTONIC);

    CHECK(status_of(fork_to(sleep_a_while)) == 0 && now(CLOCK_MONOTONIC) - start >= 300 * MS);
}

static void hears_time(void)
{
    int64_t told;

    CHECK(pipe(ends) == 0);
    pid_t child = fork_to(sleep_and_tell_time);
    CHECK(read(ends[0], &told, sizeof told) == sizeof told && now(CLOCK_MONOTONIC) >= told);
    CHECK(status_of(child) == 0);
}

/* Each system call takes far more real time than virtual time, so the two clocks drift apart. */
static void cancelled_timer(void)
{
    handle(SIGALRM);
    alarm(100);
    alarm(0);
    int closed = timerfd_create(CLOCK_MONOTONIC, 0);
    CHECK(timerfd_settime(closed, 0, &(struct itimerspec){.it_value = {0, 900 * MS}}, NULL) == 0);
    close(closed);

    int fd = open("/dev/null", O_RDONLY);
    for (int i = 0; i < 600000; i++) {
        lseek(fd, 0, SEEK_SET);
    }
    int64_t start = now(CLOCK_MONOTONIC);
    ualarm(100000, 0);
    pause();
    int64_t taken = now(CLOCK_MONOTONIC) - start;
    CHECK(taken >= 100 * MS && taken < 200 * MS);
}

static void alarm_shares_timer(void)
{
    CHECK(setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {100, 0}}, NULL) == 0);
    CHECK(alarm(0) == 100);
}

static void cpu_timer(void)
{
    struct itimerspec when = {.it_value = timespec_of(now(CLOCK_PROCESS_CPUTIME_ID) + 60 * SECOND)};
    timer_t timer;

    signal(SIGALRM, SIG_DFL);
    CHECK(timer_create(CLOCK_PROCESS_CPUTIME_ID, NULL, &timer) == 0);
    CHECK(timer_settime(timer, TIMER_ABSTIME, &when, NULL) == 0);
    work_a_while();
    CHECK(timer_gettime(timer, &when) == 0 && when.it_value.tv_sec >= 50);
    CHECK(timer_delete(timer) == 0);
}

static void sleepless_clock(void)
{
    CHECK(clock_nanosleep(CLOCK_MONOTONIC_RAW, 0, &(struct timespec){0, 1000}, NULL) == ENOTSUP);
}

static void stop_self(void)
{
    raise(SIGSTOP);
}

static void childs_cpu_clock(void)
{
    pid_t child = fork_to(stop_self);
    struct timespec time;
    clockid_t clock;

    CHECK(waitpid(child, NULL, WUNTRACED) == child && clock_getcpuclockid(child, &clock) == 0);
    int64_t start = now(clock);
    work_a_while();
    CHECK(now(clock) - start < 5 * MS);
    CHECK(kill(child, SIGCONT) == 0 && status_of(child) == 0 && clock_gettime(clock, &time) == -1);
}

static volatile int has_read;

static void *read_signal(void *unused)
{
    struct signalfd_siginfo info;

    CHECK(poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, -1) == 1);
    has_read = read(ends[0], &info, sizeof info) > 0;
    return unused;
}

static void threads_signalfd(void)
{
    sigset_t set = only(SIGUSR1);

    pthread_sigmask(SIG_BLOCK, &set, NULL);
    ends[0] = signalfd(-1, &set, 0);
    pthread_t thread = start(read_signal);
    sleep_for(20 * MS);
    pthread_kill(thread, SIGUSR1);
    while (!has_read) {
        sched_yield();
    }
    join(thread);
}

static void take_tokens(void)
{
    char token;

    close(ends[1]);
    do {
        CHECK(poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, -1) == 1);
    } while (read(ends[0], &token, 1) != 0);
}

/* As under make's job server: another reader can take a token between poll and read. */
static void shared_tokens(void)
{
    CHECK(pipe2(ends, O_NONBLOCK) == 0);
    pid_t takers[] = {fork_to(take_tokens), fork_to(take_tokens), fork_to(take_tokens)};
    for (int i = 0; i < 1000; i++) {
        CHECK(write(ends[1], "x", 1) == 1);
        sleep_for(MS / 4);
    }
    close(ends[1]);
    for (int i = 0; i < 3; i++) {
        CHECK(status_of(takers[i]) == 0);
    }
}

static void execute_by_pid(void)
{
    char path[64];

    snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), open("/bin/true", O_RDONLY));
    CHECK(execl(path, "true", (char *)NULL) == 0);
}

static void paths_with_pid(void)
{
    struct stat status;
    char path[64];

    snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), open("linked", O_CREAT | O_RDWR, 0600));
    CHECK(stat(path, &status) == 0 && chmod(path, 0644) == 0 && truncate(path, 1) == 0);
    CHECK(linkat(AT_FDCWD, path, AT_FDCWD, "again", AT_SYMLINK_FOLLOW) == 0);
    CHECK(unlink("linked") == 0 && unlink("again") == 0 && status_of(fork_to(execute_by_pid)) == 0);
}

static void affinity_of_nobody(void)
{
    cpu_set_t set;

    CHECK(sched_getaffinity(0, sizeof set, &set) == 0);
    CHECK(sched_getaffinity(-1, sizeof set, &set) == -1 && errno == ESRCH);
    CHECK(sched_setaffinity(-1, sizeof set, &set) == -1 && errno == ESRCH);
}

static pid_t parent;

static void outlive_parent(void)
{
    while (getppid() == parent) {
        sleep_for(5 * MS);
    }
    CHECK(write(ends[1], "x", 1) == 1);
}

static void leave_orphan(void)
{
    parent = getpid();
    fork_to(outlive_parent);
}

static void orphan(void)
{
    char byte;

    CHECK(pipe(ends) == 0 && status_of(fork_to(leave_orphan)) == 0 && read(ends[0], &byte, 1) == 1);
}

int main(int argc, char **argv)
{
    static const Case cases[] = {
        {"terminates", terminates},
        {"kills", kills},
        {"dies-of-timer", dies_of_timer},
        {"polls-file", polls_file},
        {"waits-in-turn", waits_in_turn},
        {"file-time", file_time},
        {"stream-time", stream_time},
        {"wait-takes-time", wait_takes_time},
        {"hears-time", hears_time},
        {"cancelled-timer", cancelled_timer},
        {"alarm-shares-timer", alarm_shares_timer},
        {"cpu-timer", cpu_timer},
        {"sleepless-clock", sleepless_clock},
        {"childs-cpu-clock", childs_cpu_clock},
        {"threads-signalfd", threads_signalfd},
        {"shared-tokens", shared_tokens},
        {"paths-with-pid", paths_with_pid},
        {"affinity-of-nobody", affinity_of_nobody},
        {"orphan", orphan},
        {NULL, NULL},
    };

    return run_cases(cases, argc, argv);
}
