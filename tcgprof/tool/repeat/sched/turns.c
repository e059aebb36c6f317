/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/sched/turns.h"

#include "base/options.h"
#include "count/drain.h"
#include "count/progress.h"
#include "count/reclaim.h"
#include "count/running.h"
#include "count/spin.h"
#include "count/thread.h"
#include "count/timeline.h"
#include "qemu/program.h"
#include "repeat/sched/scheduler.h"
#include "valgrind/engine.h"
#include "valgrind/threads.h"

/* A thread that takes this many steps without progress is spinning in QEMU's own code. */
#define SPINNING_STEPS 20000000

/* An interval can run this many steps past its end. */
#define TIMELINE_SLACK_STEPS 4096

#define MOST_JITTER 61

static ULong timeline_due;
static ULong next_look;
static ULong progress_at_last_look;

TurnPoint turn_point_before(const Origin *origin, Bool is_atomic)
{
    if (!count_takes_turns) {
        return TURN_NONE;
    }
    if (origin->tb && origin->tb->code.start == origin->address) {
        return TURN_TB;
    }
    return is_atomic && options.deterministic == DETERMINISTIC_FULL ? TURN_ATOMIC : TURN_NONE;
}

static Bool spins(void)
{
    if (thread_regs.steps < next_look) {
        return False;
    }

    Bool stood_still = thread_regs.progress == progress_at_last_look;

    next_look = thread_regs.steps + SPINNING_STEPS;
    progress_at_last_look = thread_regs.progress;
    return stood_still && !scheduler_alone();
}

static Bool end_if(Bool ends)
{
    if (ends) {
        scheduler_quantum_over = True;
        core_end_time_slice(thread_running->tid);
    }
    return ends;
}

Bool turn_ends(TurnPoint point)
{
    return end_if(point == TURN_PAUSE    ? !scheduler_alone()
                  : point == TURN_ATOMIC ? thread_regs.progress >= scheduler_atomic_end
                                         : thread_regs.progress >= scheduler_quantum_end);
}

/* A guest instruction takes a host instruction or more, so the interval cannot end sooner. */
static void look_at_timeline(void)
{
    if (!timeline_time_left()) {
        thread_load();
        reclaim_idle(drain_for_timeline());
        timeline_end_interval();
        thread_store();
    }
    timeline_due = thread_regs.steps + MAX(timeline_time_left(), TIMELINE_SLACK_STEPS);
}

/* With -icount one thread runs every vCPU, and QEMU itself goes on to the next. */
static Bool can_hand_over(void)
{
    return !count_takes_turns ||
           (options.deterministic == DETERMINISTIC_FULL && scheduler_has_other_ready());
}

Bool turn_ends_in_loop(Addr tb)
{
    if (thread_regs.steps >= timeline_due) {
        look_at_timeline();
    }
    Bool is_spinning = spin_look(tb);

    thread_regs.look_due = MIN(timeline_due, spin_due);
    if (is_spinning && can_hand_over()) {
        if (!count_takes_turns && spin_hands_over_again()) {
            core_wait_for_laggard();
        }
        return end_if(True);
    }
    return count_takes_turns &&
           end_if(program.mode == QEMU_NONE ? thread_regs.progress >= scheduler_quantum_end
                                            : spins());
}

ULong turn_progress_left(void)
{
    return scheduler_quantum_end - MIN(scheduler_quantum_end, thread_regs.progress);
}

ULong turn_steps_left(void)
{
    ULong due = MIN(timeline_due, spin_due);

    if (count_takes_turns && program.mode != QEMU_NONE) {
        due = MIN(due, next_look);
    }

    ULong left = due - MIN(due, thread_regs.steps);

    return count_takes_turns && program.mode == QEMU_NONE ? MIN(left, turn_progress_left()) : left;
}

UInt turn_slice_jitter(void)
{
    static ULong calls;

    return hash_word(HASH_START, calls++) % MOST_JITTER;
}
