/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/timeline.h"

#include "base/names.h"
#include "base/notes.h"
#include "count/progress.h"
#include "count/thread.h"
#include "qemu/guest-bytes.h"
#include "qemu/target.h"

enum {
    SHORTEST_INTERVAL_GI = 4000000,
    SHORTEST_INTERVAL_IR = 256000000,
    MOST_INTERVALS = 32, /* as in cli/format/timeline.h */
    /* The guest functions that are kept for each interval, mark and process of the guest. */
    FUNCTIONS_IN_SYSTEM_MODE = 64,
    FUNCTIONS_IN_USER_MODE = 8,
    MOST_MOMENTS = 20000,
    CACHED_COSTS = 512,
};

/* A guest function's cost among its rivals for a place. */
typedef struct {
    TimedCost key;
    ULong ir;
    Bool is_kept;
} Rival;

static Bool counts_gi;
static ULong origin;
static ULong length;
static ULong start; /* of the interval in hand */
static const HChar *mark;
static XArray *moments;

static Word costs_differ(const void *a, const void *b)
{
    const TimedCost *left = a;
    const TimedCost *right = b;

    return left->guest != right->guest || left->cause != right->cause ||
           left->start != right->start || left->mark != right->mark ||
           !threads_equal(left->thread, right->thread) || left->vcpu != right->vcpu ||
           left->guest_process != right->guest_process || left->phase != right->phase ||
           left->privilege != right->privilege;
}

static Word pages_differ(const void *a, const void *b)
{
    const GuestPage *left = a;
    const GuestPage *right = b;

    return left->guest_process != right->guest_process ||
           left->function->file != right->function->file;
}

static Table recent = {.differ = costs_differ}; /* of the interval in hand, with every function */
static Table earlier = {.differ = costs_differ};
static Table pages = {.differ = pages_differ};

static TimedCost *cached[CACHED_COSTS]; /* of `recent`, to spare a search */

static void *find(Table *table, TimedCost key, SizeT more_bytes)
{
    key.node.key = hash_word(hash_word(key.start + key.phase, (UWord)key.guest + (UWord)key.cause),
                             (UWord)key.mark + (key.guest_process << 16) + (key.vcpu << 8) +
                                 key.thread.number);
    key.calls = 0;
    return table_intern(table, &key, sizeof key, more_bytes);
}

static TimedCost *find_recent(Mode mode, Phase phase, Function *guest, const Label *cause)
{
    TimedCost **known = &cached[hash_word((UWord)guest + phase, (UWord)cause) % CACHED_COSTS];
    TimedCost key = {.start = start,
                     .mark = mark,
                     .cause = cause,
                     .guest = guest,
                     .thread = mode.thread,
                     .guest_process = mode.guest_process,
                     .vcpu = mode.vcpu,
                     .phase = phase};

    if (!*known || costs_differ(*known, &key)) {
        *known = find(&recent, key, cost_bytes());
    }
    return *known;
}

static void clear_recent(void)
{
    table_clear(&recent);
    VG_(memset)(cached, 0, sizeof cached);
}

static ULong clock_value(void)
{
    return counts_gi ? thread_regs.progress : thread_regs.steps;
}

void timeline_start(void)
{
    counts_gi = program.mode != QEMU_NONE;
    origin = clock_value();
    length = counts_gi ? SHORTEST_INTERVAL_GI : SHORTEST_INTERVAL_IR;
    start = 0;
}

void timeline_zero(void)
{
    clear_recent();
    table_clear(&earlier);
    table_clear(&pages);
    array_free(moments);
    moments = NULL;
}

Bool timeline_counts_gi(void)
{
    return counts_gi;
}

ULong timeline_now(void)
{
    return clock_value() - origin;
}

ULong timeline_interval_length(void)
{
    return length;
}

ULong timeline_time_left(void)
{
    return start + length - MIN(start + length, timeline_now());
}

void timeline_add(Mode mode, Phase phase, Function *guest, const ULong *cost)
{
    cost_add(find_recent(mode, phase, guest, NULL)->cost, cost);
}

void timeline_add_cause(const Label *cause, Mode mode, ULong calls, ULong ir)
{
    TimedCost *sum = find_recent(mode, 0, NULL, cause);

    sum->calls += calls;
    sum->cost[EVENT_IR] += ir;
}

static Rival *rival_of(Table *rivals, const TimedCost *timed)
{
    TimedCost key = {.start = timed->start - timed->start % length,
                     .mark = timed->mark,
                     .guest = timed->guest,
                     .guest_process = timed->guest_process};

    return find(rivals, key, sizeof(Rival) - sizeof key);
}

static Int order_contests(const TimedCost *a, const TimedCost *b)
{
    return a->start != b->start ? ORDER(a->start, b->start)
           : a->mark != b->mark ? ORDER(a->mark, b->mark)
                                : ORDER(a->guest_process, b->guest_process);
}

