/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/sched/scheduler.h"

#include "pub_tool_threadstate.h"

#include "count/progress.h"
#include "qemu/program.h"
#include "repeat/audit/noise.h"
#include "repeat/sched/forward.h"
#include "repeat/sched/queue.h"
#include "valgrind/signals.h"

#define GUEST_QUANTUM 100000
#define HOST_QUANTUM 500000

/* A thread that makes this many system calls without progress is spinning in QEMU's own code. */
#define MOST_IDLE_CALLS 64

#define MANY_YIELDS 64

/*
 * A step of the clock uses up a quantum too, as an instruction does for each of this many ns. So a
 * thread that spins on the clock keeps another from its deadline for about a millisecond at most.
 */
#define STEP_NS_PER_INSTRUCTION 10

/* How often a thread without the turn looks for signals, and at a holder that is in the kernel. */
#define TICK_NS (50 * NS_PER_MS)
#define HURRIED_TICK_NS (2 * NS_PER_MS)
#define IDLE_TICK_NS (5 * NS_PER_MS)
#define PATIENT_TICKS 20

ULong scheduler_quantum_end;
Bool scheduler_quantum_over;
ULong scheduler_atomic_end;

static Task *threads; /* by ThreadId */
static Task *holder;
static Task *idler; /* watches for external events while nobody has the turn */
static ULong turns;

static ULong call_in_kernel; /* the number of the holder's call, or 0 */
static Bool hurried;         /* a call has been stuck, so the order is lost already */

static ULong progress_at_call;
static UInt idle_calls;

Bool scheduler_alone(void)
{
    return queue_length() <= 1;
}

Bool scheduler_has_other_ready(void)
{
    const Task *thread;

    for (Word place = 0; (thread = queue_at(place)); place++) {
        if (thread != holder && thread->state == READY) {
            return True;
        }
    }
    return False;
}

static void start_quantum(void)
{
    ULong quantum = program.mode == QEMU_NONE ? HOST_QUANTUM : GUEST_QUANTUM;

    /* A fixed length could fall in step with a loop, and always stop it with a spin lock held. */
    quantum = quantum / 2 + hash_word(HASH_START, thread_regs.progress) % quantum;
    scheduler_quantum_end = scheduler_alone() ? NEVER : thread_regs.progress + quantum;
    scheduler_atomic_end =
        holder && holder->yields_since_wait >= MANY_YIELDS ? scheduler_quantum_end : NEVER;
    scheduler_quantum_over = False;
    idle_calls = 0;
}

void scheduler_clock_stepped(ULong ns)
{
    ULong share = ns / STEP_NS_PER_INSTRUCTION *
                  (program.mode == QEMU_NONE ? HOST_QUANTUM / GUEST_QUANTUM : 1);

    if (scheduler_quantum_end != NEVER) {
        scheduler_quantum_end -= MIN(share, scheduler_quantum_end);
        scheduler_atomic_end = scheduler_atomic_end == NEVER ? NEVER : scheduler_quantum_end;
    }
}

/* Gives the turn, which nobody has, to whoever should have it now, if anyone. */
static void pass_turn(void)
{
    queue_end_finished_waits();

    Task *sleeper = queue_first(READY) ? NULL : queue_first_to_expire();

    if (sleeper && (!queue_needs_real_time() || sleeper->wait->real_deadline <= clock_real_now())) {
        clock_jump_to(sleeper->wait->deadline);
        queue_end_finished_waits();
    }
    holder = queue_next_holder();
    call_in_kernel = 0;
    if (holder) {
        turns++;
        start_quantum();
        core_wake(&holder->word);
    }
}

/*
 * The holder is leaving for good, or for the kernel, and cannot watch for external events itself.
 */
static void abandon_turn(TurnState state)
{
    holder->turns_at_leaving = turns;
    queue_set_state(holder, state);
    pass_turn();
    if (!holder && queue_first(WAITING)) {
        core_wake(&queue_first(WAITING)->word);
    }
}

static void watch_outside(Task *self)
{
    XArray *fds = array_new("tcgprof.scheduler", sizeof(struct vki_pollfd));
    Task *thread = queue_first_to_expire();
    ULong now = clock_real_now();
    ULong timeout = MIN(MAX(thread ? thread->wait->real_deadline : NEVER, now) - now, IDLE_TICK_NS);

    for (Word place = 0; (thread = queue_at(place)); place++) {
        for (UInt i = 0; thread->state == WAITING && i < thread->wait->fd_count; i++) {
            /* One that has only what nobody waits for would end the sleep at once. */
            if (!(thread->wait->fds[i].revents & ~thread->wait->fds[i].events)) {
                VG_(addToXA)(fds, &thread->wait->fds[i]);
            }
        }
    }
    idler = self;
    if (array_size(fds) > 0) {
        core_sleep_on(self->tid, VG_(indexXA)(fds, 0), array_size(fds), timeout);
    } else {
        core_sleep(self->tid, &self->word, timeout);
    }
    idler = NULL;
    array_free(fds);
}

/* Whether the thread could go on if the holder were out of its way. */
static Bool is_kept_waiting(const Task *thread)
{
    return thread->state == READY ||
           (thread->state == WAITING && (thread->wait->real_deadline <= clock_real_now() ||
                                         wait_descriptors_ready(thread->wait)));
}

/* Patience is counted in ticks, not in time, so that a stopped or starved process loses none. */
static void watch_holder(Task *self, UInt *ticks)
{
    ULong call = call_in_kernel;

    core_sleep(self->tid, &self->word, hurried ? HURRIED_TICK_NS : TICK_NS);
    *ticks = call && call == call_in_kernel && is_kept_waiting(self) ? *ticks + 1 : 0;
    if (*ticks >= (hurried ? 1 : PATIENT_TICKS)) {
        hurried = True;
        abandon_turn(OUTSIDE);
    }
}

