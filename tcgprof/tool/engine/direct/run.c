/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs a thread in the code cache, and does in C whatever makes the code stop. */
#include "engine/direct/direct.h"

#include "base/options.h"
#include "count/guest-stack.h"
#include "count/guest.h"
#include "count/hook.h"
#include "count/progress.h"
#include "count/transfer.h"
#include "engine/direct/counters.h"
#include "engine/direct/doors.h"
#include "engine/direct/exits.h"
#include "engine/direct/faults.h"
#include "engine/direct/translate.h"
#include "repeat/sched/turns.h"
#include "valgrind/engine.h"
#include "valgrind/signals.h"

/* Valgrind delivers signals and changes threads between slices, which last about a millisecond. */
#define SLICE_STEPS 4000000ULL
#define MOST_PROGRESS (1ULL << 40)

static ULong slice_end;
static ULong steps_limit;
static ULong progress_limit;
static Addr leaves_at;

static const void *leave(Addr address)
{
    leaves_at = address;
    return NULL;
}

/* The trace for an address, which is made with this door if it is new. NULL if VEX must run it. */
static Trace *trace_for(Addr address, const Function *from, Door door)
{
    Trace *trace = traces_find(address);

    if (trace || !origin_is_code(address)) {
        return trace;
    }

    Origin origin = origin_of(address);

    if (!translate_accepts(&origin)) {
        return NULL;
    }
    return translate(&origin, door == DOOR_CALL ? door : door_between(from, origin.span.function));
}

/* Whether the cache had to be flushed, which ends every record. */
static Bool make_room(void)
{
    if (!traces_full() && counters_wanted == threads_enabled()) {
        return False;
    }
    traces_flush();
    counters_wanted = threads_enabled();
    return True;
}

/* Goes on at an address in the current context, or in its sibling. */
static const void *go(Addr address, Door door)
{
    if (thread_regs.steps >= slice_end) {
        slice_end = thread_regs.steps + SLICE_STEPS - turn_slice_jitter();
        core_end_time_slice(thread_running->tid);
        return leave(address);
    }
    make_room();

    Trace *trace = trace_for(address, NULL, door);

    if (!trace) {
        return leave(address);
    }
    if (trace->block->code->function->kind == FUNCTION_TCG) {
        guest_function_runs(trace->block->code, trace->tb, address);
    }
    return trace->doors[DOOR_PLAIN] + trace->past_guest;
}

static const void *resolve(Link link)
{
    if (make_room()) {
        return go(link.target, link.door);
    }

    /* A jump that is the last code so far is needless, if its target can follow at once. */
    UChar *end = emit_next;
    UChar *jump = link.displacement + sizeof(Int) - EMIT_JUMP_BYTES;
    Bool falls =
        link.door != DOOR_CALL && jump + EMIT_JUMP_BYTES == end && !traces_find(link.target);

    emit_next = falls ? jump : end;

    Trace *trace = trace_for(link.target, link.from, link.door);

    if (!trace) {
        emit_next = end;
        return leave(link.target);
    }
    if (!falls) {
        emit_aim(link.displacement,
                 door_of(trace, link.door == DOOR_CALL
                                    ? DOOR_CALL
                                    : door_between(link.from, trace->block->code->function)));
    }
    return go(link.target, DOOR_PLAIN);
}

/* Lets the code of an indirect exit find this target by itself next time. */
static void remember(const Exit *exit, Addr target)
{
    Trace *trace = traces_find(target);
    const FunctionCode *code = trace ? trace->block->code : NULL;
    ULong *site = thread_regs.slots + exit->slot;

    if (!trace || exit->way == WAY_PUSHED_CALL) {
        return;
    }
    if (exit->way == WAY_STAY) {
        *traces_tb_entry(target) =
            (JumpEntry){target, door_of(trace, door_between(NULL, code->function))};
    } else if (exit->way == WAY_JUMP && code->function == exit->place->key.function) {
        /* Only C counts where it went. */
        if (options.collect_jumps) {
            return;
        }
        traces_switches[target % JUMP_ENTRIES] =
            (JumpEntry){-(target + JUMP_SALT(code)), trace->doors[DOOR_PLAIN]};
    } else if (site[SITE_TARGET] == -target) {
        site[SITE_CODE] = (Addr)door_of(
            trace, exit->way == WAY_CALL ? DOOR_CALL : door_between(NULL, code->function));
        site[SITE_CALLEE_SLOTS] = (Addr)context_cached(site[SITE_ARC])->slots;
    }
}

