/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What each system call does, as far as scheduling, pinning and the verdict need to know. */
#ifndef TCGPROF_REPEAT_SYSCALLS_H
#define TCGPROF_REPEAT_SYSCALLS_H

#include "host/syscall.h"

typedef enum {
    WAITS_NOT,
    WAITS_FUTEX,
    WAITS_TIME,    /* for ARG_TIMESPEC; with none, only for other threads to have run */
    WAITS_SIGNAL,  /* for one in ARG_ACCEPTED, or any that is handled */
    WAITS_INPUT,   /* on ARG_SOURCE. From here on, it may be for another process */
    WAITS_POLL,    /* on a list of struct pollfd */
    WAITS_SELECT,  /* on three fd_sets */
    WAITS_EPOLL,   /* on an epoll descriptor */
    WAITS_CHILD,   /* for one to end or stop */
    WAITS_PROCESS, /* for any other process: on a file lock, semaphore or message queue */
} SyscallWait;

/* Apart from what its arguments say. */
typedef enum {
    READS_NOTHING,
    READS_CLOCK,
    READS_RANDOM,
    READS_ID,
    READS_MACHINE,
    READS_UNKNOWN, /* anything: the verdict cannot vouch for it */
} SyscallInput;

typedef enum {
    RETURNS_OTHER,
    RETURNS_ID,
    RETURNS_THREAD,  /* the id of a new one */
    RETURNS_PROCESS, /* the same */
    RETURNS_OPENED,  /* a descriptor for ARG_PATH */
    RETURNS_COPY,    /* a duplicate of the descriptor in the first argument */
    RETURNS_PRIVATE, /* a descriptor that only this process can make ready */
    RETURNS_ENOSYS,  /* the call is not made, and programs fall back on an older one */
} SyscallResult;

/* No call has a role twice, but for ARG_PID and ARG_PATH. */
typedef enum {
    ARG_OTHER,
    ARG_PID,      /* or a process group, or a thread where the call sends no signal */
    ARG_TID,      /* the thread that gets ARG_SIGNAL */
    ARG_HOLDS_ID, /* points to something with an id at id_offset, given or to be filled in */
    ARG_MESSAGE,  /* points to a msghdr, which can hold credentials, or to ARG_COUNT mmsghdrs */
    ARG_COUNT,
    ARG_SIGEVENT, /* points to a struct that can name a thread */
    ARG_SIGINFO,  /* points to room for one that can name a process */
    ARG_SIGNAL,   /* the number of a signal to send */
    ARG_MASK,     /* points to the signals that are blocked during the call */
    ARG_MASK_REF, /* points to such a pointer */
    ARG_ACCEPTED, /* points to the signals that the call takes */
    ARG_PATH,     /* from here to ARG_LAST, it names something that another process may have too */
    ARG_ADDRESS,  /* points to a socket's, whose size comes next */
    ARG_LINK,     /* points to room for a link's text, whose size comes next */
    ARG_BUFFER,   /* points to room for what ARG_SOURCE gives */
    ARG_IOVEC,    /* or to a list of such rooms */
    ARG_SOURCE,   /* a descriptor that the call reads */
    ARG_SINK,     /* one that it writes to */
    ARG_EXAMINED, /* one whose kind it asks for */
    ARG_WATCHED,  /* one that it adds to the epoll descriptor in the first argument */
    ARG_CLOSED,   /* one that it closes */
    ARG_LAST,     /* and every other up to this */
    ARG_PAIR,     /* points to room for two new ones, which are joined */
    ARG_FLAGS,    /* see no_wait */
    ARG_CLOCK,
    ARG_MILLISECONDS, /* a timeout; the next two point to one */
    ARG_TIMEVAL,
    ARG_TIMESPEC,
    ARG_DEADLINE,  /* points to the date at which to stop waiting */
    ARG_TIMER,     /* starts a timer of the kernel's: seconds, or a pointer to an itimerval */
    ARG_SETTING,   /* the same with an itimerspec, whose flags come before it */
    ARG_TIME_LEFT, /* points to room for how such a timer stands, in real time */
    ARG_TIMEX,
    ARG_STATFS,
    ARG_STAT,
    ARG_STATX,
} SyscallArg;

typedef struct {
    SyscallWait waits;
    SyscallInput reads;
    SyscallResult returns;
    SyscallArg args[6];
    UInt no_wait; /* with any of these in ARG_FLAGS, the call does not wait */
    UInt id_offset;
} SyscallInfo;

void syscalls_start(void);

/* Never NULL. */
const SyscallInfo *syscall_info(const Syscall *call);

/* Whether another process can change what the call does, or can tell that it was made. */
Bool syscall_is_shared(const Syscall *call);

#endif
