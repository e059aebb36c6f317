/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/stack.h"

#include "base/notes.h"
#include "qemu/program.h"

enum {
    MOST_PARKED = 1024,
    SPARE_FRAMES = 8,
    LARGEST_FRAME_BYTES = 8 << 20,
    RECENT_MOVES = 512,
};

/* The main loop's stack moves at each entry to generated code, and at each exit. */
typedef struct {
    const Context *from;
    Mode mode;
    UInt sweeps;
    Context *to;
} RecentMove;

const void *frame_default_resume;

static XArray *stacks;
static XArray *parked; /* oldest first */

static void remove_from(XArray *list, const Stack *stack)
{
    for (Word i = array_size(list) - 1; i >= 0; i--) {
        if (list_at(list, i) == stack) {
            VG_(removeIndexXA)(list, i);
            return;
        }
    }
}

Stack *stack_new(Mode mode)
{
    Stack *stack = VG_(calloc)("tcgprof.stack", 1, sizeof *stack);

    stack->mode = mode;
    stack->started = program.started;
    stack->capacity = SPARE_FRAMES;
    stack->frames = VG_(malloc)("tcgprof.frames", stack->capacity * sizeof(Frame));
    stack->top = stack->frames - 1;
    list_add(&stacks, stack);
    return stack;
}

void stack_free(Stack *stack)
{
    remove_from(stacks, stack);
    VG_(free)(stack->frames);
    VG_(free)(stack);
}

/* A call that never returns, such as one made to read the pc, leaves a frame behind. */
static void drop_dead_frames(Stack *stack)
{
    Frame *last = stack->frames;

    for (const Frame *frame = last + 1; frame <= stack->top; frame++) {
        while (frame_kind(frame) == FRAME_CALL && frame_kind(last) == FRAME_CALL &&
               last->sp <= frame->sp) {
            last--;
        }
        *++last = *frame;
    }
    stack->top = MIN(stack->top, last);
}

void stack_reserve(Stack *stack)
{
    Word room = contexts_max_depth() + SPARE_FRAMES;

    if (stack->top - stack->frames + room < stack->capacity) {
        return;
    }
    drop_dead_frames(stack);

    Word top = stack->top - stack->frames;

    stack->capacity = MAX(stack->capacity, 2 * (top + room));
    stack->frames = VG_(realloc)("tcgprof.frames", stack->frames, stack->capacity * sizeof(Frame));
    stack->top = stack->frames + top;
}

void stack_push(Stack *stack, FrameKind kind, Addr address, Addr sp, Context *caller)
{
    tl_assert(address <= FRAME_ADDRESS_MASK);
    stack_reserve(stack);
    *++stack->top = (Frame){
        frame_default_resume, {slots_of(caller)}, sp, (Addr)kind << FRAME_KIND_SHIFT | address};
}

Context *context_grafted(Context *context, const Context *from, Context *to)
{
    static XArray *path;

    if (!context_is_within(context, from)) {
        return context;
    }
    for (; context != from; context = context->parent) {
        list_add(&path, context);
    }
    for (Word i = array_size(path) - 1; i >= 0; i--) {
        to = context_led_to(context_like(list_at(path, i), to));
        VG_(dropTailXA)(path, 1);
    }
    return to;
}

void stack_graft(Stack *stack, const Context *from, Context *to)
{
    if (!context_is_within(stack->current, from)) {
        return;
    }
    for (Frame *frame = stack->top; frame >= stack->frames; frame--) {
        frame->caller.slots = slots_of(context_grafted(context_of(frame->caller.slots), from, to));
    }
    stack->current = context_grafted(stack->current, from, to);
}

