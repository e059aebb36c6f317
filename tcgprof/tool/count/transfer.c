/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/transfer.h"

#include "base/options.h"
#include "count/abandon.h"
#include "count/guest-stack.h"
#include "count/guest.h"
#include "count/jumps.h"
#include "count/origin.h"
#include "count/running.h"
#include "count/watch.h"
#include "qemu/program.h"

enum {
    /* This far below the top frame, the stack pointer is surely, or probably, on the same stack. */
    SURELY_SAME_STACK_BYTES = 2048,
    PROBABLY_SAME_STACK_BYTES = 1 << 20,
    /* A new thread may pop some words before its first call. */
    THREAD_START_BYTES = 64,
};

#define RECENT_PROVISIONAL 1024

/* A call whose label is provisional must come here each time, so its site cannot cache it. */
typedef struct {
    const Context *from;
    const Place *site;
    Addr target;
    UInt mark;
    UInt sweeps;
    Context *arc;
} ProvisionalCall;

TransferHooks transfer_hooks;

static ProvisionalCall *recent_provisional(const Context *from, Addr target)
{
    static ProvisionalCall recents[RECENT_PROVISIONAL];

    return &recents[hash_word((UWord)from, target) % RECENT_PROVISIONAL];
}

static Bool enter_provisional_again(const Exit *exit)
{
    const Context *from = context_of(thread_regs.slots);
    const ProvisionalCall *call = recent_provisional(from, exit->target);

    if (call->from != from || call->site != exit->place || call->target != exit->target ||
        call->mark != exit->mark || call->sweeps != contexts_sweeps || !call->arc->slots) {
        return False;
    }
    thread_load();
    transfer_hooks.entered_provisional(thread_running, call->arc);
    call->arc->calls++;
    thread_regs.slots = call->arc->slots;
    return True;
}

static Bool is_watched(const Context *arc)
{
    const FunctionCode *code = arc->function->code;

    return arc->recursive ? code->recursion_observers != 0 : code->watched;
}

/* Whether it would collect if no guest function toggled that. */
static Bool host_collects(const Context *context)
{
    Bool collects = context->mode.collects;

    for (; options.watches[WATCH_TOGGLE_COLLECT] && context->parent; context = context->parent) {
        collects ^= context->function->kind == FUNCTION_TCG &&
                    context->mode.collects != context->parent->mode.collects;
    }
    return collects;
}

/* Enters a function from the running one, and returns the arc if a site may cache it. */
static Context *enter(Thread *thread, Place *site, Entry entry, UInt mark, const Target *target)
{
    Stack *stack = thread->stack;
    Bool is_fixed = True;

    if (!program.started && phase_is_translator(target->function)) {
        watch_first_translation(thread, target->address);
    }
    const Label *own_labels = code_of(target->function)->landmarks
                                  ? transfer_hooks.labels(thread, target->function, mark, &is_fixed)
                                  : NULL;
    Context *from = stack->current;
    FunctionKind kind = from->function->kind;

    /* The way through the PLT is not part of the call graph. */
    if (entry == ENTRY_JUMP && (kind == FUNCTION_PLT || kind == FUNCTION_RESOLVER)) {
        site = from->site;
        entry = from->entry;
        from = from->parent;
    }
    Context *guest = options.guest_stacks && thread == thread_running
                         ? guest_stack_parent(thread, from, target->function)
                         : NULL;

    if (guest && guest != from) {
        entry =
            host_collects(from) == host_collects(guest) ? ENTRY_FOR_GUEST : ENTRY_FOR_GUEST_TOGGLED;
        own_labels = labels_rebase(own_labels, NULL, from->mode.labels);
        from = guest;
        site = NULL;
    }
    Context *arc = context_labelled_arc(from, site ? site : place_of_function(from->function),
                                        target->function, entry,
                                        labels_rebase(own_labels, NULL, from->mode.labels));

    if (own_labels && own_labels->is_provisional) {
        transfer_hooks.entered_provisional(thread, arc);
    }
    /* The main loop's errand must know when its label or counting changes; see accounts.h. */
    Bool is_seen =
        is_watched(arc) || (options.causes && !arc->in_guest &&
                            (own_labels || arc->mode.collects != stack->current->mode.collects));

    if (is_seen) {
        watch_entered(thread, arc);
        stack_push(stack, FRAME_WATCH, 0, stack->top->sp, arc);
    }
    arc->calls++;
    stack->current = context_led_to(arc);
    return guest || is_seen || !is_fixed ? NULL : arc;
}

