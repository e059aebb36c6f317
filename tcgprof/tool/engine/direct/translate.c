/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/direct/translate.h"

#include "pub_tool_aspacemgr.h"

#include "base/options.h"
#include "count/thread.h"
#include "engine/direct/caches.h"
#include "engine/direct/counters.h"
#include "engine/direct/doors.h"
#include "engine/direct/exits.h"
#include "qemu/buffer.h"
#include "valgrind/engine.h"

enum {
    MOST_BRANCHES = 12,
    /* A trace goes on through a jump this short, as long as it stays well within a page. */
    LONGEST_JUMP_BYTES = 255,
    LONGEST_TRACE_BYTES = 2048,
    /* The code after a call is translated with it, so that the return falls into it. */
    MOST_CALLS = 16,
};

typedef struct {
    Insn insn;
    Int guest_transfer;
    TraceExit side; /* for a branch; for any that the predictor sees, its slot */
} Step;

typedef struct {
    const Origin *origin;
    Plan plan;
    Bool checks_code;
    TraceExit last;
    Step steps[PLAN_MAX_INSNS];
} Path;

static Addr end_of(const Origin *origin)
{
    return origin->tb ? origin->tb->code.end : origin->span.bounds.end;
}

static Bool can_copy(const Insn *insn)
{
    return insn->kind != INSN_DECLINED && (!options.cache_sim || caches_can_follow(insn));
}

Bool translate_accepts(const Origin *origin)
{
    if (!origin->tb && (!core_readable(origin->address, 1) || core_redirects(origin->address))) {
        return False;
    }
    Insn first = insn_decode(origin->address, end_of(origin));
    return can_copy(&first);
}

static Bool may_change(const Origin *origin)
{
    if (origin->tb || buffer_prologue_holds(origin->address)) {
        return False;
    }

    const NSegment *segment = VG_(am_find_nsegment)(origin->address);
    Bool is_fixed =
        segment->kind == SkFileC && !segment->hasW && !function_is_jit(origin->span.function);

    return core_checks_code(is_fixed);
}

/* Charges a branch of this kind, and returns an edge that knows the slot for its misses. */
static TraceExit plan_branch(Plan *plan, Event event, Event miss)
{
    plan_charge(plan, event);
    return (TraceExit){
        .insn = plan->insn.address,
        .miss_slot = options.branch_sim ? plan_counters(plan, &miss, 1) : 0,
        .is_branch = event == EVENT_BC,
    };
}

static TraceExit plan_outcome(Plan *plan, TraceExit edge, Bool is_taken)
{
    const Insn *insn = &plan->insn;
    Bool is_rep = insn->kind == INSN_REP;

    edge.is_taken = is_taken;
    edge.exit = plan_exit(plan, is_taken && !is_rep ? GOES_JUMPING : GOES_ON,
                          !is_taken ? insn_end(insn)
                          : is_rep  ? insn->address
                                    : insn->target);
    return edge;
}

static TraceExit plan_transfer(Plan *plan)
{
    const Insn *insn = &plan->insn;
    TraceExit edge = insn->is_indirect ? plan_branch(plan, EVENT_BI, EVENT_BIM)
                                       : (TraceExit){.insn = insn->address};

    edge.exit = plan_exit(plan,
                          insn->kind == INSN_CALL     ? GOES_CALLING
                          : insn->kind == INSN_RETURN ? GOES_RETURNING
                                                      : GOES_JUMPING,
                          insn->is_indirect ? 0 : insn->target);
    return edge;
}

/* Whether the trace can go on at `address`, and with which instruction. */
static Bool goes_on(const Path *path, Addr address, Insn *next)
{
    if (address >= end_of(path->origin) || address - path->origin->address > LONGEST_TRACE_BYTES) {
        return False;
    }
    *next = insn_decode(address, end_of(path->origin));
    return plan_takes(&path->plan, next) && can_copy(next);
}

/* Code that may change is checked only at its start, so it ends at its first branch. */
static void plan_path(Path *path)
{
    Plan *plan = &path->plan;
    Insn next = insn_decode(path->origin->address, end_of(path->origin));
    UInt branches = path->checks_code ? MOST_BRANCHES : 0;

    for (Step *step = path->steps;; step++) {
        const Insn *insn = &step->insn;

        step->insn = next;
        plan_insn(plan, insn);
        step->guest_transfer = plan->guest_transfer;
        if (options.cache_sim) {
            caches_plan(plan, step > path->steps ? &step[-1].insn : NULL);
        }
        if (insn->kind >= INSN_JUMP) {
            if (insn->kind == INSN_JUMP && !insn->is_indirect &&
                !function_is_jit(plan->code->function) && !path->checks_code &&
                !options.collect_jumps &&
                insn->target - insn_end(insn) <= LONGEST_JUMP_BYTES - INSN_MAX_BYTES &&
                goes_on(path, insn->target, &next)) {
                continue;
            }
            path->last = plan_transfer(plan);
            return;
        }
        if (insn->kind >= INSN_RETRIED) {
            step->side = plan_branch(plan, EVENT_BC, EVENT_BCM);
        }
        if (insn->kind >= INSN_REP) {
            Bool is_likely = insn->kind == INSN_REP || insn->target <= insn->address;

            step->side = plan_outcome(plan, step->side, !is_likely);
            if (is_likely || ++branches > MOST_BRANCHES || !goes_on(path, insn_end(insn), &next)) {
                path->last = plan_outcome(plan, step->side, is_likely);
                return;
            }
        } else if (!goes_on(path, insn_end(insn), &next)) {
            path->last = (TraceExit){.exit = plan_exit(plan, GOES_ON, insn_end(insn))};
            return;
        }
    }
}

