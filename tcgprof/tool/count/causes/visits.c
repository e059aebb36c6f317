/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/causes/visits.h"

#include "pub_tool_threadstate.h"

#include "count/causes/paths.h"
#include "count/guest.h"

#define REGISTER_ARGUMENTS 6

typedef struct OpenVisit {
    Visit visit;
    struct OpenVisit *below; /* on its thread's list, or among the spare ones */
    Cell *around;            /* whose contexts hold this cost too, or NULL */
    ULong start;             /* thread_steps() */
    ULong taken_out;         /* by the visits within it */
    Bool collects;
    Bool was_counted;
} OpenVisit;

static OpenVisit **open_visits; /* by thread, innermost first */
static OpenVisit *spare;

/* The link to the thread's innermost visit to a landmark. It points to NULL if there is none. */
static OpenVisit **find(const Thread *thread, const Landmark *landmark)
{
    OpenVisit **link = &open_visits[thread->tid];

    while (*link && (*link)->visit.landmark != landmark) {
        link = &(*link)->below;
    }
    return link;
}

static Visit *innermost_of_kind(OpenVisit *open, const CauseKind *kind)
{
    while (open && open->visit.kind != kind) {
        open = open->below;
    }
    return open ? &open->visit : NULL;
}

static void read_arguments(Visit *visit)
{
    const UWord *stack = (const UWord *)(VG_(get_SP)(visit->tid) + HOST_RETURN_ADDRESS_BYTES);

    for (UInt i = 0; i < VISIT_ARGUMENTS; i++) {
        visit->arguments[i] =
            i < REGISTER_ARGUMENTS ? host_argument(visit->tid, i) : stack[i - REGISTER_ARGUMENTS];
    }
}

/*
 * Adds a visit so far to a sum or a total, and returns the cost that the one around it is spared.
 * `within` is that of an inner visit which has not ended.
 */
static ULong add(const Thread *thread, const OpenVisit *open, ULong within, Bool to_total)
{
    const Visit *visit = &open->visit;
    /* After a zeroing in a signal handler, the handler's steps are taken back. */
    Long steps = MAX((Long)(thread_steps(thread) - open->start), 0);
    Long taken_out = (Long)(open->taken_out + within);

    if (!visit->label) {
        return visit->landmark->flags & LANDMARK_APART ? steps : taken_out;
    }
    if (open->collects) {
        Cell *cell = cell_for(&visit->kind->cells, visit->label, visit->guest);
        CellSum *sum = to_total ? &cell->total : &cell->sum;

        sum->calls += visit->counts && !open->was_counted;
        sum->cost += steps - taken_out;
        if (open->around) {
            (to_total ? &open->around->total : &open->around->sum)->cost -= steps;
        }
    }
    return steps;
}

static void end(const Thread *thread, OpenVisit **link)
{
    OpenVisit *open = *link;
    ULong cost = add(thread, open, 0, False);

    if (open->visit.outer) {
        ((OpenVisit *)open->visit.outer)->taken_out += cost;
    }
    /* Among coroutines, the innermost need not end first. */
    for (OpenVisit *inner = open_visits[thread->tid]; inner != open; inner = inner->below) {
        if (inner->visit.outer == &open->visit) {
            inner->visit.outer = open->visit.outer;
        }
    }
    *link = open->below;
    open->below = spare;
    spare = open;
}

static void begin_cost(const Thread *thread, OpenVisit *open)
{
    open->start = thread_steps(thread);
    open->taken_out = 0;
}

static void claim_earlier_call(OpenVisit *open, const Context *caller)
{
    const PathLandmark *earlier = paths_of_kind(open->visit.kind);
    Cell *cell = earlier ? paths_cell(earlier, caller, 0) : NULL;

    if (cell) {
        cell->sum.calls--;
        cell->sum.cost -= (Long)earlier->first_cost;
        open->start -= earlier->first_cost;
    }
}