static const void *finish_exit(const TraceExit *edge)
{
    const Exit *exit = &edge->exit;
    Addr target = exit->target ? exit->target : cpu.scratch;

    if (!exit->target && !traces_full()) {
        remember(exit, target);
    }
    if (exit->way == WAY_CALL) {
        thread_regs.top->resume = edge->code;
    }
    if (exit->way == WAY_PUSHED_CALL) {
        transfer_call(exit, target);
    } else if (exit->way != WAY_STAY) {
        transfer_through(exit, target);
    }
    if (exit->loops && turn_ends_in_loop(exit->is_goto_ptr ? target : 0)) {
        return leave(target);
    }
    return go(target, exit->way == WAY_CALL ? DOOR_CALL : DOOR_PLAIN);
}

static const void *finish_goto_tb(TraceExit *edge)
{
    Addr target = exits_update_goto_tb(edge);

    return target <= edge->insn && turn_ends_in_loop(target) ? leave(target)
                                                             : go(target, DOOR_PLAIN);
}

static const void *finish_return(void)
{
    Addr target = *(const Addr *)(cpu.general[RSP] - HOST_RETURN_ADDRESS_BYTES);

    transfer_return(target);
    return go(target, DOOR_PLAIN);
}

/* A hook can discard the trace that it belongs to. */
static const void *run_hook(Addr address)
{
    hook_run(address);
    make_room();

    const Trace *trace = trace_for(address, NULL, DOOR_PLAIN);

    return trace->doors[DOOR_PLAIN] + trace->past_hook;
}

static const void *handle(StopKind kind, void *record)
{
    const Trace *trace = record;

    switch (kind) {
    case STOP_RETURN:
        return finish_return();
    case STOP_FAULT:
        return go(faults_deliver(thread_running->tid), DOOR_PLAIN);
    case STOP_LINK:
        return resolve(*(const Link *)record);
    case STOP_SIDE_EXIT:
        return exits_emit_side(record);
    case STOP_EXIT:
        return finish_exit(record);
    case STOP_GOTO_TB:
        return finish_goto_tb(record);
    case STOP_CHANGED:
        traces_discard(trace->address, 1);
        return go(trace->address, DOOR_PLAIN);
    case STOP_TURN:
        return turn_ends(trace->turn_point) ? leave(trace->address)
                                            : trace->doors[DOOR_PLAIN] + trace->past_turn;
    case STOP_HOOK:
        return run_hook(trace->address);
    default:
        return go(trace->address, DOOR_PLAIN);
    }
}

static void set_limits(void)
{
    ULong steps_left = MIN(slice_end - MIN(slice_end, thread_regs.steps), turn_steps_left());
    ULong progress_left =
        count_takes_turns ? MIN(MOST_PROGRESS, turn_progress_left()) : MOST_PROGRESS;

    steps_limit = thread_regs.steps + steps_left;
    progress_limit = thread_regs.progress + progress_left;
    cpu.steps = -(Long)steps_left;
    cpu.progress = -(Long)progress_left;
}

static const void *on_stop(void)
{
    thread_regs.steps = steps_limit + cpu.steps;
    thread_regs.progress = progress_limit + cpu.progress;

    const void *code = handle(traces_stop_kind(), traces_stop_record());

    set_limits();
    return code;
}

/* Only a trace at the start of a TB has code to pass for the guest's stack. */
static const void *on_brief_stop(void)
{
    const Trace *trace = traces_stop_record();

    return trace->block && trace->past_guest && guest_stack_arrive_again(&trace->tb->arrival)
               ? trace->doors[DOOR_PLAIN] + trace->past_guest
               : NULL;
}

Addr direct_run(void)
{
    ThreadId tid = thread_running->tid;
    Addr start = VG_(get_IP)(tid);
    ULong steps = thread_regs.steps;

    thread_regs.block = NULL;
    cpu_load(tid);

    const void *code = go(start, DOOR_PLAIN);

    if (code) {
        set_limits();
        cpu_run(code, on_stop);
    }
    cpu_store(tid, leaves_at);

    /* The instruction here may since have become one that the engine declines. */
    if (leaves_at == start && thread_regs.steps == steps && !traces_find(start)) {
        core_discard_code(start, 1);
    }
    return leaves_at;
}

Bool direct_accepts(const Origin *origin)
{
    return translate_accepts(origin);
}

void direct_thread_starts(ThreadId tid)
{
    cpu_thread_starts(tid);
}

const HChar *direct_start(void)
{
    if (cpu_lack()) {
        return cpu_lack();
    }
    if (!traces_start()) {
        return "the kernel does not let the tool make executable memory";
    }
    counters_start();
    slice_end = SLICE_STEPS;
    frame_default_resume = cpu_stop_returning;
    cpu_on_brief_stop = on_brief_stop;
    core_discarding = traces_discard;
    signal_hooks.faulted = faults_catch;
    signal_hooks.handler_prepared = cpu_reset_floating_point;
    return NULL;
}