static void emit_not_taken(Copier *copier, const Step *step)
{
    if (options.branch_sim) {
        copy_release(copier->holding);
        copier->holding = 0;
        counters_emit_branch(step->insn.address, False, step->side.miss_slot);
    }
}

/*
 * The predictor must see each pass, so then it is a loop. Otherwise the passes are counted at once.
 */
static void emit_rep(Copier *copier, const Step *step, const TraceExit *pass)
{
    Insn once = step->insn;
    UChar bytes[INSN_MAX_BYTES];

    if (!options.branch_sim) {
        counters_emit_passes(&pass->exit);
        copier->is_counted = True;
        copy_insn(copier, &step->insn);
        exits_emit_last(copier, &step->side, &step->insn);
        return;
    }

    UChar *is_done = emit_skip_if_rcx_zero();
    UChar *to_pass = emit_jump(emit_next);
    TraceExit counted = *pass;

    emit_label(is_done);
    exits_emit_last(copier, &step->side, &step->insn);
    emit_aim(to_pass, emit_next);
    counters_emit_branch(once.address, True, pass->miss_slot);
    once.length = 0;
    for (UInt i = 0; i < step->insn.length; i++) {
        bytes[once.length] = insn_bytes(&step->insn)[i];
        once.length += bytes[once.length] != 0xf3;
    }
    once.address = (Addr)bytes;
    copier->is_counted = counted.is_branch = False;
    copy_insn(copier, &once);
    emit_lea(RCX, mem_at(RCX, -1));
    exits_emit_last(copier, &counted, &step->insn);
}

static void emit_path(Path *path, Trace *trace)
{
    Copier copier = {.trace = trace};
    const Step *last = &path->steps[path->plan.insn_count - 1];

    if (last->insn.kind == INSN_REP) {
        emit_rep(&copier, last, &path->last);
        return;
    }
    for (Step *step = path->steps; step <= last; step++) {
        InsnKind kind = step->insn.kind;

        copier.index = step - path->steps;
        if (step->guest_transfer) {
            emit_store_constant_32(mem_fixed(&thread_regs.guest_transfer), step->guest_transfer);
        }
        if (options.cache_sim) {
            step->side.last_access = path->last.last_access =
                caches_emit_addresses(&copier, &step->insn);
        }
        if (kind == INSN_BRANCH) {
            exits_emit_branch((step->insn.opcode & 15) ^ !step->side.is_taken, &step->side,
                              copier.holding);
        } else if (kind < INSN_BRANCH) {
            copy_insn(&copier, &step->insn);
        }
        if (kind == INSN_RETRIED || (kind == INSN_BRANCH && step < last)) {
            emit_not_taken(&copier, step);
        }
    }
    exits_emit_last(&copier, &path->last, &last->insn);
}

static Trace *make_trace(Path *path, const Origin *origin, Door door)
{
    Plan *plan = &path->plan;

    path->origin = origin;
    plan_start(plan, origin);
    plan_path(path);

    /* A call has one point more, and two more for the cache model. */
    Trace *trace = traces_take(sizeof *trace +
                               (plan->insn_count + 1 + 2 * options.cache_sim) * sizeof(FaultPoint));

    *trace = (Trace){
        .address = origin->address,
        .tb = origin->tb,
        .block = plan_finish(plan, traces_take(plan_bytes(plan))),
        .bytes = insn_end(&plan->insn) - origin->address,
        .last_slot = path->last.exit.slot,
        .last_steps = path->last.exit.steps,
        .last_progress = path->last.exit.progress,
    };
    if (options.cache_sim) {
        caches_attach(trace);
    }
    doors_emit(trace, plan->code, door);
    doors_emit_checks(trace, origin, &path->steps[0].insn, path->checks_code);
    traces_add(trace);
    emit_path(path, trace);
    return trace;
}

Trace *translate(const Origin *origin, Door door)
{
    static Path path;
    Origin after = *origin;

    path.checks_code = may_change(origin);
    if (!origin->tb) {
        core_note_translation(origin->address);
    }

    Trace *first = make_trace(&path, origin, door);

    for (UInt calls = 1; path.last.exit.way == WAY_CALL; calls++) {
        after.address = insn_end(&path.plan.insn);
        if (calls > MOST_CALLS || after.address >= end_of(origin) ||
            (origin->tb && origin->tb->mixed) || traces_find(after.address) ||
            !translate_accepts(&after)) {
            doors_emit_jump(after.address, origin->span.function);
            break;
        }
        make_trace(&path, &after, DOOR_PLAIN);
    }
    return first;
}
