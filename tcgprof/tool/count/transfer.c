/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/transfer.h"

#include "count/abandon.h"
#include "count/origin.h"
#include "count/reclaim.h"
#include "count/watch.h"
#include "qemu/program.h"

enum {
    /* This far below the top frame, the stack pointer is surely, or probably, on the same stack. */
    SURELY_SAME_STACK_BYTES = 2048,
    PROBABLY_SAME_STACK_BYTES = 1 << 20,
    /* A new thread may pop some words before its first call. */
    THREAD_START_BYTES = 64,
};

static Bool is_watched(const Context *arc)
{
    return arc->function->code->watched && !arc->recursive;
}

static void follow(Thread *thread, Context *arc)
{
    Stack *stack = thread->stack;

    stack->current = context_led_to(arc);
    if (arc->phase == PHASE_TRANSLATE && !arc->function->code->metered) {
        watch_meter(arc->function->code);
    }
}

/* Enters a function from the running one, and returns the arc. */
static Context *enter(Thread *thread, Place *site, Entry entry, const Target *target)
{
    Stack *stack = thread->stack;

    if (!program.started && phase_is_translator(target->function)) {
        watch_first_translation(thread, target->address);
    }

    Context *from = stack->current;
    FunctionKind kind = from->function->kind;

    /* The way through the PLT is not part of the call graph. */
    if (entry == ENTRY_JUMP && (kind == FUNCTION_PLT || kind == FUNCTION_RESOLVER)) {
        site = from->site;
        entry = from->entry;
        from = from->parent;
    }

    Context *arc =
        context_arc(from, site ? site : place_of_function(from->function), target->function, entry);

    if (is_watched(arc)) {
        watch_entered(thread, arc);
        stack_push(stack, FRAME_WATCH, 0, stack->top->sp, arc);
    }
    arc->calls++;
    follow(thread, arc);
    return arc;
}

/* Returns the arc, or NULL if the jump stays in a function or goes back to one. */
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
    return enter(thread, site, ENTRY_JUMP, target);
}

/* Begins a thread, coroutine or signal handler. */
static void begin(Thread *thread, Addr sp, Bool is_handler, const Target *target)
{
    Stack *stack = thread->stack;

    stack->current = context_root(stack->mode, phase_at_root(is_handler));
    stack_push(stack, FRAME_BASE, 0, sp, stack->current);
    if (target->function) {
        enter(thread, NULL, ENTRY_CALL, target);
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
        } else {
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
    if (is_below_top(thread->stack, thread_sp(thread), SURELY_SAME_STACK_BYTES)) {
        jump(thread, site, target);
    } else {
        land(thread, site, target);
    }
}

static void miss(Thread *thread, const CallSite *passed, Addr address)
{
    /* Entering a function can discard the superblock that owns the site. */
    CallSite site = *passed;
    Target target = origin_target(address);
    Context *from = thread->stack->current;
    FunctionKind kind = from->function->kind;
    Context *arc = NULL;
    ULong removed = superblocks_removed();

    if (!target.function) {
        return;
    }
    if (site.entry != ENTRY_JUMP) {
        arc = enter(thread, site.place, site.entry, &target);
    } else if (site.is_direct || target.is_entry || kind == FUNCTION_PLT ||
               kind == FUNCTION_RESOLVER) {
        arc = jump(thread, site.place, &target);
    } else {
        arrive(thread, site.place, &target);
    }
    if (arc && !is_watched(arc) && superblocks_removed() == removed) {
        from->slots[site.slot] = (Addr)arc - (Addr)&context_none;
        if (!site.is_direct) {
            from->slots[site.slot + 1] = address;
        }
    }
}

void transfer_through(const CallSite *site, const ULong *slots, Addr address)
{
    Thread *thread = thread_running;
    const ULong *cache = slots + site->slot;

    thread_load(thread, slots);
    if (cache[0] && (site->is_direct || cache[1] == address)) {
        Context *arc = (Context *)((Addr)&context_none + cache[0]);

        arc->calls += !site->is_inline;
        follow(thread, arc);
    } else {
        miss(thread, site, address);
        reclaim_tidy();
    }
    thread_store(thread);
}

void transfer_return(const ULong *slots, Addr address)
{
    Thread *thread = thread_running;
    Stack *stack = thread->stack;
    Addr sp = thread_sp(thread);
    Target target = origin_target(address);

    stack->top = thread->regs->top + 1;
    stack->current = context_of(slots);

    Bool leaves_top = (stack->top->sp & ~(Addr)FRAME_RESTARTS) + HOST_RETURN_ADDRESS_BYTES == sp;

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
    thread_store(thread);
}

static Context *sibling(const Context *current, Function *function)
{
    FunctionCode *code = function->code;

    if (!code->sibling || code->sibling->parent != current->parent ||
        code->sibling->site != current->site) {
        code->sibling =
            context_led_to(context_arc(current->parent, current->site, function, current->entry));
    }
    return code->sibling;
}

void transfer_to_sibling(Function *function)
{
    ThreadRegs *regs = thread_running->regs;
    Context *next = sibling(context_of(regs->slots), function);

    next->calls++;
    regs->slots = slots_of(next);
}

void transfer_past_sibling(Place *place)
{
    Function *function = code_of(place->key.function)->function;

    slots_charge(sibling(context_of(thread_running->regs->slots), function), place, EVENT_GI, 1);
}

void transfer_redirected(Addr address)
{
    thread_load(thread_running, thread_running->regs->slots);
    transfer_resume(thread_running, address);
    thread_store(thread_running);
}

void transfer_resume(Thread *thread, Addr address)
{
    Target target = origin_target(address);

    stack_move(thread->stack, thread_mode(thread));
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
