/*
 * Usage: family CASE... What Linux promises among a process's threads, and among its relatives.
 * Each case checks it, and prints its name.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "cases.h"

#define QUEUED 5

static int ends[2];
static const char *program;
static volatile int stop;
static volatile pid_t handled_by;
static volatile int handled_code;

static int status_of(pid_t child)
{
    int status;

    CHECK(waitpid(child, &status, 0) == child);
    return status;
}

static void note_thread(int number, siginfo_t *info, void *context)
{
    note_sender(number, info, context);
    handled_by = gettid();
    handled_code = info->si_code;
}

static void *read_byte(void *unused)
{
    char byte;

    CHECK(read(ends[0], &byte, 1) == 1);
    return unused;
}

static void *spin(void *unused)
{
    while (!stop) {
    }
    return unused;
}

static void *nap(void *unused)
{
    while (!stop) {
        CHECK(usleep(20000) == 0);
    }
    return unused;
}

static void *signal_process(void *unused)
{
    sleep_for(20 * MS);
    kill(getpid(), SIGUSR1);
    return unused;
}

static void await_signal(pid_t from)
{
    while (!handled_by) {
        usleep(1000000);
    }
    CHECK(handled_by == getpid() && sender == from && handled_code == SI_USER);
    handled_by = 0;
}

/* The first thread gets a signal for the process, and no other's call is cut short. */
static void first_thread_is_signalled(void)
{
    void *(*const workers[])(void *) = {read_byte, spin, nap};

    CHECK(sigaction(SIGUSR1,
                    &(struct sigaction){.sa_sigaction = note_thread, .sa_flags = SA_SIGINFO},
                    NULL) == 0);
    for (int i = 0; i < 3; i++) {
        int go[2];
        char byte;

        CHECK(pipe(ends) == 0 && pipe(go) == 0);

        pid_t child = fork();

        if (child == 0) {
            CHECK(read(go[0], &byte, 1) == 1);
            sleep_for(200 * MS);
            _exit(kill(getppid(), SIGUSR1));
        }
        stop = 0;

        pthread_t worker = start(workers[i]);

        CHECK(write(go[1], "x", 1) == 1);
        await_signal(child);
        stop = 1;
        CHECK(write(ends[1], "x", 1) == 1 && status_of(child) == 0);
        join(worker);
    }
}

static void first_thread_is_signalled_by_another(void)
{
    CHECK(sigaction(SIGUSR1,
                    &(struct sigaction){.sa_sigaction = note_thread, .sa_flags = SA_SIGINFO},
                    NULL) == 0);

    pthread_t worker = start(signal_process);

    await_signal(getpid());
    join(worker);
}

static void *await_queued(void *unused)
{
    sigset_t set = only(SIGRTMIN);
    siginfo_t info;

    CHECK(pthread_sigmask(SIG_BLOCK, &set, NULL) == 0);
    stop = 1;
    for (int i = 0; i < QUEUED; i++) {
        CHECK(sigtimedwait(&set, &info, &(struct timespec){.tv_sec = 30}) == SIGRTMIN);
        CHECK(info.si_value.sival_int == i);
    }
    return unused;
}

static void worker_is_signalled(void)
{
    handle(SIGRTMIN);
    stop = 0;

    pthread_t worker = start(await_queued);

    spin(NULL);
    for (int i = 0; i < QUEUED; i++) {
        CHECK(pthread_sigqueue(worker, SIGRTMIN, (union sigval){.sival_int = i}) == 0);
    }
    join(worker);
}

static void *send_until_refused(void *unused)
{
    static char bytes[65536];

    while (send(ends[0], bytes, sizeof bytes, 0) > 0) {
    }
    return unused;
}

static void timeout_outlasts_signals(void)
{
    struct timeval timeout = {.tv_usec = 300000};

    handle(SIGALRM);
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    CHECK(setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout) == 0);
    ualarm(50000, 50000);
    join(start(send_until_refused));
    ualarm(0, 0);
}

static void *read_end(void *unused)
{
    char byte;

    CHECK(read(ends[0], &byte, 1) == 0);
    return unused;
}

