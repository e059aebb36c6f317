/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/causes/causes.h"

#include "count/accounts.h"
#include "count/causes/relabel.h"
#include "count/guest.h"
#include "count/observer.h"
#include "count/plan.h"
#include "count/transfer.h"
#include "host/host.h"
#include "qemu/buffer.h"
#include "qemu/landmarks/kinds.h"
#include "qemu/program.h"
#include "host/tcg.h"
#include "valgrind/core.h"

#define MOST_CALLERS 24
#define RECENT_ANSWERS 4096

/* What a landmark's by_callers() said of a context. */
typedef struct {
    const Landmark *landmark;
    const Context *caller;
    UInt mark;
    UInt sweeps;
    const HChar *label;
} Answer;

static const LandmarkSite *sites; /* by address */
static Word site_count;

#define FOR_SITES(site, of)                                \
    for (const LandmarkSite *site = (of)->code->landmarks; \
         site && site < sites + site_count && site->address == (of)->address; site++)

static Bool needs_end(const Landmark *landmark)
{
    return landmark->left || landmark->covers >= COVERS_AFTERMATH;
}

/* Also tells the function's code of its first site. */
static Bool watches(const Function *function)
{
    Bool any = False;

    for (Word i = site_count - 1; i >= 0 && function->object == program_tcg_object(); i--) {
        if (sites[i].address == function->address) {
            function->code->landmarks = &sites[i];
            any |= needs_end(sites[i].landmark);
        }
    }
    return any;
}

static const HChar *label_by_callers(const Landmark *landmark, const Context *caller, UInt mark)
{
    static Answer answers[RECENT_ANSWERS];
    Answer *answer = &answers[hash_word(mark, (UWord)caller) % RECENT_ANSWERS];

    if (answer->caller != caller || answer->landmark != landmark || answer->mark != mark ||
        answer->sweeps != contexts_sweeps) {
        const Function *callers[MOST_CALLERS + 1];
        UInt count = 0;

        for (const Context *above = caller;
             above->parent && above->function->kind != FUNCTION_TCG && count < MOST_CALLERS;
             above = above->parent) {
            callers[count] = above->function;
            count += above->function->kind != FUNCTION_PLT;
        }
        callers[count] = NULL;
        *answer =
            (Answer){landmark, caller, mark, contexts_sweeps, landmark->by_callers(callers, mark)};
    }
    return answer->label;
}

/* Applies a landmark's rules to a call that the thread is about to make. */
static LandmarkCall ask(Thread *thread, const LandmarkSite *site, const Function *callee, UInt mark)
{
    const Landmark *landmark = site->landmark;
    const Context *caller = thread->stack->current;
    const Label *outer = labels_find(caller->mode.labels, site->kind);
    Function *guest = guest_responsible(thread);
    LandmarkCall call = {
        .kind = site->kind,
        .function = callee,
        .caller = caller->function,
        .tid = thread->tid,
        .phase = caller->phase,
        .outer = outer ? outer->text : NULL,
        .provisional = relabel_provisional(thread, site->kind),
        .label = landmark->by_callers ? label_by_callers(landmark, caller, mark) : landmark->label,
        .counts = True,
        .guest = guest,
        .guest_process = caller->mode.guest_process,
    };

    if (landmark->entered && !site->kind->lack) {
        landmark->entered(&call);
    }
    call.label = landmark->is_outermost_only && outer ? NULL : call.label;
    if (call.relabel) {
        relabel(thread, site->kind, call.relabel);
    }
    if (landmark->covers == COVERS_AFTERMATH) {
        relabel_confirm_all(thread);
        thread->aftermath = labels_replace(thread->aftermath, &(Label){.kind = site->kind});
        stack_move(thread->stack, thread_mode(thread));
    }
    call.guest = call.guest == guest && caller->in_guest ? NULL : call.guest;
    return call;
}

static void count_errand(const Thread *thread, const Label *label)
{
    const Context *context = thread->stack->current;

    if (context_counts(context)) {
        accounts_add(label, guest_responsible(thread), context->mode, 1, 0);
    }
}

/* The labels are put before NULL, since a rule can change the context that makes the call. */
static const Label *labels(Thread *thread, const Function *callee, UInt mark, Bool *is_fixed)
{
    const Label *own = NULL;

    FOR_SITES (site, callee) {
        const Landmark *landmark = site->landmark;
        LandmarkCall call = ask(thread, site, callee, mark);
        Label label = {
            .next = own,
            .kind = site->kind,
            .text = call.label,
            .guest = call.label ? call.guest : NULL,
            .counts = call.label && call.counts,
            .is_provisional = call.label && landmark->covers == COVERS_CALL_PROVISIONALLY,
        };

        if (label.text && account_is_errand(thread->stack->current, &label)) {
            count_errand(thread, &label);
            label.guest = NULL;
            label.counts = False;
        }
        own = label.text || landmark->covers == COVERS_NOTHING ? label_intern(&label) : own;
        *is_fixed &= !landmark->entered && thread->stack->current->in_guest;
    }
    relabel_confirm(thread);
    return own;
}

static void left(Thread *thread, Context *context, Bool returned)
{
    FOR_SITES (site, context->function) {
        LandmarkCall call = {.kind = site->kind,
                             .function = context->function,
                             .tid = thread->tid,
                             .returned = returned};

        if (site->landmark->left && !site->kind->lack) {
            site->landmark->left(&call);
        }
        if (site->landmark->covers == COVERS_AFTERMATH && call.label) {
            Label label = {.kind = site->kind, .text = call.label};

            label.guest = site->kind == &exit_kind ? NULL : guest_responsible(thread);
            thread->aftermath = labels_replace(thread->aftermath, &label);
            count_errand(thread, &label);
        }
    }
}

static void mark_call(Plan *plan, Tb *tb)
{
    Function *callee =
        tb && plan->insn.kind >= INSN_JUMP ? origin_helper_at(tcg_callee(&plan->insn)) : NULL;

    if (callee && code_of(callee)->landmarks) {
        FOR_SITES (site, callee) {
            plan->mark = site->landmark->mark ? site->landmark->mark(tb->code.start) : plan->mark;
        }
    }
}

/* Generated code leaves by the epilogue both after a look-up that fails and after a change of
 * state. */
static Bool is_epilogue_at(Addr address)
{
    const Buffer *buffer = buffer_at(address);

    return buffer && address == buffer->epilogue;
}

static Bool is_epilogue(const Origin *origin, const Insn *insn)
{
    return origin->span.function->kind == FUNCTION_TCG && is_epilogue_at(insn->address);
}

static Bool reached_epilogue(Thread *thread, Addr address)
{
    Bool is_there = is_epilogue_at(address);

    if (is_there) {
        exit_note_lookup(thread->tid, host_result(thread->tid) == address);
    }
    return is_there;
}

void causes_start(void)
{
    static Observer observer = {.watches = watches, .left = left, .sees_recursion = True};
    const XArray *found = kinds_locate();

    site_count = array_size(found);
    if (site_count) {
        sites = VG_(indexXA)(found, 0);
        if (!exit_kind.lack) {
            observer.planning = mark_call;
            observer.stops_before = is_epilogue;
            observer.stopped = reached_epilogue;
        }
        observer_add(&observer);
        transfer_hooks = (TransferHooks){labels, relabel_expect};
    }
}
