/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/guest-stack.h"

#include "base/options.h"
#include "count/watch.h"
#include "qemu/tb-index.h"

/* Past this depth the older half is forgotten, and those returns are matched by function. */
#define MOST_FRAMES (1 << 16)

/* The base frame holds the prologue's context. */
static Context *prologue_of(const Stack *guest)
{
    return context_of(guest->frames->caller.slots);
}

static Context *enter(Context *parent, Place *site, Function *callee, Entry entry)
{
    Context *arc =
        context_arc(parent, site ? site : place_of_function(parent->function), callee, entry);

    arc->calls++;
    return context_led_to(arc);
}

/* A guest's frame has no stack pointer, and keeps in its place whether the caller was a stub. */
static Context *call(Thread *thread, const GuestTransfer *transfer, ULong after,
                     const GuestArrival *callee)
{
    Stack *guest = thread->guest_stack;

    if (guest->top - guest->frames > MOST_FRAMES) {
        VG_(memmove)
        (guest->frames + 1, guest->top + 1 - MOST_FRAMES / 2, MOST_FRAMES / 2 * sizeof(Frame));
        guest->top = guest->frames + MOST_FRAMES / 2;
    }
    stack_push(guest, FRAME_GUEST, after & FRAME_ADDRESS_MASK, thread->in_guest_stub,
               guest->current);
    thread->in_guest_stub = callee->stub == STUB_SURELY;
    return enter(guest->current,
                 transfer->place->key.function == guest->current->function ? transfer->place : NULL,
                 callee->function, ENTRY_CALL);
}

/* The context of `function`, among this one and those that jumped to it. */
static Context *jumped_from(Context *context, const Function *function)
{
    while (context->function != function && context->entry == ENTRY_JUMP) {
        context = context->parent;
    }
    return context->function == function ? context : NULL;
}

/* Goes back to the nearest call of a function that is on the stack, as longjmp does; or NULL. */
static Context *unwind(Stack *guest, const Function *function)
{
    Context *above = guest->current;

    while (above->function->kind == FUNCTION_TCG && above->function != function) {
        above = above->parent;
    }
    if (above->function != function) {
        return NULL;
    }
    while (guest->top > guest->frames) {
        Context *resumed = jumped_from(context_of(guest->top->caller.slots), function);

        guest->top--;
        if (resumed) {
            return resumed;
        }
    }
    return above;
}

/*
 * Neither a call nor the expected return. A tail call nests, as on the host. Any other new function
 * takes the place of the current one, so that the tree cannot grow without end.
 */
static Context *jump(Thread *thread, const GuestArrival *arrival, Bool returns)
{
    Stack *guest = thread->guest_stack;
    Context *current = guest->current;
    Bool from_stub = thread->in_guest_stub;
    Bool is_called = (arrival->is_entry || arrival->stub == STUB_SURELY) && !returns;

    thread->in_guest_stub =
        arrival->stub == STUB_SURELY || (arrival->stub == STUB_IF_AFTER_ONE && from_stub);
    if (is_called && !from_stub) {
        return enter(current, NULL, arrival->function, ENTRY_JUMP);
    }

    Context *resumed = jumped_from(current, arrival->function);

    if (!resumed && !is_called && (returns || !from_stub)) {
        resumed = unwind(guest, arrival->function);
    }
    /* A return to nowhere is a signal handler's, into the code that ends it. */
    thread->in_guest_stub |= returns && !resumed;
    return resumed ? resumed
                   : enter(current->parent, current->site, arrival->function, current->entry);
}

static Context *follow(Thread *thread, const GuestArrival *arrival, const GuestTransfer *transfer)
{
    Stack *guest = thread->guest_stack;
    Bool stays = arrival->function == guest->current->function;
    GuestTransferKind kind = transfer ? transfer->kind : GUEST_PLAIN;
    ULong after = transfer ? transfer->node.key + transfer->bytes + transfer->delay_slot_bytes : 0;

    /* On mips a stub calls the resolver, which returns to the stub's own caller. */
    if (kind == GUEST_CALL && thread->in_guest_stub && !stays && arrival->stub &&
        guest->current->function->file != arrival->function->file) {
        kind = GUEST_PLAIN;
    }
    /* A call within a function reads the pc, unless it is to the entry. */
    if (arrival->pc != after &&
        (kind == GUEST_CALL ? !stays || arrival->is_entry
                            : kind == GUEST_UNKNOWN && !stays && arrival->is_entry)) {
        return call(thread, transfer, after, arrival);
    }
    if (guest->top > guest->frames &&
        frame_address(guest->top) == (arrival->pc & FRAME_ADDRESS_MASK) &&
        (kind == GUEST_RETURN || !stays) &&
        context_of(guest->top->caller.slots)->function == arrival->function) {
        thread->in_guest_stub = guest->top->sp;
        guest->top--;
        return context_of(guest->top[1].caller.slots);
    }
    return stays ? guest->current : jump(thread, arrival, kind == GUEST_RETURN);
}

/* The instruction that led here, or NULL: its delay slot comes first, and a fault begins it again.
 */
static const GuestTransfer *take_transfer(ULong pc)
{
    const GuestTransfer *transfer = guest_transfer(thread_regs.guest_transfer);

    if (!transfer || (transfer->delay_slot_bytes && pc == transfer->node.key + transfer->bytes)) {
        return NULL;
    }
    thread_regs.guest_transfer = 0;
    return pc != transfer->node.key || transfer->kind == GUEST_RETURN ? transfer : NULL;
}

static Bool is_above(const Context *context, const Context *other)
{
    while (other->depth > context->depth) {
        other = other->parent;
    }
    return other == context;
}

static void note_left(const Context *from, const Context *to)
{
    for (; from->function->kind == FUNCTION_TCG && !is_above(from, to); from = from->parent) {
        if (!from->recursive && from->mode.enabled) {
            watch_hooks.left(from->function);
        }
    }
}

static void move(Thread *thread, const GuestArrival *arrival)
{
    Stack *guest = thread->guest_stack;
    Context *from = guest->current;

    guest->current = follow(thread, arrival, take_transfer(arrival->pc));
    if (options.watches[WATCH_DUMP_AFTER]) {
        note_left(from, guest->current);
    }
}

void guest_stack_arrive(Thread *thread, const GuestArrival *arrival)
{
    Context *prologue = thread->stack->current;

    if (thread->guest_stack) {
        move(thread, arrival);
    } else {
        thread->guest_stack = stack_new(thread->stack->mode);
        stack_push(thread->guest_stack, FRAME_BASE, 0, 0, prologue);
        thread->guest_stack->current =
            enter(prologue->parent, prologue->site, arrival->function, prologue->entry);
    }
    thread->stack->current = thread->guest_stack->current;
}

void guest_stack_leave(Thread *thread)
{
    thread->stack->current = prologue_of(thread->guest_stack);
    thread->stack->current->calls++;
}

Context *guest_stack_parent(Thread *thread, Context *from, const Function *callee)
{
    Phase phase = from->phase == PHASE_DISPATCH ? phase_of_call(from->phase, from->function, callee)
                                                : PHASE_OTHER;

    if (phase != PHASE_TRANSLATE && phase != PHASE_SYSCALL) {
        return NULL;
    }
    if (!thread->guest_stack) {
        return from;
    }
    /* The function to be translated is entered now, so that it has that cost. */
    if (phase == PHASE_TRANSLATE) {
        tb_index_translating(thread->tid);

        GuestArrival arrival = tb_index_requested(thread->tid);

        if (arrival.function) {
            move(thread, &arrival);
        }
    }
    return thread->guest_stack->current;
}