/* A read that has begun keeps its file, whatever becomes of the number. */
static void close_under_reader(void)
{
    for (int way = 0; way < 4; way++) {
        CHECK((way == 1 ? socketpair(AF_UNIX, SOCK_STREAM, 0, ends) : pipe(ends)) == 0);

        pthread_t reader = start(way < 2 ? read_end : read_byte);

        sleep_for(200 * MS);
        if (way == 1) {
            CHECK(shutdown(ends[0], SHUT_RDWR) == 0);
        }
        CHECK(way == 3 ? dup2(ends[1], ends[0]) == ends[0] : close(ends[0]) == 0);

        int other = open(program, O_RDONLY);

        CHECK(way < 2 || write(ends[1], "x", 1) == 1);
        close(ends[1]);
        join(reader);
        CHECK(lseek(other, 0, SEEK_CUR) == 0 && close(other) == 0);
    }
}

/* Gives the id of a grandchild that runs `body`, and whose parent has ended. */
static pid_t start_daemon(void (*body)(void))
{
    pid_t daemon;

    CHECK(pipe(ends) == 0);

    pid_t child = fork();

    if (child == 0) {
        daemon = fork();
        if (daemon == 0) {
            body();
            _exit(6);
        }
        _exit(write(ends[1], &daemon, sizeof daemon) != sizeof daemon);
    }
    CHECK(read(ends[0], &daemon, sizeof daemon) == sizeof daemon && status_of(child) == 0);
    return daemon;
}

static void sleep_long(void)
{
    sleep(30);
}

static void signal_daemon(void)
{
    CHECK(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);

    pid_t daemon = start_daemon(sleep_long);

    CHECK(kill(daemon, SIGTERM) == 0 && status_of(daemon) == SIGTERM);
    CHECK(prctl(PR_SET_CHILD_SUBREAPER, 0) == 0);
}

static void write_late(void)
{
    sleep_for(300 * MS);
    CHECK(write(ends[1], "x", 1) == 1);
}

static void poll_for_daemon(void)
{
    char byte;

    start_daemon(write_late);
    CHECK(fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0);
    for (int tries = 0; read(ends[0], &byte, 1) != 1; tries++) {
        CHECK(tries < 100);
        sleep_for(200 * MS);
    }
}

/* What follows an execve, in a child. */
static void wait_for_child(void)
{
    const char *child = getenv("CHILD");

    CHECK(child && status_of(atoi(child)) == 3 << 8);
    _exit(0);
}

static void end_after_sleep(void)
{
    sleep_long();
    _exit(0);
}

static void execute(const char *name)
{
    execl(program, program, name, NULL);
    _exit(127);
}

static void keep_child_through_exec(void)
{
    pid_t child = fork();
    char text[16];

    if (child == 0) {
        child = fork();
        if (child == 0) {
            _exit(3);
        }
        snprintf(text, sizeof text, "%d", child);
        setenv("CHILD", text, 1);
        execute("wait-for-child");
    }
    CHECK(status_of(child) == 0);
}

static void release_lock_at_exec(void)
{
    pthread_mutex_t *lock = mmap(NULL, sizeof(pthread_mutex_t), PROT_READ | PROT_WRITE,
                                 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pthread_mutexattr_t kind;

    pthread_mutexattr_init(&kind);
    pthread_mutexattr_setpshared(&kind, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(lock, &kind);

    pid_t child = fork();

    if (child == 0) {
        pthread_mutex_lock(lock);
        execl("/bin/true", "true", NULL);
        _exit(127);
    }
    CHECK(status_of(child) == 0 && pthread_mutex_trylock(lock) == EOWNERDEAD);
}

/* The process dies of SIGALRM. */
static void keep_alarm_through_exec(void)
{
    alarm(2);
    execute("sleep");
}

int main(int argc, char **argv)
{
    static const Case cases[] = {
        {"signal", first_thread_is_signalled},
        {"own-signal", first_thread_is_signalled_by_another},
        {"queued", worker_is_signalled},
        {"timeout", timeout_outlasts_signals},
        {"close", close_under_reader},
        {"daemon", signal_daemon},
        {"poll-daemon", poll_for_daemon},
        {"exec-child", keep_child_through_exec},
        {"exec-lock", release_lock_at_exec},
        {"exec-alarm", keep_alarm_through_exec},
        {"wait-for-child", wait_for_child},
        {"sleep", end_after_sleep},
        {NULL, NULL},
    };

    program = argv[0];
    return run_cases(cases, argc, argv);
}