static Int order_rivals(const void *a, const void *b)
{
    const Rival *left = *(const Rival *const *)a;
    const Rival *right = *(const Rival *const *)b;
    Int order = order_contests(&left->key, &right->key);

    order = order ? order : ORDER(right->ir, left->ir);
    return order ? order : function_order(left->key.guest, right->key.guest);
}

static void choose_functions(Table *rivals, const Table *from)
{
    UInt most = program.mode == QEMU_SYSTEM ? FUNCTIONS_IN_SYSTEM_MODE : FUNCTIONS_IN_USER_MODE;
    const Rival *last = NULL;
    UInt rank = 0;

    for (Word i = 0; i < array_size(from->all); i++) {
        const TimedCost *timed = list_at(from->all, i);

        if (timed->guest) {
            rival_of(rivals, timed)->ir += timed->cost[EVENT_IR];
        }
    }
    array_sort(rivals->all, order_rivals);
    for (Word i = 0; i < array_size(rivals->all); i++) {
        Rival *rival = list_at(rivals->all, i);

        rank = last && !order_contests(&last->key, &rival->key) ? rank + 1 : 0;
        rival->is_kept = rank < most;
        last = rival;
    }
}

static void note_page(const TimedCost *timed)
{
    Function *guest = timed->guest;

    if (timed->guest_process && starts_with(guest->file, GUEST_PAGE_PREFIX)) {
        GuestPage page = {{NULL, hash_word((UWord)guest->file, timed->guest_process)},
                          guest,
                          timed->guest_process};

        table_intern(&pages, &page, sizeof page, 0);
    }
}

/* Adds one table to another, in intervals of the present length, and with few guest functions. */
static void fold(const Table *from, Table *to)
{
    Table rivals = {.differ = costs_differ};

    choose_functions(&rivals, from);
    for (Word i = 0; i < array_size(from->all); i++) {
        const TimedCost *timed = list_at(from->all, i);
        TimedCost key = *timed;

        key.start -= key.start % length;
        if (key.guest && !key.privilege) {
            key.privilege = IN_GUEST_CODE | target_privileges_of(key.guest);
            note_page(timed);
        }
        key.guest = key.guest && rival_of(&rivals, timed)->is_kept ? key.guest : NULL;

        TimedCost *sum = find(to, key, cost_bytes());

        sum->calls += timed->calls;
        cost_add(sum->cost, timed->cost);
    }
    table_clear(&rivals);
}

void timeline_end_interval(void)
{
    fold(&recent, &earlier);
    clear_recent();
    while (timeline_now() / length >= MOST_INTERVALS) {
        Table merged = {.differ = costs_differ};

        length *= 2;
        fold(&earlier, &merged);
        table_clear(&earlier);
        earlier = merged;
    }
    start = timeline_now() - timeline_now() % length;
}

static void add_moment(const HChar *text, Bool is_mark)
{
    if (array_size(moments) >= MOST_MOMENTS) {
        note_warning("the timeline has room for %d marks and lines, and lacks the later ones. "
                     "Their costs are whole.",
                     MOST_MOMENTS);
        return;
    }
    moments = moments ? moments : array_new("tcgprof.moments", sizeof(Moment));
    VG_(addToXA)(moments, &(Moment){timeline_now(), name_intern(text), is_mark});
}

void timeline_mark(const HChar *text)
{
    SizeT end = VG_(strlen)(text);

    /* A prompt ends in a space, which a profile would show as an escape. */
    while (end > 1 && text[end - 1] == ' ') {
        end--;
    }
    mark = name_prefix(text, end);
    add_moment(mark, True);
}

void timeline_note_line(const HChar *text)
{
    add_moment(text, False);
}

/* A guest instruction that faults is taken back, perhaps only after its interval has ended. */
static void cancel_debt(const Table *costs, TimedCost *debtor)
{
    for (Word i = array_size(costs->all) - 1; i >= 0 && (Long)debtor->cost[EVENT_GI] < 0; i--) {
        TimedCost *other = list_at(costs->all, i);

        if (threads_equal(other->thread, debtor->thread) && other->start <= debtor->start &&
            (Long)other->cost[EVENT_GI] > 0) {
            ULong amount = MIN(other->cost[EVENT_GI], -debtor->cost[EVENT_GI]);

            other->cost[EVENT_GI] -= amount;
            debtor->cost[EVENT_GI] += amount;
        }
    }
}

void timeline_costs(Table *costs)
{
    *costs = (Table){.differ = costs_differ};
    fold(&earlier, costs);
    fold(&recent, costs);
    for (Word i = 0; i < array_size(costs->all); i++) {
        cancel_debt(costs, list_at(costs->all, i));
    }
}

const XArray *timeline_moments(void)
{
    return moments;
}

const XArray *timeline_guest_pages(void)
{
    return pages.all;
}