/* The same for a jump, which may also stay in a function or go back to one. */
static Context *jump(Thread *thread, Place *site, const Target *target)
{
    Context *current = thread->stack->current;
    Context *resumed = target->is_entry && !context_runs(current, target->function)
                           ? NULL
                           : context_resumed(current, target->function);

    if (resumed) {
        thread->stack->current = resumed;
        return NULL;
    }
    return enter(thread, site, ENTRY_JUMP, 0, target);
}

/* Begins a thread, coroutine or signal handler. */
static void begin(Thread *thread, Addr sp, Bool is_handler, const Target *target)
{
    Stack *stack = thread->stack;

    stack->current = context_root(is_handler ? thread_base_mode(thread) : stack->mode,
                                  phase_at_root(is_handler));
    stack_push(stack, FRAME_BASE, 0, sp, stack->current);
    if (target->function) {
        enter(thread, NULL, ENTRY_CALL, 0, target);
    }
}

/* Pops the frames above `frame`, which are all left without a return. */
static void abandon_above(Thread *thread, const Frame *frame)
{
    Stack *stack = thread->stack;
    Bool after_signal = False;

    for (; stack->top > frame; stack->top--) {
        if (frame_kind(stack->top) == FRAME_WATCH) {
            watch_left(thread, context_of(stack->top->caller.slots), False);
        } else if (frame_kind(stack->top) != FRAME_BASE) {
            guest_frame_left(thread, stack->top);
            abandon_frame(stack->top, after_signal);
        }
        after_signal |= frame_kind(stack->top) == FRAME_SIGNAL;
    }
}

static void pop(Stack *stack)
{
    stack->current = context_of(stack->top->caller.slots);
    stack->top--;
}

static Bool is_below_top(const Stack *stack, Addr sp, Addr bytes)
{
    return stack->top->sp - sp <= bytes;
}

/* Control has come from nowhere: by longjmp, an exception, or a switch of stacks. */
static void land(Thread *thread, Place *site, const Target *target)
{
    Addr sp = thread_sp(thread);
    Frame *frame = stack_find(thread->stack, target->function, sp);
    Stack *other = frame ? NULL : stack_unpark(target->function, sp);

    if (other) {
        stack_park(thread->stack);
        thread->stack = other;
        stack_move(other, thread_mode(thread));
        frame = stack_find(other, target->function, sp);
        if (!frame) {
            jump(thread, NULL, target);
            return;
        }
    } else if (!frame && !target->is_entry) {
        if (is_below_top(thread->stack, sp, PROBABLY_SAME_STACK_BYTES)) {
            jump(thread, site, target);
            return;
        }
        frame = stack_find(thread->stack, NULL, sp);
    }
    if (frame) {
        abandon_above(thread, frame);
        pop(thread->stack);
        jump(thread, NULL, target);
    } else {
        stack_park(thread->stack);
        thread->stack = stack_new(thread_mode(thread));
        begin(thread, sp, False, target);
    }
}

static void arrive(Thread *thread, Place *site, const Target *target)
{
    const Stack *stack = thread->stack;
    Addr sp = thread_sp(thread);
    Bool returns =
        frame_sp_after(stack->top) == sp && stack->top->return_address == target->address;

    if (is_below_top(stack, sp, SURELY_SAME_STACK_BYTES) && !returns) {
        jump(thread, site, target);
    } else {
        land(thread, site, target);
    }
}

/* On a host with a link register, setcontext starts a coroutine by a jump that is no tail call. */
static Bool is_tail_call(const Thread *thread, const Target *target)
{
    return target->is_entry &&
           (HOST_RETURN_ADDRESS_BYTES ||
            is_below_top(thread->stack, thread_sp(thread), SURELY_SAME_STACK_BYTES));
}

static void miss(Thread *thread, Exit exit, const Target *target)
{
    Context *from = thread->stack->current;
    FunctionKind kind = from->function->kind;
    Context *arc = NULL;
    ULong removed = superblocks_removed();

    if (exit.way != WAY_JUMP) {
        arc = enter(thread, exit.place, exit.target ? ENTRY_CALL : ENTRY_POINTER_CALL, exit.mark,
                    target);
    } else if (exit.target || is_tail_call(thread, target) || kind == FUNCTION_PLT ||
               kind == FUNCTION_RESOLVER) {
        arc = jump(thread, exit.place, target);
    } else {
        arrive(thread, exit.place, target);
    }
    if (arc && arc->mode.labels != from->mode.labels && arc->mode.labels &&
        arc->mode.labels->is_provisional) {
        *recent_provisional(from, exit.target) =
            (ProvisionalCall){exit.target && exit.way == WAY_CALL ? from : NULL,
                              exit.place,
                              exit.target,
                              exit.mark,
                              contexts_sweeps,
                              arc};
        return;
    }
    /* Entering a function can discard the superblock that owns the site. */
    if (arc && superblocks_removed() == removed) {
        ULong *site = from->slots + exit.slot;

        site[SITE_ARC] = (Addr)arc - (Addr)&context_none;
        if (exit.target) {
            arc->calls -= *site; /* settling will add them */
            site[SITE_CALLEE_SLOTS] = arc->alias ? 0 : (Addr)slots_of(arc);
        } else {
            site[SITE_TARGET] = -target->address;
            site[SITE_CALLEE_SLOTS] = 0;
        }
    }
}

