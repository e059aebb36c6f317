/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/sched/futex.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_rangemap.h"
#include "pub_tool_threadstate.h"

#include "repeat/calls.h"
#include "repeat/pin/ids.h"
#include "repeat/sched/queue.h"
#include "repeat/sched/scheduler.h"

#define ANY_BITS (~0U)
#define EVERYONE (~0U)

#define FUTEX_LOCK_PI2 13

typedef enum {
    PRIVATE,
    SHARED,
    SHARED_WRITABLE
} Sharing;

static RangeMap *sharing;

void futex_start(void)
{
    sharing = VG_(newRangeMap)(VG_(malloc), "tcgprof.futex", VG_(free), PRIVATE);
}

static Sharing sharing_at(Addr address)
{
    UWord low, high, value;

    VG_(lookupRangeMap)(&low, &high, &value, sharing, address);
    return value;
}

static void set_sharing(Addr start, SizeT size, Sharing value)
{
    if (size > 0) {
        VG_(bindRangeMap)(sharing, start, start + VG_PGROUNDUP(size) - 1, value);
    }
}

static Bool in_shared_memory(Addr address)
{
    const NSegment *segment = VG_(am_find_nsegment)(address);

    return sharing_at(address) != PRIVATE || (segment && segment->kind == SkShmC);
}

Bool futex_shares_memory(void)
{
    for (UInt i = 0; i < VG_(sizeRangeMap)(sharing); i++) {
        UWord low, high, value;

        VG_(indexRangeMap)(&low, &high, &value, sharing, i);
        if (value == SHARED_WRITABLE) {
            return True;
        }
    }
    return False;
}

static Bool is_open_for_writing(Int fd)
{
    return (core_syscall(__NR_fcntl, fd, VKI_F_GETFL, 0, 0, 0, 0) & VKI_O_ACCMODE) != VKI_O_RDONLY;
}

void futex_after_syscall(const Syscall *call)
{
    if (call->result < 0) {
        return;
    }
    if (call->number == __NR_mmap) {
        Sharing shared =
            call->args[3] & VKI_MAP_ANONYMOUS || is_open_for_writing((Int)call->args[4])
                ? SHARED_WRITABLE
                : SHARED;

        set_sharing(call->result, call->args[1], call->args[3] & VKI_MAP_SHARED ? shared : PRIVATE);
    } else if (call->number == __NR_mremap) {
        set_sharing(call->result, call->args[2], sharing_at(call->args[0]));
    } else if (call->number == __NR_munmap) {
        set_sharing(call->args[0], call->args[1], PRIVATE);
    }
}

void futex_wake_one(Addr futex)
{
    if (queue_wake(futex, ANY_BITS, 1, 0) == 0 && in_shared_memory(futex)) {
        core_syscall(__NR_futex, futex, VKI_FUTEX_WAKE, 1, 0, 0, 0);
    }
}

static Long wait_on(ThreadId tid, Addr futex, UInt bits, ULong deadline)
{
    Wait wait = wait_until(tid, deadline);

    wait.futex = futex;
    wait.futex_bits = bits;

    WaitEnd end = scheduler_wait(tid, &wait);

    if (end == WAIT_TIMED_OUT) {
        clock_step();
        return -ERROR_TIMED_OUT;
    }
    return end == WAIT_WOKEN ? 0 : wait_interruption(&wait, end, deadline == NEVER);
}

/*
 * A lock that inherits priority. The kernel cannot take it even in shared memory, as the word
 * holds a virtual id, so there it is tried again at intervals.
 */
