#include "repeat/scheduler.h"

#include "pub_tool_threadstate.h"

#include "count/progress.h"
#include "qemu/program.h"
#include "repeat/ids.h"
#include "repeat/noise.h"

#define GUEST_QUANTUM 100000
#define HOST_QUANTUM 500000

/* A thread that passes this many safe points without progress is spinning in QEMU's own code. */
#define MOST_IDLE_SAFE_POINTS 64

/* How often a thread without the turn looks for signals, and at a holder that is in the kernel. */
#define TICK_NS (50 * NS_PER_MS)
#define HURRIED_TICK_NS (2 * NS_PER_MS)
#define IDLE_TICK_NS (5 * NS_PER_MS)
#define PATIENT_TICKS 20

typedef enum {
    ABSENT,
    READY, /* the holder too */
    WAITING,
    OUTSIDE /* in the kernel, without the turn */
} State;

typedef struct {
    ThreadId tid;
    State state;
    Wait *wait; /* until the thread itself has seen the wait end */
    UInt word;
    ULong turns_at_leaving;
    ULong signal_coming; /* the one that it was woken to take, as a set */
} Thread;

ULong scheduler_tb_steps;
ULong scheduler_quantum_end;
Bool scheduler_quantum_over;

static Thread *threads; /* by ThreadId */
static XArray *queue;   /* all but the absent, in the order they last changed state */
static Thread *holder;
static Thread *idler; /* watches the outside while nobody has the turn */
static ULong turns;

static ULong call_in_kernel; /* the number of the holder's call, or 0 */
static Bool hurried;         /* a call has been stuck, so the order is lost already */

static ULong last_progress;
static UInt idle_safe_points;

static ULong progress(void)
{
    return count_progress + scheduler_tb_steps;
}

/* NULL past the end. */
static Thread *queued(Word index)
{
    return index < array_size(queue) ? list_at(queue, index) : NULL;
}

static void set_state(Thread *thread, State state)
{
    for (Word i = 0; thread->state != ABSENT && i < array_size(queue); i++) {
        if (list_at(queue, i) == thread) {
            VG_(removeIndexXA)(queue, i);
            break;
        }
    }
    thread->state = state;
    thread->signal_coming = 0;
    if (state != ABSENT) {
        list_add(&queue, thread);
    }
}

static Thread *first_in_state(State state)
{
    Thread *thread;

    for (Word place = 0; (thread = queued(place)); place++) {
        if (thread->state == state) {
            return thread;
        }
    }
    return NULL;
}

Bool scheduler_alone(void)
{
    return array_size(queue) <= 1;
}

static void start_quantum(void)
{
    ULong quantum = program.mode == QEMU_NONE ? HOST_QUANTUM : GUEST_QUANTUM;

    scheduler_quantum_end = scheduler_alone() ? NEVER : progress() + quantum;
    scheduler_quantum_over = False;
    idle_safe_points = 0;
}

static Thread *first_to_expire(void)
{
    Thread *first = NULL;
    Thread *thread;

    for (Word place = 0; (thread = queued(place)); place++) {
        if (thread->state == WAITING &&
            thread->wait->deadline < (first ? first->wait->deadline : NEVER)) {
            first = thread;
        }
    }
    return first;
}

static void end_finished_waits(void)
{
    Thread *thread;

    while ((thread = first_to_expire()) && thread->wait->deadline <= clock_now()) {
        set_state(thread, READY);
    }
    for (Word i = 0; i < array_size(queue); i++) {
        thread = list_at(queue, i);
        if (thread->state == WAITING && wait_descriptors_ready(thread->wait)) {
            set_state(thread, READY);
            i--;
        }
    }
}

static Bool has_children(void)
{
    const UWord any_child = 0x40000000 | 0x01000000 | 4 | 1; /* __WALL WNOWAIT WEXITED WNOHANG */
    vki_siginfo_t info;

    return core_syscall(__NR_waitid, 0, 0, (UWord)&info, any_child, 0, 0) == 0;
}

/* Whether something may be on its way that the program should have the time to get. */
static Bool needs_real_time(void)
{
    Thread *thread;

    for (Word place = 0; (thread = queued(place)); place++) {
        if (thread->state == OUTSIDE || wait_depends_on_outside(thread->wait)) {
            return True;
        }
    }
    return !clock_is_virtual() || clock_has_timers() || ids_is_descendant() || has_children();
}

/* Gives the turn, which nobody has, to whoever should have it now, if anyone. */
static void pass_turn(void)
{
    end_finished_waits();

    Thread *sleeper = first_in_state(READY) ? NULL : first_to_expire();

    if (sleeper && (!needs_real_time() || sleeper->wait->real_deadline <= clock_real_now())) {
        clock_jump_to(sleeper->wait->deadline);
        end_finished_waits();
    }
    holder = first_in_state(READY);
    call_in_kernel = 0;
    if (holder) {
        turns++;
        start_quantum();
        core_wake(&holder->word);
    }
}

/* The holder is leaving for good, or for the kernel, and cannot watch the outside itself. */
static void abandon_turn(State state)
{
    holder->turns_at_leaving = turns;
    set_state(holder, state);
    pass_turn();
    if (!holder && first_in_state(WAITING)) {
        core_wake(&first_in_state(WAITING)->word);
    }
}

