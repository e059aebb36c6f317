/*
 * Usage: random-calls SEED THREADS STEPS
 *
 * Each thread makes system calls at random on descriptors of its own, often of the wrong kind, and
 * logs each result. Between them the threads pass a byte round a ring of pipes. What is printed
 * depends only on the arguments: no call waits without a limit for something that will not come.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <poll.h>
#include <stdbool.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "cases.h"

#define SLOTS 8
#define MOST_THREADS 8
#define STEPS_PER_LAP 50
#define CLOSED 1000 /* no descriptor has this number */

/* A wait that times out must be seen to take at least this long. */
#define TIMEOUT (2 * MS)

typedef struct {
    uint64_t state;
    int fds[SLOTS];
    int ring[2];
    int next_in_ring;
    bool starts_laps;
    char bytes[64];
    FILE *log;
    char *text;
    size_t length;
} Worker;

static long steps;
static _Thread_local int signals_taken;

static unsigned pick(Worker *self, unsigned limit)
{
    self->state = self->state * 6364136223846793005U + 1442695040888963407U;
    return (self->state >> 33) % limit;
}

static int any_fd(Worker *self)
{
    return self->fds[pick(self, SLOTS)];
}

static long keep(Worker *self, int fd)
{
    int *slot = &self->fds[pick(self, SLOTS)];

    if (fd < 0) {
        return -1;
    }
    close(*slot);
    *slot = fd;
    return 0;
}

static long make_descriptor(Worker *self)
{
    struct timeval time = {0, TIMEOUT / 1000};
    int ends[2];

    switch (pick(self, 7)) {
    case 0:
        CHECK(pipe2(ends, pick(self, 2) ? O_NONBLOCK : 0) == 0);
        return keep(self, ends[0]) + keep(self, ends[1]);
    case 1:
        CHECK(socketpair(AF_UNIX, pick(self, 2) ? SOCK_STREAM : SOCK_SEQPACKET, 0, ends) == 0);
        CHECK(setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &time, sizeof time) == 0);
        return keep(self, ends[0]) + keep(self, ends[1]);
    case 2:
        return keep(self, eventfd(pick(self, 2), 0));
    case 3:
        return keep(self, memfd_create("file", 0));
    case 4:
        return keep(self, dup(any_fd(self)));
    case 5:
        return keep(self, fcntl(any_fd(self), F_DUPFD_CLOEXEC, 100));
    default: {
        int *slot = &self->fds[pick(self, SLOTS)];
        long result = close(*slot);

        *slot = CLOSED;
        return result;
    }
    }
}

static bool is_ready(int fd, short events)
{
    return poll(&(struct pollfd){fd, events, 0}, 1, 0) == 1;
}

static bool read_would_hang(int fd)
{
    struct timeval time = {0};
    int flags = fcntl(fd, F_GETFL);

    getsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &time, &(socklen_t){sizeof time});
    return !is_ready(fd, POLLIN) && !time.tv_usec && !(flags & O_NONBLOCK) &&
           (flags & O_ACCMODE) != O_WRONLY;
}

static long take_input(Worker *self)
{
    int fd = any_fd(self);
    size_t size = read_would_hang(fd) ? 0 : pick(self, sizeof self->bytes);
    struct iovec part = {self->bytes, size};
    int waiting = 0;

    switch (pick(self, 7)) {
    case 0:
        return read(fd, self->bytes, size);
    case 1:
        return readv(fd, &part, 1);
    case 2:
        return pread(fd, self->bytes, size + 1, 0);
    case 3:
        return recv(fd, self->bytes, size + 1, size ? MSG_PEEK : MSG_DONTWAIT);
    case 4:
        return recvmsg(fd, &(struct msghdr){.msg_iov = &part, .msg_iovlen = 1},
                       size ? 0 : MSG_DONTWAIT);
    case 5:
        return accept(fd, NULL, NULL);
    default:
        return ioctl(fd, FIONREAD, &waiting) < 0 ? -1 : waiting;
    }
}

static long give_output(Worker *self)
{
    int fd = any_fd(self);
    int from = any_fd(self);
    size_t size = 8 + pick(self, 32);

    memset(self->bytes, 0, sizeof self->bytes);
    self->bytes[0] = (char)(1 + pick(self, 100));
    if (!is_ready(fd, POLLOUT)) {
        return send(fd, self->bytes, size, MSG_DONTWAIT);
    }
    switch (pick(self, 6)) {
    case 0:
        return splice(from, NULL, fd, NULL, read_would_hang(from) ? 0 : size,
                      pick(self, 2) ? SPLICE_F_NONBLOCK : 0);
    case 1:
        return tee(from, fd, size, SPLICE_F_NONBLOCK);
    case 2:
        return sendfile(fd, from, &(off_t){0}, size);
    default:
        return write(fd, self->bytes, size);
    }
}

