/*
 * Usage: calls CASE... Less common system calls. Each case checks what the kernel promises, and
 * prints its name. After the case "thread", the process has a second thread that does nothing.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/openat2.h>
#include <stdatomic.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/sem.h>
#include <sys/sendfile.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/timex.h>
#include <sys/uio.h>
#include <sys/vfs.h>
#include <sys/wait.h>

#include "cases.h"

#define FAILS(call, error) CHECK((call) == -1 && errno == (error))

/* The kernel's coarser timers can end a tick early. */
#define TIMEOUT (100 * MS)
#define TAKES_TIMEOUT(check)                                      \
    do {                                                          \
        int64_t began = now(CLOCK_MONOTONIC);                     \
        check;                                                    \
        CHECK(now(CLOCK_MONOTONIC) - began >= TIMEOUT - 10 * MS); \
    } while (0)

static char buffer[4096];
static int ends[2];
static atomic_int wakings;

static void *idle(void *unused)
{
    while (pause() < 0) {
    }
    return unused;
}

static void add_thread(void)
{
    sigset_t all, before;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    start(idle);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* Each of these reads an empty pipe or socket, and none waits. */
static void at_once(void)
{
    int other[2];

    CHECK(pipe(ends) == 0 && pipe(other) == 0);
    FAILS(pread(ends[0], buffer, 1, 0), ESPIPE);
    FAILS(preadv(ends[0], &(struct iovec){buffer, 1}, 1, 0), ESPIPE);
    FAILS(splice(ends[0], NULL, other[1], NULL, 16, SPLICE_F_NONBLOCK), EAGAIN);
    FAILS(splice(ends[0], NULL, other[0], NULL, 16, 0), EBADF);
    FAILS(tee(ends[0], other[1], 16, SPLICE_F_NONBLOCK), EAGAIN);
    FAILS(recv(ends[0], buffer, 1, 0), ENOTSOCK);
    FAILS(epoll_wait(ends[0], &(struct epoll_event){0}, 1, -1), EINVAL);
    CHECK(read(ends[0], buffer, 0) == 0 && readv(ends[0], &(struct iovec){buffer, 0}, 1) == 0);
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    FAILS(accept(ends[0], NULL, NULL), EINVAL);
}

static void socket_timeouts(void)
{
    struct timeval time = {0, TIMEOUT / 1000};

    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    CHECK(setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &time, sizeof time) == 0);
    CHECK(setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &time, sizeof time) == 0);
    TAKES_TIMEOUT(FAILS(recv(ends[0], buffer, 1, 0), EAGAIN));
    TAKES_TIMEOUT(FAILS(read(ends[0], buffer, 1), EAGAIN));
    while (send(ends[0], buffer, sizeof buffer, MSG_DONTWAIT) > 0) {
    }
    TAKES_TIMEOUT(FAILS(write(ends[0], buffer, sizeof buffer), EAGAIN));
}

/* A hang-up is nothing exceptional to select, though poll reports it unasked. */
static void select_hung_up(void)
{
    fd_set set;

    CHECK(pipe(ends) == 0 && close(ends[1]) == 0);
    FD_ZERO(&set);
    FD_SET(ends[0], &set);
    TAKES_TIMEOUT(
        CHECK(select(ends[0] + 1, NULL, NULL, &set, &(struct timeval){0, TIMEOUT / 1000}) == 0));
}

static void ipc_timeouts(void)
{
    int semaphore = semget(IPC_PRIVATE, 1, 0600);
    struct timespec time = timespec_of(TIMEOUT);
    int64_t began = now(CLOCK_MONOTONIC);
    int result = semtimedop(semaphore, &(struct sembuf){0, -1, 0}, 1, &time);
    int error = errno;

    semctl(semaphore, 0, IPC_RMID);
    CHECK(result == -1 && error == EAGAIN && now(CLOCK_MONOTONIC) - began >= TIMEOUT);
}

static void *write_late(void *unused)
{
    sleep_for(TIMEOUT);
    CHECK(write(ends[1], "x", 1) == 1);
    return unused;
}