static void watch_outside(Thread *self)
{
    XArray *fds = array_new("tcgprof.scheduler", sizeof(struct vki_pollfd));
    Thread *thread = first_to_expire();
    ULong now = clock_real_now();
    ULong timeout = MIN(MAX(thread ? thread->wait->real_deadline : NEVER, now) - now, IDLE_TICK_NS);

    for (Word place = 0; (thread = queued(place)); place++) {
        for (UInt i = 0; thread->state == WAITING && i < thread->wait->fd_count; i++) {
            VG_(addToXA)(fds, &thread->wait->fds[i]);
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
static Bool is_kept_waiting(const Thread *thread)
{
    return thread->state == READY ||
           (thread->state == WAITING && (thread->wait->real_deadline <= clock_real_now() ||
                                         wait_descriptors_ready(thread->wait)));
}

/* Patience is counted in ticks, not in time, so that a stopped or starved process loses none. */
static void watch_holder(Thread *self, UInt *ticks)
{
    ULong call = call_in_kernel;

    core_sleep(self->tid, &self->word, hurried ? HURRIED_TICK_NS : TICK_NS);
    *ticks = call && call == call_in_kernel && is_kept_waiting(self) ? *ticks + 1 : 0;
    if (*ticks >= (hurried ? 1 : PATIENT_TICKS)) {
        hurried = True;
        abandon_turn(OUTSIDE);
    }
}

/* The pending signals that no other thread has been woken to take. */
static ULong unclaimed_signals(void)
{
    ULong pending = core_pending_signals();
    Thread *thread;

    for (Word place = 0; (thread = queued(place)); place++) {
        pending &= ~thread->signal_coming;
    }
    return pending;
}

static void await_turn(Thread *self)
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
        if (self->state == WAITING && wait_ending_signal(self->wait, unclaimed_signals())) {
            set_state(self, READY);
        }
        if (!holder) {
            pass_turn();
        }
    }
}

void scheduler_yield(ThreadId tid)
{
    Thread *self = &threads[tid];

    end_finished_waits();
    set_state(self, READY);
    holder = NULL;
    await_turn(self);
}

WaitEnd scheduler_wait(ThreadId tid, Wait *wait)
{
    Thread *self = &threads[tid];
    WaitEnd end = wait_check(wait);

    if (end != WAIT_GOES_ON) {
        return end == WAIT_INTERRUPTED ? WAIT_NOT_BEGUN : end;
    }
    self->wait = wait;
    while (end == WAIT_GOES_ON) {
        set_state(self, WAITING);
        holder = NULL;
        await_turn(self);
        end = self->state == ABSENT ? WAIT_INTERRUPTED : wait_check(wait);
    }
    self->wait = NULL;
    return end;
}

UInt scheduler_wake(Addr futex, UInt bits, UInt limit, Addr to)
{
    UInt count = 0;

    for (Word i = 0, left = array_size(queue); left > 0 && count < limit; left--) {
        Thread *thread = list_at(queue, i);
        Wait *wait = thread->wait;

        if (!wait || wait->woken || wait->futex != futex || !(wait->futex_bits & bits)) {
            i++;
            continue;
        }
        count++;
        wait->futex = to;
        wait->woken = !to;
        set_state(thread, to ? thread->state : READY);
    }
    return count;
}

void scheduler_signal(ThreadId target, Int number)
{
    Thread *thread;

    /* The sender takes a signal for the process itself, if it can. */
    if (target == VG_INVALID_THREADID &&
        !(core_blocked_signals(holder->tid) & SIGNAL_BIT(number))) {
        return;
    }
    for (Word place = 0; (thread = queued(place)); place++) {
        if ((target == VG_INVALID_THREADID || target == thread->tid) && thread->state == WAITING &&
            wait_ending_signal(thread->wait, SIGNAL_BIT(number))) {
            set_state(thread, READY);
            thread->signal_coming = SIGNAL_BIT(number);
            return;
        }
    }
}

void scheduler_enter_kernel(ThreadId tid, Bool likely_to_wait)
{
    static ULong calls;

    if (holder != &threads[tid] || scheduler_alone()) {
        return;
    }
    if (likely_to_wait) {
        abandon_turn(OUTSIDE);
    } else {
        call_in_kernel = ++calls;
    }
}

void scheduler_safe_point(ThreadId tid)
{
    Thread *self = &threads[tid];

    if (self->state == ABSENT || core_thread_exiting(tid)) {
        return;
    }
    if (self->state == OUTSIDE) {
        if (turns != self->turns_at_leaving) {
            noise_add(NOISE_OUTSIDE);
        }
        set_state(self, READY);
    }
    if (holder != self) {
        await_turn(self);
        return;
    }
    call_in_kernel = 0;
    idle_safe_points = progress() == last_progress ? idle_safe_points + 1 : 0;
    last_progress = progress();
    if (scheduler_quantum_over ||
        (idle_safe_points > MOST_IDLE_SAFE_POINTS && !scheduler_alone())) {
        scheduler_yield(tid);
    }
}

void scheduler_add(ThreadId tid)
{
    threads[tid] = (Thread){.tid = tid};
    set_state(&threads[tid], READY);
    start_quantum();
}

void scheduler_remove(ThreadId tid)
{
    if (holder == &threads[tid]) {
        abandon_turn(ABSENT);
    } else {
        set_state(&threads[tid], ABSENT);
    }
}

void scheduler_threads_ending(void)
{
    for (Word i = array_size(queue) - 1; i >= 0; i--) {
        Thread *thread = list_at(queue, i);

        if (core_thread_exiting(thread->tid)) {
            holder = holder == thread ? NULL : holder;
            set_state(thread, ABSENT);
            core_wake(&thread->word);
        }
    }
    call_in_kernel = 0;
}

void scheduler_forked_child(ThreadId tid)
{
    while (array_size(queue) > 0) {
        set_state(list_at(queue, 0), ABSENT);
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
    threads = VG_(calloc)("tcgprof.scheduler", VG_N_THREADS, sizeof *threads);
    scheduler_add(1);
    holder = &threads[1];
}