void visits_enter(Thread *thread, const Context *context, const LandmarkSite *site)
{
    const Landmark *landmark = site->landmark;

    if (!open_visits) {
        open_visits = VG_(calloc)("tcgprof.visits", VG_N_THREADS, sizeof(OpenVisit *));
    }
    if (landmark->flags & LANDMARK_AFTERMATH && *find(thread, landmark)) {
        end(thread, find(thread, landmark));
    }

    OpenVisit *open = spare ? spare : VG_(calloc)("tcgprof.visit", 1, sizeof *open);
    Visit *visit = &open->visit;

    spare = open->below;
    open->below = open_visits[thread->tid];
    open->around = landmark->label ? paths_cell_around(paths_of_kind(site->kind), context) : NULL;
    open->collects = context_counts(context);
    open->was_counted = False;
    open_visits[thread->tid] = open;
    begin_cost(thread, open);

    visit->landmark = landmark;
    visit->kind = site->kind;
    visit->outer = innermost_of_kind(open->below, site->kind);
    visit->host = context->function;
    visit->tid = thread->tid;
    visit->phase = context->phase;
    visit->callers = landmark->flags & LANDMARK_CALLERS ? paths_callers(context->parent) : NULL;
    visit->label = landmark->label;
    visit->counts = !(landmark->flags & LANDMARK_UNCOUNTED);
    visit->guest = landmark->flags & LANDMARK_AFTERMATH ? NULL : guest_responsible(thread);
    visit->claims = False;
    visit->note = 0;
    if (landmark->flags & LANDMARK_ARGUMENTS) {
        read_arguments(visit);
    }
    if (landmark->entered && !site->kind->cells.lack) {
        landmark->entered(visit);
    }
    if (visit->claims && visit->label && open->collects) {
        claim_earlier_call(open, context->parent);
    }
}

void visits_leave(Thread *thread, const Landmark *landmark, Bool returned)
{
    OpenVisit **link = find(thread, landmark);
    OpenVisit *open = *link;

    /* A coroutine has gone on in another thread. */
    if (!open) {
        return;
    }
    if (landmark->left && !open->visit.kind->cells.lack) {
        open->visit.returned = returned;
        open->visit.result = host_result(thread->tid);
        landmark->left(&open->visit);
    }
    if (landmark->flags & LANDMARK_FIRST_CALL) {
        paths_of_kind(open->visit.kind)->first_cost = thread_steps(thread) - open->start;
        code_ask_observers(open->visit.host->code);
    }
    if (landmark->flags & LANDMARK_AFTERMATH) {
        open->visit.guest = guest_responsible(thread);
        open->was_counted = False;
        begin_cost(thread, open);
    } else {
        end(thread, link);
    }
}

void visits_end_thread(Thread *thread)
{
    while (open_visits && open_visits[thread->tid]) {
        end(thread, &open_visits[thread->tid]);
    }
}

/* Adds a visit and those around it. */
static void add_to_totals(const Thread *thread, const Visit *visit)
{
    for (ULong within = 0; visit; visit = visit->outer) {
        within = add(thread, (const OpenVisit *)visit, within, True);
    }
}

void visits_add_to_totals(void)
{
    for (ThreadId tid = 1; open_visits && tid < VG_N_THREADS; tid++) {
        for (const OpenVisit *open = open_visits[tid]; open; open = open->below) {
            if (innermost_of_kind(open_visits[tid], open->visit.kind) == &open->visit) {
                add_to_totals(thread_get(tid), &open->visit);
            }
        }
    }
}

void visits_zero(void)
{
    for (ThreadId tid = 1; open_visits && tid < VG_N_THREADS; tid++) {
        for (OpenVisit *open = open_visits[tid]; open; open = open->below) {
            begin_cost(thread_get(tid), open);
            open->was_counted = open->visit.label != NULL;
        }
    }
}
