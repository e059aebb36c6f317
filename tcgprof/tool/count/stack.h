/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Shadow stacks. A thread runs on one at a time, and those of waiting coroutines are parked.
 *
 * Instrumented code pushes and pops frames without looking for the end of the array. Each call that
 * it makes by itself leads deeper into the tree of contexts, so stack_reserve() can leave room.
 */
#ifndef TCGPROF_COUNT_STACK_H
#define TCGPROF_COUNT_STACK_H

#include "count/slots.h"
#include "host/host.h"

/* Kept in the top bits of a frame's return address, so that no return matches it. */
typedef enum {
    FRAME_CALL = 0,
    FRAME_BASE = 0xb5e1,     /* under a thread, coroutine or signal handler */
    FRAME_SIGNAL = 0xb5e2,   /* what a signal interrupted */
    FRAME_WATCH = 0xb5e3,    /* holds a watched function itself, above the frame of its call */
    FRAME_ODD_CALL = 0xb5e4, /* its return address is in another function than the call */
    FRAME_GUEST = 0xb5e5,    /* a call on the guest's own stack */
} FrameKind;

#define FRAME_KIND_SHIFT 48
#define FRAME_ADDRESS_MASK ((1ULL << FRAME_KIND_SHIFT) - 1)

/* Added to `sp` for a pushed call, which is from a slow path: its guest instruction restarts if it
 * is cut short.
 */
#define FRAME_RESTARTS 1

typedef union {
    ULong *slots;
    Context *context; /* only between stacks_detach() and stacks_attach() */
} Held;

typedef struct {
    const void *resume; /* for the engine: where its own code goes on after the return */
    Held caller;
    Addr sp; /* the program's, at the callee's first instruction */
    Addr return_address;
} Frame;

/* The `resume` of a frame that the engine did not push itself. */
extern const void *frame_default_resume;

typedef struct {
    Frame *frames; /* the first is a base */
    Frame *top;
    Word capacity;
    Context *current; /* NULL until it has begun */
    Mode mode;        /* that its contexts' roots have */
    Bool started;     /* whether QEMU had when it was last moved */
} Stack;

static inline FrameKind frame_kind(const Frame *frame)
{
    return frame->return_address >> FRAME_KIND_SHIFT;
}

static inline Addr frame_address(const Frame *frame)
{
    return frame->return_address & FRAME_ADDRESS_MASK;
}

/* The program's stack pointer once the call has returned. */
static inline Addr frame_sp_after(const Frame *frame)
{
    return (frame->sp & ~(Addr)FRAME_RESTARTS) + HOST_RETURN_ADDRESS_BYTES;
}

Stack *stack_new(Mode mode);
void stack_free(Stack *stack);

void stack_reserve(Stack *stack);
void stack_push(Stack *stack, FrameKind kind, Addr address, Addr sp, Context *caller);

/* Gives every context on the stack a root with this mode. */
void stack_move(Stack *stack, Mode mode);

/* Moves each context on the stack that is within `from` to the same path from `to`. */
void stack_graft(Stack *stack, const Context *from, Context *to);

/* The same for one context. */
Context *context_grafted(Context *context, const Context *from, Context *to);

/* Whether a context runs the code of `function`. Guest functions all count as one. */
Bool context_runs(const Context *context, const Function *function);

/* The context that runs `function`, among this one and those that jumped to it. */
Context *context_resumed(Context *context, const Function *function);

/*
 * The frame that is left when the program goes on in `function` with this stack pointer. With a
 * NULL function, any will do. NULL if there is none.
 */
Frame *stack_find(const Stack *stack, const Function *function, Addr sp);

/* Keeps a stack for later; the oldest go when there are too many. */
void stack_park(Stack *stack);

/* Takes the parked stack in which stack_find() succeeds, or which waits in `function` itself. */
Stack *stack_unpark(const Function *function, Addr sp);

/* Gives every frame the default `resume`. */
void stacks_forget_resumes(void);

/* While stacks are detached, frames hold contexts, and so slots can be released. */
void stacks_detach(Bool pin);
void stacks_attach(void);

#endif
