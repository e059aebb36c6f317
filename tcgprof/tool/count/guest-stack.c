/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/guest-stack.h"

#include "base/notes.h"
#include "base/options.h"
#include "count/watch.h"
#include "qemu/tb-index.h"

/* Past this depth the older half is forgotten, and those returns are matched by function. */
#define MOST_FRAMES (1 << 16)

#define MOVE_BITS 14

/* What an arrival does, as far as that does not depend on the frames. */
typedef struct {
    const Context *from; /* the first six are the key */
    const Function *function;
    ULong pc;
    Int transfer;
    UInt sweeps; /* since a sweep frees contexts */
    Bool from_stub;
    Bool to_stub;
    Bool may_return; /* if the top frame is for here, which overrides the rest */
    Bool takes_transfer;
    Context *to;         /* or NULL, if that has not been worked out or depends on the frames */
    Context *arc;        /* which counts a call, or NULL */
    Addr return_address; /* for a new frame, or 0 */
} Move;

static Move moves[1 << MOVE_BITS];

/* The base frame holds the prologue's context. */
static Context *prologue_of(const Stack *guest)
{
    return context_of(guest->frames->caller.slots);
}

static void enter(Move *move, Context *parent, Place *site, Function *callee, Entry entry)
{
    move->arc =
        context_arc(parent, site ? site : place_of_function(parent->function), callee, entry);
    move->to = context_led_to(move->arc);
}

static void make_room(Stack *guest)
{
    if (guest->top - guest->frames >= MOST_FRAMES) {
        note_warning("A guest's stack was over %d calls deep. Its older half was forgotten, so the "
                     "returns into that half were matched by function.",
                     MOST_FRAMES);
        VG_(memmove)
        (guest->frames + 1, guest->top + 1 - MOST_FRAMES / 2, MOST_FRAMES / 2 * sizeof(Frame));
        guest->top = guest->frames + MOST_FRAMES / 2;
    }
    stack_reserve(guest);
}

static Addr frame_word(ULong return_address)
{
    return (Addr)FRAME_GUEST << FRAME_KIND_SHIFT | (return_address & FRAME_ADDRESS_MASK);
}

static inline Bool returns_to(const Stack *guest, const GuestArrival *arrival)
{
    return guest->top->return_address == frame_word(arrival->pc) &&
           context_of(guest->top->caller.slots)->function == arrival->function;
}

/* A guest's frame has no stack pointer, and keeps in its place whether the caller was a stub. */
static void pop(Thread *thread)
{
    Stack *guest = thread->guest_stack;

    thread->in_guest_stub = guest->top->sp;
    guest->current = context_of(guest->top->caller.slots);
    guest->top--;
}