/* A copy of a pipe is still the process's own, also once it is marked to be closed later. */
static void copies(void)
{
    CHECK(pipe(ends) == 0);

    int copy = fcntl(fcntl(ends[0], F_DUPFD, 100), F_DUPFD_CLOEXEC, 200);
    pthread_t thread = start(write_late);

    CHECK(syscall(SYS_close_range, copy, copy, CLOSE_RANGE_CLOEXEC) == 0);
    CHECK(read(copy, buffer, 1) == 1);
    join(thread);
}

static void newer_calls(void)
{
    struct open_how how = {.resolve = RESOLVE_NO_MAGICLINKS};
    struct timespec time = timespec_of(TIMEOUT);
    struct epoll_event event = {.events = EPOLLIN};
    int poller = epoll_create1(0);

    CHECK(read(syscall(SYS_openat2, AT_FDCWD, "/dev/urandom", &how, sizeof how), buffer, 8) == 8);
    work(*(uint64_t *)buffer);
    CHECK(pipe(ends) == 0 && epoll_ctl(poller, EPOLL_CTL_ADD, ends[0], &event) == 0);
    TAKES_TIMEOUT(CHECK(syscall(SYS_epoll_pwait2, poller, &event, 1, &time, NULL, 8) == 0));
    CHECK(time.tv_nsec == TIMEOUT);

    pthread_t thread = start(write_late);

    CHECK(syscall(SYS_epoll_pwait2, poller, &event, 1, NULL, NULL, 8) == 1);
    join(thread);
    CHECK(syscall(SYS_pidfd_open, getpid(), 0) >= 0);
}

static void owners(void)
{
    struct f_owner_ex owner = {F_OWNER_TID, gettid()};
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, getpid()};
    struct __user_cap_data_struct capabilities[2];
    clockid_t clock;
    timer_t timer;

    CHECK(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) == 0);
    CHECK(fcntl(ends[0], F_SETOWN, getpid()) == 0 && fcntl(ends[0], F_GETOWN) == getpid());
    CHECK(fcntl(ends[0], F_SETOWN_EX, &owner) == 0 && owner.pid == gettid());
    CHECK(syscall(SYS_capget, &header, capabilities) == 0 && header.pid == getpid());
    CHECK(pthread_getcpuclockid(pthread_self(), &clock) == 0 && now(clock) >= 0);
    CHECK(timer_create(clock, &(struct sigevent){.sigev_notify = SIGEV_NONE}, &timer) == 0);
}

static void credentials(void)
{
    struct ucred own = {getpid(), getuid(), getgid()}, peer;
    union {
        struct cmsghdr header;
        char room[CMSG_SPACE(sizeof own)];
    } control = {{CMSG_LEN(sizeof own), SOL_SOCKET, SCM_CREDENTIALS}};
    struct msghdr message = {NULL, 0, &(struct iovec){buffer, 1}, 1, &control, sizeof control, 0};

    CHECK(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) == 0);
    CHECK(getsockopt(ends[0], SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0);
    CHECK(peer.pid == own.pid);
    CHECK(setsockopt(ends[1], SOL_SOCKET, SO_PASSCRED, &(int){1}, sizeof(int)) == 0);
    memcpy(CMSG_DATA(&control.header), &own, sizeof own);
    CHECK(sendmsg(ends[0], &message, 0) == 1);
    memset(&control, 0, sizeof control);
    CHECK(recvmsg(ends[1], &message, 0) == 1);
    CHECK(memcmp(CMSG_DATA(&control.header), &own, sizeof own) == 0);
}

static void proc_links(void)
{
    char text[64] = "", expected[64];

    snprintf(expected, sizeof expected, "%d/task/%d", getpid(), gettid());
    CHECK(readlink("/proc/thread-self", text, sizeof text) > 0 && strcmp(text, expected) == 0);
    CHECK(openat(open("/proc", O_RDONLY), text, O_RDONLY) >= 0);
    memset(text, 0, sizeof text);
    CHECK(readlink("/proc/self", text, sizeof text) > 0 && strtol(text, NULL, 10) == getpid());
}

static void *check_ids(void *unused)
{
    owners();
    credentials();
    proc_links();
    return unused;
}