/* The same path, from a root with another mode; and out of `init` if QEMU has started. */
static Context *moved(Context *context, Mode mode)
{
    static RecentMove recents[RECENT_MOVES];
    RecentMove *recent =
        &recents[hash_word((UWord)mode.labels + mode.guest_process, (UWord)context) % RECENT_MOVES];

    if (recent->from != context || !modes_equal(recent->mode, mode) ||
        recent->sweeps != contexts_sweeps || recent->to->phase == PHASE_INIT) {
        const Context *root = context;

        while (root->parent) {
            root = root->parent;
        }
        Phase phase = root->phase == PHASE_INIT ? phase_at_root(False) : (Phase)root->phase;
        *recent = (RecentMove){context, mode, contexts_sweeps,
                               context_grafted(context, root, context_root(mode, phase))};
    }
    return recent->to;
}

void stack_move(Stack *stack, Mode mode)
{
    if (stack->started == program.started && modes_equal(stack->mode, mode)) {
        return;
    }
    stack->started = program.started;
    stack->mode = mode;
    for (Frame *frame = stack->frames; frame <= stack->top; frame++) {
        frame->caller.slots = slots_of(moved(context_of(frame->caller.slots), mode));
    }
    if (stack->current) {
        stack->current = moved(stack->current, mode);
    }
}

Bool context_runs(const Context *context, const Function *function)
{
    return context->function == function ||
           (context->function->kind == FUNCTION_TCG && function->kind == FUNCTION_TCG);
}

Context *context_resumed(Context *context, const Function *function)
{
    while (!context_runs(context, function)) {
        if (context->entry != ENTRY_JUMP) {
            return NULL;
        }
        context = context->parent;
    }
    return context;
}

Frame *stack_find(const Stack *stack, const Function *function, Addr sp)
{
    for (Frame *frame = stack->top; frame > stack->frames; frame--) {
        FrameKind kind = frame_kind(frame);

        if (frame_sp_after(frame) > sp || sp > frame[-1].sp || kind == FRAME_BASE ||
            kind == FRAME_WATCH) {
            continue;
        }
        if (function ? context_resumed(context_of(frame->caller.slots), function) != NULL
                     : frame[-1].sp - frame->sp <= LARGEST_FRAME_BYTES) {
            return frame;
        }
    }
    return NULL;
}

void stack_park(Stack *stack)
{
    if (array_size(parked) == MOST_PARKED) {
        note_warning("Over %d coroutines were left waiting. The oldest were forgotten, and if one "
                     "ran again its callers are missing.",
                     MOST_PARKED);
        stack_free(list_at(parked, 0));
        VG_(removeIndexXA)(parked, 0);
    }
    list_add(&parked, stack);
}

Stack *stack_unpark(const Function *function, Addr sp)
{
    for (Word i = array_size(parked) - 1; i >= 0; i--) {
        Stack *stack = list_at(parked, i);

        if (stack_find(stack, function, sp) ||
            (stack->top->sp == sp && context_resumed(stack->current, function))) {
            VG_(removeIndexXA)(parked, i);
            return stack;
        }
    }
    return NULL;
}

void stacks_forget_resumes(void)
{
    for (Word i = 0; i < array_size(stacks); i++) {
        Stack *stack = list_at(stacks, i);

        for (Frame *frame = stack->frames; frame <= stack->top; frame++) {
            frame->resume = frame_default_resume;
        }
    }
}

void stacks_detach(Bool pin)
{
    for (Word i = 0; i < array_size(stacks); i++) {
        Stack *stack = list_at(stacks, i);

        for (Frame *frame = stack->frames; frame <= stack->top; frame++) {
            frame->caller.context = context_of(frame->caller.slots);
            frame->caller.context->pinned = pin;
        }
        if (stack->current) {
            stack->current->pinned = pin;
        }
    }
}

void stacks_attach(void)
{
    for (Word i = 0; i < array_size(stacks); i++) {
        Stack *stack = list_at(stacks, i);

        for (Frame *frame = stack->frames; frame <= stack->top; frame++) {
            frame->caller.slots = slots_of(frame->caller.context);
        }
    }
}
