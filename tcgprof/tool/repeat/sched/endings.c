/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/sched/endings.h"

#include "pub_tool_libcproc.h"
#include "pub_tool_threadstate.h"

#include "repeat/calls.h"
#include "repeat/pin/ids.h"
#include "repeat/sched/futex.h"

#define MOST_ROBUST_LOCKS 2048 /* the kernel's limit */
#define MOST_YIELDS 1000000

typedef struct {
    Addr join_word;
    Addr robust_list;
} ThreadExit;

static ThreadExit *endings; /* by ThreadId */
static Addr new_join_word;  /* of the thread or process that is being made */
static XArray *departing;   /* the real ids of threads that may not have left the kernel yet */

void endings_start(void)
{
    endings = VG_(calloc)("tcgprof.endings", VG_N_THREADS, sizeof *endings);
    departing = array_new("tcgprof.endings", sizeof(Int));
}

/* Valgrind gives a new thread the lowest free ThreadId, and frees one only as its thread leaves. */
static void await_departures(void)
{
    for (Word i = 0; i < array_size(departing); i++) {
        Int id = *(const Int *)VG_(indexXA)(departing, i);

        for (UInt yields = 0;
             yields < MOST_YIELDS && core_syscall(__NR_tgkill, VG_(getpid)(), id, 0, 0, 0, 0) == 0;
             yields++) {
            core_syscall(__NR_sched_yield, 0, 0, 0, 0, 0, 0);
        }
    }
    VG_(dropTailXA)(departing, array_size(departing));
}

Bool endings_before_syscall(Syscall *call)
{
    SyscallResult returns = syscall_info(call)->returns;

    if (call->number == __NR_set_tid_address) {
        endings[call->tid].join_word = call->args[0];
        call->args[0] = 0;
    } else if (call->number == __NR_set_robust_list &&
               call->args[1] == sizeof(struct vki_robust_list_head)) {
        endings[call->tid].robust_list = call->args[0];
        return call_answer(call, 0);
    } else if (returns == RETURNS_THREAD || returns == RETURNS_PROCESS) {
        Bool clears = call->number == __NR_clone && (call->args[0] & VKI_CLONE_CHILD_CLEARTID);

        new_join_word = clears ? call->args[HOST_CLONE_CHILD_TID] : 0;
        if (clears) {
            call->args[0] &= ~(UWord)VKI_CLONE_CHILD_CLEARTID;
        }
        await_departures();
    }
    return False;
}

void endings_thread_created(ThreadId child)
{
    endings[child] = (ThreadExit){new_join_word, 0};
}

static void abandon_lock(Addr entry, Long offset, UInt owner)
{
    UInt *word = (UInt *)(entry + offset);

    if (entry && core_writable((Addr)word, sizeof *word) && (*word & FUTEX_OWNER) == owner) {
        __sync_fetch_and_xor(word, owner | (~*word & FUTEX_OWNER_DIED));
        futex_wake_one((Addr)word);
    }
}

/* The lowest bit of a link says whether the lock inherits priority. */
static Addr follow(const struct vki_robust_list *link)
{
    return (Addr)link & ~1UL;
}

static void abandon_locks(Addr list, UInt owner)
{
    const struct vki_robust_list_head *head = (const void *)list;

    if (!core_readable(list, sizeof *head)) {
        return;
    }

    Addr entry = follow(head->list.next);

    for (UInt i = 0; i < MOST_ROBUST_LOCKS && entry != list && core_readable(entry, sizeof entry);
         i++) {
        Addr next = follow(((const struct vki_robust_list *)entry)->next);

        abandon_lock(entry, head->futex_offset, owner);
        entry = next;
    }
    abandon_lock(follow(head->list_op_pending), head->futex_offset, owner);
}

void endings_thread_ended(ThreadId tid)
{
    ThreadExit ending = endings[tid];
    Int real_id = VG_(gettid)();

    /* A thread that could not be made is ended by its parent. */
    if (!ids_of_thread(tid)) {
        return;
    }
    abandon_locks(ending.robust_list, ids_of_thread(tid));
    if (core_writable(ending.join_word, sizeof(UInt))) {
        *(UInt *)ending.join_word = 0;
        futex_wake_one(ending.join_word);
    }
    /* The first thread stays in the kernel until the process ends. */
    if (real_id != VG_(getpid)()) {
        VG_(addToXA)(departing, &real_id);
    }
}

void endings_before_exec(void)
{
    for (ThreadId tid = 1; tid < VG_N_THREADS; tid++) {
        if (ids_of_thread(tid)) {
            abandon_locks(endings[tid].robust_list, ids_of_thread(tid));
        }
    }
}