/* For a call, the current context must have slots, and the stack room. */
static inline void go_on(Thread *thread, const Move *move)
{
    Stack *guest = thread->guest_stack;

    if (move->return_address) {
        *++guest->top =
            (Frame){NULL, {guest->current->slots}, thread->in_guest_stub, move->return_address};
    }
    if (move->arc) {
        move->arc->calls++;
    }
    thread->in_guest_stub = move->to_stub;
    guest->current = move->to;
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
 * takes the place of the current one, so that the tree cannot grow without end. True if it has
 * looked at the frames.
 */
static Bool jump(Stack *guest, Move *move, const GuestArrival *arrival, Bool is_return)
{
    Context *current = guest->current;
    Bool is_called = (arrival->is_entry || arrival->stub == STUB_SURELY) && !is_return;

    move->to_stub =
        arrival->stub == STUB_SURELY || (arrival->stub == STUB_IF_AFTER_ONE && move->from_stub);
    if (is_called && !move->from_stub) {
        enter(move, current, NULL, arrival->function, ENTRY_JUMP);
        return False;
    }
    move->to = jumped_from(current, arrival->function);
    if (move->to) {
        return False;
    }
    if (!is_called && (is_return || !move->from_stub) &&
        (move->to = unwind(guest, arrival->function))) {
        return True;
    }
    /* A return to nowhere is a signal handler's, into the code that ends it. */
    move->to_stub |= is_return;
    enter(move, current->parent, current->site, arrival->function, current->entry);
    return False;
}

static void follow(Thread *thread, Move *move, const GuestArrival *arrival,
                   const GuestTransfer *transfer)
{
    Stack *guest = thread->guest_stack;
    Context *current = guest->current;
    Bool stays = arrival->function == current->function;
    Bool unwinds = False;
    GuestTransferKind kind = transfer ? transfer->kind : GUEST_PLAIN;
    ULong after = transfer ? transfer->node.key + transfer->bytes + transfer->delay_slot_bytes : 0;

    /* On mips a stub calls the resolver, which returns to the stub's own caller. */
    if (kind == GUEST_CALL && move->from_stub && !stays && arrival->stub &&
        current->function->file != arrival->function->file) {
        kind = GUEST_PLAIN;
    }

    /* A call within a function reads the pc, unless it is to the entry. */
    Bool calls = arrival->pc != after &&
                 (kind == GUEST_CALL ? !stays || arrival->is_entry
                                     : kind == GUEST_UNKNOWN && !stays && arrival->is_entry);

    move->may_return = !calls && (kind == GUEST_RETURN || !stays);
    if (move->may_return && returns_to(guest, arrival)) {
        pop(thread);
        return;
    }
    if (calls) {
        make_room(guest);
        slots_of(current);
        move->return_address = frame_word(after);
        enter(move, current,
              transfer->place->key.function == current->function ? transfer->place : NULL,
              arrival->function, ENTRY_CALL);
        /* Such a call back into a caller is to a veneer, as glibc's for main in aarch64's _start.
         */
        move->to_stub =
            arrival->stub == STUB_SURELY || (!arrival->is_entry && move->arc->recursive);
    } else if (stays) {
        move->to = current;
        move->to_stub = move->from_stub;
    } else {
        unwinds = jump(guest, move, arrival, kind == GUEST_RETURN);
    }
    go_on(thread, move);
    move->to = unwinds ? NULL : move->to;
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

static void note_left(const Context *from, const Context *to)
{
    for (; from->function->kind == FUNCTION_TCG && !context_is_within(to, from);
         from = from->parent) {
        if (!from->recursive && from->mode.enabled) {
            watch_hooks.left(from->function);
        }
    }
}

static Move *move_for(const Context *from, ULong pc, Int transfer)
{
    return &moves[((Addr)from + (pc << 20) + ((ULong)transfer << 8)) * 0x9e3779b97f4a7c15ULL >>
                  (64 - MOVE_BITS)];
}

static void arrive(Thread *thread, const GuestArrival *arrival)
{
    Context *from = thread->guest_stack->current;
    Move move = {.from = from,
                 .function = arrival->function,
                 .pc = arrival->pc,
                 .transfer = thread_regs.guest_transfer,
                 .sweeps = contexts_sweeps,
                 .from_stub = thread->in_guest_stub};

    follow(thread, &move, arrival, take_transfer(arrival->pc));
    move.takes_transfer = !thread_regs.guest_transfer;
    if (options.watches[WATCH_DUMP_AFTER]) {
        note_left(from, thread->guest_stack->current);
    }
    *move_for(from, move.pc, move.transfer) = move;
}

static Bool move_again(Thread *thread, const GuestArrival *arrival)
{
    const Stack *guest = thread->guest_stack;
    const Move *move = move_for(guest->current, arrival->pc, thread_regs.guest_transfer);

    if (move->from != guest->current || move->function != arrival->function ||
        move->pc != arrival->pc || move->transfer != thread_regs.guest_transfer ||
        move->sweeps != contexts_sweeps || move->from_stub != thread->in_guest_stub) {
        return False;
    }
    if (move->may_return && returns_to(guest, arrival)) {
        pop(thread);
    } else if (move->to && move->to->slots && move->from->slots &&
               guest->top - guest->frames < MIN(guest->capacity - 1, MOST_FRAMES)) {
        go_on(thread, move);
    } else {
        return False;
    }
    thread_regs.guest_transfer = move->takes_transfer ? 0 : move->transfer;
    return True;
}

Bool guest_stack_arrive_again(const GuestArrival *arrival)
{
    Thread *thread = thread_running;
    const Stack *guest = thread->guest_stack;

    if (!guest || options.watches[WATCH_DUMP_AFTER]) {
        return False;
    }
    if (guest_transfer_is_return(thread_regs.guest_transfer) && returns_to(guest, arrival)) {
        pop(thread);
        thread_regs.guest_transfer = 0;
    } else if (!move_again(thread, arrival)) {
        return False;
    }
    thread_regs.slots = guest->current->slots;
    return True;
}

void guest_stack_arrive(Thread *thread, const GuestArrival *arrival)
{
    Context *prologue = thread->stack->current;

    if (thread->guest_stack) {
        arrive(thread, arrival);
    } else {
        Move first = {0};

        thread->guest_stack = stack_new(thread->stack->mode);
        stack_push(thread->guest_stack, FRAME_BASE, 0, 0, prologue);
        enter(&first, prologue->parent, prologue->site, arrival->function, prologue->entry);
        go_on(thread, &first);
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
            arrive(thread, &arrival);
        }
    }
    return thread->guest_stack->current;
}
