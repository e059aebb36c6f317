/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/sched/turns.h"

#include "base/options.h"
#include "count/progress.h"
#include "count/thread.h"
#include "qemu/program.h"
#include "repeat/sched/scheduler.h"
#include "valgrind/engine.h"

/* A thread that takes this many steps without progress is spinning in QEMU's own code. */
#define SPINNING_STEPS 20000000

static ULong next_look;
static ULong progress_at_last_look;

TurnPoint turn_point_before(const Origin *origin, const Insn *insn)
{
    if (!scheduler_in_use()) {
        return TURN_NONE;
    }
    if (origin->tb && origin->tb->code.start == origin->address) {
        return TURN_TB;
    }
    return insn_is_atomic(insn) && options.deterministic == DETERMINISTIC_FULL ? TURN_ATOMIC
                                                                               : TURN_NONE;
}

static Bool spins(void)
{
    if (thread_regs.steps < next_look) {
        return False;
    }

    Bool stood_still = count_progress == progress_at_last_look;

    next_look = thread_regs.steps + SPINNING_STEPS;
    progress_at_last_look = count_progress;
    return stood_still && !scheduler_alone();
}

Bool turn_ends(TurnPoint point)
{
    Bool ends = point == TURN_PAUSE    ? !scheduler_alone()
                : point == TURN_ATOMIC ? count_progress >= scheduler_atomic_end
                : point == TURN_LOOP && program.mode != QEMU_NONE
                    ? spins()
                    : count_progress >= scheduler_quantum_end;

    if (ends) {
        scheduler_quantum_over = True;
        core_end_time_slice(thread_running->tid);
    }
    return ends;
}

ULong turn_progress_left(void)
{
    return scheduler_quantum_end - MIN(scheduler_quantum_end, count_progress);
}

ULong turn_steps_left(void)
{
    return program.mode == QEMU_NONE ? turn_progress_left()
                                     : next_look - MIN(next_look, thread_regs.steps);
}