/* Only the thread itself can see its pending signals, and so whether a signalfd is ready for it. */
static void look_for_signals(Task *self)
{
    ULong pending = queue_unclaimed_signals();

    if (pending) {
        core_stop_if_asked(self->wait->blocked);
    }
    if (wait_ending_signal(self->wait, pending) ||
        (pending & self->wait->blocked && wait_descriptors_ready(self->wait))) {
        queue_set_state(self, READY);
    }
}

static void await_turn(Task *self)
{
    UInt ticks = 0;

    if (!holder) {
        pass_turn();
    }
    while (holder != self && self->state != ABSENT) {
        if (holder || idler) {
            watch_holder(self, &ticks);
        } else {
            watch_outside(self);
        }
        if (self->state == WAITING) {
            look_for_signals(self);
        }
        if (!holder) {
            pass_turn();
        }
    }
}

void scheduler_yield(ThreadId tid)
{
    Task *self = &threads[tid];

    queue_end_finished_waits();
    queue_set_state(self, READY);
    self->yielded = True;
    self->yields_since_wait += self->yields_since_wait < MANY_YIELDS;
    holder = NULL;
    await_turn(self);
}

static WaitEnd check(ThreadId tid, Wait *wait)
{
    WaitEnd end = wait_check(wait);

    while (wait->signal && forward_pending_signal(tid, wait->signal)) {
        wait->signal = 0;
        end = wait_check(wait);
    }
    return end;
}

WaitEnd scheduler_wait(ThreadId tid, Wait *wait)
{
    Task *self = &threads[tid];
    WaitEnd end = check(tid, wait);

    if (end != WAIT_GOES_ON) {
        return end == WAIT_INTERRUPTED ? WAIT_NOT_BEGUN : end;
    }
    tl_assert(holder == self || self->state == ABSENT);
    self->wait = wait;
    self->yields_since_wait = 0;
    while (end == WAIT_GOES_ON) {
        queue_set_state(self, WAITING);
        holder = NULL;
        await_turn(self);
        end = self->state == ABSENT ? WAIT_INTERRUPTED : check(tid, wait);
    }
    self->wait = NULL;
    return end;
}

void scheduler_signal(ThreadId target, Int number)
{
    Task *thread;

    /* The sender takes a signal for the process itself, if it can, and may then forward it. */
    if (target == VG_INVALID_THREADID &&
        !(core_blocked_signals(holder->tid) & SIGNAL_BIT(number))) {
        return;
    }
    for (Word place = 0; (thread = queue_at(place)); place++) {
        if (target == thread->tid && thread->state == WAITING && thread->wait->fd_count &&
            thread->wait->blocked & SIGNAL_BIT(number)) {
            queue_set_state(thread, READY); /* to look at a signalfd */
            return;
        }
        if ((target == VG_INVALID_THREADID || target == thread->tid) && thread->state == WAITING &&
            wait_ending_signal(thread->wait, SIGNAL_BIT(number))) {
            queue_set_state(thread, READY);
            thread->signal_coming = SIGNAL_BIT(number);
            return;
        }
    }
}

void scheduler_enter_kernel(ThreadId tid, Bool likely_to_wait, Bool may_stick)
{
    static ULong calls;

    if (holder != &threads[tid] || scheduler_alone()) {
        return;
    }
    idle_calls = thread_regs.progress == progress_at_call ? idle_calls + 1 : 0;
    progress_at_call = thread_regs.progress;
    if (likely_to_wait) {
        abandon_turn(OUTSIDE);
    } else if (may_stick) {
        call_in_kernel = ++calls;
    }
}

void scheduler_safe_point(ThreadId tid)
{
    Task *self = &threads[tid];

    if (self->state == ABSENT || core_thread_exiting(tid)) {
        return;
    }
    if (self->state == OUTSIDE) {
        if (turns != self->turns_at_leaving) {
            noise_add(NOISE_OUTSIDE);
        }
        queue_set_state(self, READY);
    }
    if (holder != self) {
        await_turn(self);
        return;
    }
    call_in_kernel = 0;
    if (scheduler_quantum_over || idle_calls > MOST_IDLE_CALLS) {
        scheduler_yield(tid);
    }
}

void scheduler_add(ThreadId tid)
{
    tl_assert(threads[tid].state == ABSENT);
    threads[tid] = (Task){.tid = tid};
    queue_set_state(&threads[tid], READY);
    start_quantum();
}

void scheduler_remove(ThreadId tid)
{
    if (holder == &threads[tid]) {
        abandon_turn(ABSENT);
    } else {
        queue_set_state(&threads[tid], ABSENT);
    }
}

void scheduler_threads_ending(void)
{
    for (Word i = queue_length() - 1; i >= 0; i--) {
        Task *thread = queue_at(i);

        if (core_thread_exiting(thread->tid)) {
            holder = holder == thread ? NULL : holder;
            queue_set_state(thread, ABSENT);
            core_wake(&thread->word);
        }
    }
    call_in_kernel = 0;
}

void scheduler_forked_child(ThreadId tid)
{
    while (queue_length() > 0) {
        wait_drop_copy(queue_at(0)->wait);
        queue_set_state(queue_at(0), ABSENT);
    }
    scheduler_add(tid);
    holder = &threads[tid];
    idler = NULL;
    call_in_kernel = 0;
}

Bool scheduler_in_use(void)
{
    return threads != NULL;
}

void scheduler_start(void)
{
    count_takes_turns = True;
    threads = VG_(calloc)("tcgprof.scheduler", VG_N_THREADS, sizeof *threads);
    scheduler_add(1);
    holder = &threads[1];
}