static Long lock(ThreadId tid, UInt *word, ULong deadline, Bool may_wait)
{
    for (;;) {
        UInt seen = *word;
        UInt owner = seen & FUTEX_OWNER;
        UInt wanted = owner ? seen | FUTEX_HAS_WAITERS : seen | ids_of_thread(tid);

        if (owner == ids_of_thread(tid)) {
            return -ERROR_DEADLOCK;
        }
        if (owner && !may_wait) {
            return -VKI_EAGAIN;
        }
        /* Others may still be waiting, so the unlocking has to come here too. */
        if (!__sync_bool_compare_and_swap(word, seen, wanted | FUTEX_HAS_WAITERS)) {
            continue;
        }
        if (!owner) {
            return 0;
        }

        ULong retry = in_shared_memory((Addr)word) ? clock_now() + NS_PER_MS : NEVER;
        Long result = wait_on(tid, (Addr)word, ANY_BITS, MIN(deadline, retry));

        if (result == -ERROR_TIMED_OUT && deadline <= retry) {
            return result;
        }
        if (result == -VKI_EINTR || result == SYSCALL_RESTART) {
            return SYSCALL_RESTART;
        }
    }
}

static Long unlock(ThreadId tid, UInt *word)
{
    if ((*word & FUTEX_OWNER) != ids_of_thread(tid)) {
        return -VKI_EPERM;
    }
    __atomic_store_n(word, 0, __ATOMIC_SEQ_CST);
    queue_wake((Addr)word, ANY_BITS, EVERYONE, 0);
    return 0;
}

/* Changes the word as FUTEX_WAKE_OP's code says, and returns whether its test then holds. */
static Bool operate(Int *word, UInt code)
{
    Int operand = (Int)(code << 8) >> 20;
    Int limit = (Int)(code << 20) >> 20;
    Int old = *word;

    operand = code >> 31 ? (Int)(1U << (operand & 31)) : operand;

    const Int results[8] = {
        operand, (Int)((UInt)old + operand), old | operand, old & ~operand, old ^ operand, old, old,
        old};
    const Bool tests[16] = {old == limit, old != limit,  (old < limit),
                            old <= limit, (old > limit), old >= limit};

    *word = results[code >> 28 & 7];
    return tests[code >> 24 & 15];
}

/* The kernel wakes one waiter when it is asked for none. */
static UInt wake(Addr futex, UInt bits, UWord count)
{
    return queue_wake(futex, bits, MAX((Int)count, 1), 0);
}

static Long requeue(const Syscall *call, Addr to)
{
    if ((Int)call->args[2] < 0 || (Int)call->args[3] < 0) {
        return -VKI_EINVAL;
    }

    UInt woken = queue_wake(call->args[0], ANY_BITS, call->args[2], 0);

    return woken + queue_wake(call->args[0], ANY_BITS, call->args[3], to);
}

static Long emulate(const Syscall *call, UInt operation, ULong deadline)
{
    Addr futex = call->args[0];
    Addr other = call->args[4];
    UInt value = call->args[2];
    UInt last = call->args[5];
    UInt *word = (UInt *)futex;
    Long result;

    switch (operation) {
    case VKI_FUTEX_WAIT:
        return *word == value ? wait_on(call->tid, futex, ANY_BITS, deadline) : -VKI_EAGAIN;
    case VKI_FUTEX_WAIT_BITSET:
        if (!last) {
            return -VKI_EINVAL;
        }
        return *word == value ? wait_on(call->tid, futex, last, deadline) : -VKI_EAGAIN;
    case VKI_FUTEX_WAKE:
        return wake(futex, ANY_BITS, value);
    case VKI_FUTEX_WAKE_BITSET:
        return last ? (Long)wake(futex, last, value) : -VKI_EINVAL;
    case VKI_FUTEX_REQUEUE:
        return requeue(call, other);
    case VKI_FUTEX_CMP_REQUEUE:
        return *word == last ? requeue(call, other) : -VKI_EAGAIN;
    case VKI_FUTEX_WAKE_OP: {
        Bool both = operate((Int *)other, last);

        result = wake(futex, ANY_BITS, value);
        return result + (both ? wake(other, ANY_BITS, call->args[3]) : 0);
    }
    case VKI_FUTEX_UNLOCK_PI:
        return unlock(call->tid, word);
    case VKI_FUTEX_WAIT_REQUEUE_PI:
        result = *word == value ? wait_on(call->tid, futex, ANY_BITS, deadline) : -VKI_EAGAIN;
        return result == 0 ? lock(call->tid, (UInt *)other, deadline, True) : result;
    case VKI_FUTEX_CMP_REQUEUE_PI:
        /* Those that would be moved are woken too, and go on to the lock by themselves. */
        return *word == last ? requeue(call, 0) : -VKI_EAGAIN;
    default:
        return lock(call->tid, word, deadline, operation != VKI_FUTEX_TRYLOCK_PI);
    }
}