static long wait_by_select(Worker *self)
{
    fd_set sets[3];

    for (int i = 0; i < 3; i++) {
        int fd = any_fd(self);

        FD_ZERO(&sets[i]);
        if (fd != CLOSED && pick(self, 2)) {
            FD_SET(fd, &sets[i]);
        }
    }
    return select(CLOSED, &sets[0], &sets[1], &sets[2], &(struct timeval){0, TIMEOUT / 1000});
}

static long wait_by_epoll(Worker *self)
{
    struct epoll_event event = {.events = pick(self, 2) ? EPOLLIN : EPOLLOUT};
    int poller = epoll_create1(0);

    epoll_ctl(poller, EPOLL_CTL_ADD, any_fd(self), &event);

    long result = epoll_wait(poller, &event, 1, TIMEOUT / MS);

    close(poller);
    return result > 0 ? event.events : result;
}

/* Gives 0 only if the time ran out. */
static long wait_somehow(Worker *self)
{
    struct timespec time = timespec_of(TIMEOUT);
    struct pollfd entry = {any_fd(self), 0, 0};
    sigset_t set = only(SIGUSR2);
    int word = (int)pick(self, 2);

    entry.events = (short)pick(self, 8);
    switch (pick(self, 7)) {
    case 0:
        return poll(&entry, 1, TIMEOUT / MS) < 0 ? -1 : entry.revents;
    case 1:
        return ppoll(&entry, 1, &time, &set) < 0 ? -1 : entry.revents;
    case 2:
        return wait_by_select(self);
    case 3:
        return wait_by_epoll(self);
    case 4:
        return nanosleep(&time, NULL);
    case 5:
        return sigtimedwait(&set, NULL, &time) < 0 && errno == EAGAIN ? 0 : -1;
    default:
        syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, &time);
        return errno == ETIMEDOUT ? 0 : -1;
    }
}

static long wait_a_little(Worker *self)
{
    int64_t began = now(CLOCK_MONOTONIC);
    long result = wait_somehow(self);

    CHECK(result != 0 || now(CLOCK_MONOTONIC) - began >= TIMEOUT);
    return result;
}

static void take_signal(int number)
{
    (void)number;
    signals_taken++;
}

static long use_ids(Worker *self)
{
    struct f_owner_ex owner = {F_OWNER_TID, gettid()};
    int fd = any_fd(self);

    switch (pick(self, 3)) {
    case 0:
        return tgkill(getpid(), gettid(), SIGUSR1) < 0 ? -1 : signals_taken;
    case 1:
        return fcntl(fd, F_SETOWN_EX, &owner) < 0 ? -1 : fcntl(fd, F_GETOWN) == gettid();
    default:
        return sched_getscheduler(gettid());
    }
}

static void pass_byte(Worker *self)
{
    char byte = 0;

    CHECK(!self->starts_laps || write(self->next_in_ring, &byte, 1) == 1);
    CHECK(read(self->ring[0], &byte, 1) == 1);
    byte++;
    CHECK(self->starts_laps || write(self->next_in_ring, &byte, 1) == 1);
    fprintf(self->log, "ring %d\n", byte);
}

static void *run(void *worker)
{
    static const struct {
        const char *name;
        long (*act)(Worker *self);
    } actions[] = {
        {"make", make_descriptor}, {"in", take_input},   {"in", take_input},
        {"out", give_output},      {"out", give_output}, {"wait", wait_a_little},
        {"ids", use_ids},
    };
    Worker *self = worker;

    for (long step = 0; step < steps; step++) {
        unsigned index = pick(self, sizeof actions / sizeof *actions);
        long result = actions[index].act(self);

        fprintf(self->log, "%s %ld, error %d, byte %d\n", actions[index].name, result,
                result < 0 ? errno : 0, self->bytes[0]);
        if (step % STEPS_PER_LAP == 0) {
            pass_byte(self);
        }
    }
    fclose(self->log);
    return NULL;
}

int main(int argc, char **argv)
{
    static Worker workers[MOST_THREADS];
    pthread_t threads[MOST_THREADS];

    CHECK(argc == 4);

    long count = strtol(argv[2], NULL, 10);

    CHECK(count >= 1 && count <= MOST_THREADS);
    steps = strtol(argv[3], NULL, 10);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGUSR1, take_signal);
    for (long i = 0; i < count; i++) {
        CHECK(pipe(workers[i].ring) == 0);
    }
    for (long i = count - 1; i >= 0; i--) {
        Worker *worker = &workers[i];

        worker->state = work(strtoull(argv[1], NULL, 10) * MOST_THREADS + i);
        worker->next_in_ring = workers[(i + 1) % count].ring[1];
        worker->starts_laps = i == 0;
        worker->log = open_memstream(&worker->text, &worker->length);
        for (int slot = 0; slot < SLOTS; slot++) {
            worker->fds[slot] = CLOSED;
        }
        CHECK(i == 0 || pthread_create(&threads[i], NULL, run, worker) == 0);
    }
    run(&workers[0]);
    for (long i = 0; i < count; i++) {
        if (i > 0) {
            join(threads[i]);
        }
        printf("thread %ld\n%s", i, workers[i].text);
    }
    return 0;
}