/* Each thread has another id. */
static void ids(void)
{
    check_ids(NULL);
    for (int i = 0; i < 8; i++) {
        join(start(check_ids));
    }
}

static void child_ids(void)
{
    sigset_t set = only(SIGUSR1);
    struct flock lock = {.l_type = F_WRLCK};
    struct signalfd_siginfo info;
    int file = fileno(tmpfile());

    pthread_sigmask(SIG_BLOCK, &set, NULL);

    int signals = signalfd(-1, &set, 0);
    pid_t child = fork();

    if (child == 0) {
        fcntl(file, F_SETLK, &lock);
        kill(getppid(), SIGUSR1);
        pause();
    }
    CHECK(read(signals, &info, sizeof info) == sizeof info && (pid_t)info.ssi_pid == child);
    CHECK(fcntl(file, F_GETLK, &lock) == 0 && lock.l_pid == child);
    CHECK(kill(child, SIGTERM) == 0 && wait(NULL) == child);
}

static void work_from_pipe(void)
{
    uint64_t seed;

    CHECK(read(ends[0], &seed, sizeof seed) == sizeof seed);
    work(seed);
}

static void splice_random(void)
{
    CHECK(pipe(ends) == 0 &&
          splice(open("/dev/urandom", O_RDONLY), NULL, ends[1], NULL, 16, 0) == 16);
    work_from_pipe();
}

static void sendfile_random(void)
{
    CHECK(pipe(ends) == 0 && sendfile(ends[1], open("/dev/urandom", O_RDONLY), NULL, 8) == 8);
    work_from_pipe();
}

static void date_by_adjtimex(void)
{
    struct timex state = {0};
    int64_t before = now(CLOCK_REALTIME) / SECOND;

    CHECK(adjtimex(&state) >= 0);
    CHECK(before <= state.time.tv_sec && state.time.tv_sec <= now(CLOCK_REALTIME) / SECOND);
    work(state.time.tv_usec + state.maxerror);
}

static void free_room(void)
{
    struct statfs system;

    CHECK(statfs(".", &system) == 0 && system.f_bfree <= system.f_blocks);
    work(system.f_bfree + system.f_ffree);
}

static void alarm_left(void)
{
    CHECK(alarm(1000) == 0);
    work(alarm(0));
}

static void timer_left(void)
{
    struct itimerspec setting = {.it_value = {1000, 0}};
    timer_t timer;

    CHECK(timer_create(CLOCK_MONOTONIC, NULL, &timer) == 0);
    CHECK(timer_settime(timer, 0, &setting, NULL) == 0 && timer_gettime(timer, &setting) == 0);
}

/* Which pages are in memory depends on the rest of the machine. */
static void unlisted(void)
{
    CHECK(syscall(SYS_mincore, (uintptr_t)buffer & -4096UL, 1, buffer) == 0);
}

static void io_uring(void)
{
    FAILS(syscall(SYS_io_uring_setup, 1, buffer), ENOSYS);
}

static void *wake_often(void *unused)
{
    while (sleep_for(4 * MS) == 0) {
        wakings++;
    }
    return unused;
}

/* As Linux tests its timer. Only on a virtual clock can no load get in the way. */
static void ticks(void)
{
    int64_t end = now(CLOCK_MONOTONIC) + 40 * MS;

    start(wake_often);
    while (now(CLOCK_MONOTONIC) < end) {
    }
    CHECK(wakings >= 6);
}

int main(int argc, char **argv)
{
    static const Case cases[] = {
        {"thread", add_thread},
        {"at-once", at_once},
        {"socket", socket_timeouts},
        {"select", select_hung_up},
        {"ipc", ipc_timeouts},
        {"copies", copies},
        {"newer", newer_calls},
        {"ids", ids},
        {"child-ids", child_ids},
        {"splice", splice_random},
        {"sendfile", sendfile_random},
        {"adjtimex", date_by_adjtimex},
        {"statfs", free_room},
        {"alarm", alarm_left},
        {"timer-left", timer_left},
        {"unlisted", unlisted},
        {"io_uring", io_uring},
        {"ticks", ticks},
        {NULL, NULL},
    };

    return run_cases(cases, argc, argv);
}