enum {
    KNOWN = 1,
    TIMED = 2,
    HAS_OWNER = 4, /* the kernel cannot do it with virtual ids */
    WRITES = 8,    /* to the first word */
    WRITES_OTHER = 16,
};

static const UChar operations[] = {
    [VKI_FUTEX_WAIT] = TIMED,
    [VKI_FUTEX_WAIT_BITSET] = TIMED,
    [VKI_FUTEX_WAKE] = KNOWN,
    [VKI_FUTEX_WAKE_BITSET] = KNOWN,
    [VKI_FUTEX_REQUEUE] = KNOWN,
    [VKI_FUTEX_CMP_REQUEUE] = KNOWN,
    [VKI_FUTEX_WAKE_OP] = WRITES_OTHER,
    [VKI_FUTEX_LOCK_PI] = HAS_OWNER | WRITES | TIMED,
    [FUTEX_LOCK_PI2] = HAS_OWNER | WRITES | TIMED,
    [VKI_FUTEX_TRYLOCK_PI] = HAS_OWNER | WRITES,
    [VKI_FUTEX_UNLOCK_PI] = HAS_OWNER | WRITES,
    [VKI_FUTEX_WAIT_REQUEUE_PI] = HAS_OWNER | WRITES_OTHER | TIMED,
    [VKI_FUTEX_CMP_REQUEUE_PI] = HAS_OWNER,
};

static Bool is_word(Addr address, Bool writable)
{
    return VG_IS_4_ALIGNED(address) &&
           (writable ? core_writable(address, sizeof(UInt)) : core_readable(address, sizeof(UInt)));
}

Bool futex_call(Syscall *call, KernelWait *kernel)
{
    UInt flags = call->args[1];
    UInt number = flags & ~(VKI_FUTEX_PRIVATE_FLAG | VKI_FUTEX_CLOCK_REALTIME);
    UInt operation = number < COUNT_OF(operations) ? operations[number] : 0;
    Bool is_date = (flags & VKI_FUTEX_CLOCK_REALTIME) || number == VKI_FUTEX_LOCK_PI;
    Int clock = is_date ? VKI_CLOCK_REALTIME : VKI_CLOCK_MONOTONIC;
    const struct vki_timespec *time = call_input(call, 3, sizeof *time);
    Bool timed = (operation & TIMED) && call->args[3];
    ULong deadline = NEVER;

    /* The kernel is left to refuse a malformed call. */
    if (!operation || !is_word(call->args[0], (operation & WRITES) != 0) ||
        ((operation & WRITES_OTHER) && !is_word(call->args[4], True)) ||
        (timed && !(number == VKI_FUTEX_WAIT ? clock_deadline_after(time, &deadline)
                                             : clock_deadline_at(clock, time, &deadline)))) {
        return False;
    }
    if ((operation & HAS_OWNER) || (flags & VKI_FUTEX_PRIVATE_FLAG) ||
        !in_shared_memory(call->args[0])) {
        return call_answer(call, emulate(call, number, deadline));
    }
    if (timed && number == VKI_FUTEX_WAIT_BITSET) {
        struct vki_timespec real = clock_real_time_at(clock, deadline);

        call_replace(call, 3, &real, sizeof real);
    }
    kernel->deadline = deadline;
    kernel->is_likely = (operation & TIMED) != 0;
    return False;
}