void transfer_through(const Exit *exit, Addr address)
{
    ULong *site = thread_regs.slots + exit->slot;
    Bool is_cached = site[SITE_ARC] && (exit->target || site[SITE_TARGET] == -address);
    Context *arc = is_cached ? context_cached(site[SITE_ARC]) : NULL;

    if (arc) {
        arc->calls += !exit->target;
        if (arc->slots) {
            if (exit->target) {
                site[SITE_CALLEE_SLOTS] = (Addr)arc->slots;
            }
            thread_regs.slots = arc->slots;
            return;
        }
        thread_load();
        thread_running->stack->current = context_led_to(arc);
        thread_store();
        return;
    }

    if (exit->way == WAY_CALL && enter_provisional_again(exit)) {
        return;
    }
    Target target = origin_target(address);

    if (target.function &&
        (exit->way != WAY_JUMP || target.function != exit->place->key.function)) {
        thread_load();
        miss(thread_running, *exit, &target);
        thread_store();
    } else if (target.function && options.collect_jumps && !function_is_jit(target.function)) {
        Origin origin = origin_of(address);
        Jump *jump = jump_for(exit->place, objects_place(&origin.span, address), False);

        slots_charge(context_of(thread_regs.slots), &jump->taken, EVENT_TALLY, 1);
    }
}

void transfer_call(const Exit *exit, Addr address)
{
    Addr sp = thread_sp(thread_running);
    Frame *frame = ++thread_regs.top;

    *frame = (Frame){frame_default_resume, {thread_regs.slots}, sp, exit->return_address};
    if (exit->way == WAY_PUSHED_CALL) {
        frame->sp += exit->return_address;
        frame->return_address = host_return_address(thread_running->tid);
    }
    transfer_through(exit, address);
}

void transfer_return(Addr address)
{
    Thread *thread = thread_running;
    Stack *stack = thread->stack;
    Addr sp = thread_sp(thread);
    Bool leaves_top = frame_sp_after(thread_regs.top) == sp;

    if (thread_regs.top->return_address == address && (leaves_top || !transfer_checks_sp())) {
        thread_regs.slots = thread_regs.top->caller.slots;
        thread_regs.top--;
        return;
    }

    Target target = origin_target(address);

    thread_load();
    for (; leaves_top && frame_kind(stack->top) == FRAME_WATCH; stack->top--) {
        watch_left(thread, context_of(stack->top->caller.slots), True);
    }
    if (leaves_top) {
        pop(stack);
        /* As when a signal handler returns to the code that ends it. */
        if (frame_kind(stack->top + 1) == FRAME_BASE) {
            (++stack->top)->sp = sp;
        }
    }
    if (target.function && leaves_top) {
        jump(thread, NULL, &target);
    } else if (target.function) {
        land(thread, NULL, &target);
    }
    thread_store();
}

Bool transfer_checks_sp(void)
{
    return program.mode == QEMU_NONE;
}

void transfer_redirected(Addr address)
{
    thread_load();
    transfer_resume(thread_running, address);
    thread_store();
}

void transfer_resume(Thread *thread, Addr address)
{
    Target target = origin_target(address);

    stack_move(thread->stack, thread_mode(thread));
    if (thread->guest_stack) {
        stack_move(thread->guest_stack, thread_base_mode(thread));
    }
    if (!thread->stack->current) {
        begin(thread, thread_sp(thread) + THREAD_START_BYTES, thread->enters_handler, &target);
    } else if (thread->enters_handler) {
        begin(thread, thread_sp(thread), True, &target);
    } else if (target.function && !context_runs(thread->stack->current, target.function)) {
        arrive(thread, NULL, &target);
    }
    thread->enters_handler = False;
}

void transfer_leave_handler(Thread *thread)
{
    Stack *stack = thread->stack;

    for (Frame *frame = stack->top; frame > stack->frames; frame--) {
        if (frame_kind(frame) == FRAME_SIGNAL) {
            abandon_above(thread, frame);
            pop(stack);
            return;
        }
    }
}
