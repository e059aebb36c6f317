/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/spin.h"

#include "pub_tool_threadstate.h"

#include "count/accounts.h"
#include "count/progress.h"
#include "count/thread.h"
#include "qemu/landmarks/kinds.h"
#include "qemu/tb-index.h"
#include "host/tcg.h"
#include "valgrind/core.h"

enum {
    /* The next look comes after this share of the time since the last spin, within these bounds. */
    REST_DIVISOR = 8,
    SHORTEST_REST_STEPS = 256,
    LONGEST_REST_STEPS = 1 << 20,
    /* A look ends after this many loops of any code, or this many changes to the registers. */
    MOST_STOPS = 24,
    MOST_CHANGES = 2,
    /* Every target has its general registers at the start of env, and its vectors soon after. */
    GENERAL_BYTES = 512,
    ALL_REGISTER_BYTES = 16384,
    /* A longer way from a hint to the same hint is work, and not one more pass of a spin. */
    LONGEST_PASS_GI = 64,
    /*
     * A loop that frees a lock and takes it again looks like a spin, and would always stop with the
     * lock held. So one in this many turns of a spin runs on, to end wherever another turn would.
     */
    TURNS_PER_WHOLE_TURN = 64,
    WHOLE_TURN_STEPS = 1 << 23,
};

/* What is known of one thread. Its times leave out the turns of the others. */
typedef struct {
    ULong steps_away;
    ULong progress_away;
    ULong steps_at_stop;
    ULong progress_at_stop;
    ULong rest_from; /* when its last spin began or ended */
    ULong due;

    UInt stops; /* in this look */
    UInt changes;
    Addr anchor; /* the TB that the loop must come back to, or 0 */
    ULong anchor_steps;
    ULong digest; /* of this many bytes of the registers there */
    UInt digest_bytes;
    Bool is_spinning; /* the last look found it so */
    UInt turns;       /* that have begun within this spin */

    ULong hint_steps; /* at the last, or 0 */
    ULong hint_progress;
    Bool is_after_hint;
} Spinner;

ULong spin_due = ~0ULL;

static Spinner *spinners;
static Spinner *spinner; /* the running thread's */

static Bool has_handed_over; /* the running thread, with no other running since */

Bool spin_hands_over_again(void)
{
    Bool is_again = has_handed_over;

    has_handed_over = True;
    return is_again;
}

static ULong own_steps(void)
{
    return thread_regs.steps - spinner->steps_away;
}

static void look_at(ULong steps)
{
    spinner->due = steps;
    spin_due = steps + spinner->steps_away;
    thread_regs.look_due = MIN(thread_regs.look_due, spin_due);
}

void spin_thread_runs(ThreadId tid)
{
    if (program.mode == QEMU_NONE || (spinner && spinner == &spinners[tid])) {
        return;
    }
    if (spinner) {
        spinner->steps_at_stop = thread_regs.steps;
        spinner->progress_at_stop = thread_regs.progress;
    } else {
        spinners = VG_(calloc)("tcgprof.spinners", VG_N_THREADS, sizeof *spinners);
    }
    spinner = &spinners[tid];
    has_handed_over = False;
    spinner->steps_away += thread_regs.steps - spinner->steps_at_stop;
    spinner->progress_away += thread_regs.progress - spinner->progress_at_stop;
    spinner->turns += spinner->is_spinning;
    look_at(!spinner->is_spinning
                ? spinner->due
                : own_steps() + (spinner->turns % TURNS_PER_WHOLE_TURN ? 0 : WHOLE_TURN_STEPS));
}

static void count(const Tb *tb, const HChar *text, ULong calls, ULong ir)
{
    const Context *context = context_of(thread_regs.slots);

    if (options.causes && tb && context_counts(context)) {
        accounts_add(&(Label){.kind = &spin_kind, .text = text},
                     tb->hint == text
                         ? tb_row_at(tb, tb->code.start + tb->hint_start)->place->key.function
                         : tb->rows[0].place->key.function,
                     context->mode, calls, ir);
    }
}

void spin_hinted(const Tb *tb)
{
    ULong progress = thread_regs.progress - spinner->progress_away;
    Bool is_pass = spinner->hint_steps && progress - spinner->hint_progress <= LONGEST_PASS_GI;

    count(tb, tb->hint, 1, is_pass ? own_steps() - spinner->hint_steps : 0);
    spinner->hint_steps = own_steps();
    spinner->hint_progress = progress;
    spinner->is_after_hint = True;
    look_at(own_steps());
}

static Bool end_look(Bool spins)
{
    ULong rest = (own_steps() - spinner->rest_from) / REST_DIVISOR;

    spinner->stops = spinner->changes = 0;
    spinner->anchor = spinner->is_spinning ? spinner->anchor : 0;
    look_at(own_steps() + MIN(MAX(rest, SHORTEST_REST_STEPS), LONGEST_REST_STEPS));
    return spins;
}

static void set_spinning(Bool is_spinning)
{
    spinner->rest_from = is_spinning != spinner->is_spinning ? own_steps() : spinner->rest_from;
    spinner->is_spinning = is_spinning;
    spinner->turns = is_spinning ? spinner->turns : 0;
}

static ULong digest_registers(UInt bytes)
{
    const ULong *words = (const ULong *)tcg_env(thread_running->tid);
    ULong digest = 0;

    while (bytes && !core_readable((Addr)words, bytes)) {
        bytes /= 2;
    }
    for (UInt i = 0; i < bytes / sizeof *words; i++) {
        digest += hash_word(i, words[i]);
    }
    return digest;
}

static void drop_anchor(Addr tb, UInt bytes)
{
    spinner->anchor = tb;
    spinner->digest_bytes = bytes;
    spinner->digest = digest_registers(bytes);
}

Bool spin_look(Addr tb)
{
    if (thread_regs.steps < spin_due) {
        return False;
    }
    if (spinner->is_after_hint) {
        spinner->is_after_hint = False;
        set_spinning(False);
        return end_look(True);
    }
    if (tb && tb == spinner->anchor && digest_registers(spinner->digest_bytes) == spinner->digest) {
        if (spinner->digest_bytes == ALL_REGISTER_BYTES) {
            count(tb_index_known(tb), "loop that changes no register", !spinner->is_spinning,
                  own_steps() - spinner->anchor_steps);
            spinner->anchor_steps = own_steps();
            set_spinning(True);
            return end_look(True);
        }
        drop_anchor(tb, ALL_REGISTER_BYTES);
    } else if (tb && (!spinner->anchor || tb == spinner->anchor)) {
        spinner->changes += spinner->anchor && !spinner->is_spinning;
        spinner->anchor_steps = own_steps();
        set_spinning(False);
        drop_anchor(tb, GENERAL_BYTES);
    }
    if (++spinner->stops > MOST_STOPS || spinner->changes >= MOST_CHANGES) {
        set_spinning(False);
        return end_look(False);
    }
    return False;
}
