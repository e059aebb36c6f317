/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/causes/paths.h"

#include "qemu/buffer.h"

#define MOST_CALLERS 24
#define RECENT_PATHS 8192

typedef struct {
    const PathLandmark *landmark;
    const Context *caller;
    UInt mark;
    UInt epoch;
    Cell *cell;
} RecentPath;

static XArray *landmarks;
static RecentPath recents[RECENT_PATHS];
static UInt epoch; /* changes whenever a context is freed */

void paths_add(const LandmarkSite *site, const Function *function)
{
    PathLandmark *landmark = VG_(perm_malloc)(sizeof *landmark, vg_alignof(PathLandmark));

    *landmark = (PathLandmark){site, function, 0};
    list_add(&landmarks, landmark);
}

PathLandmark *paths_of_kind(const CauseKind *kind)
{
    for (Word i = 0; i < array_size(landmarks); i++) {
        PathLandmark *landmark = list_at(landmarks, i);

        if (landmark->site->kind == kind) {
            return landmark;
        }
    }
    return NULL;
}

static Bool is_host(const Context *context)
{
    return context->parent && context->function->kind != FUNCTION_TCG;
}

const Function *const *paths_callers(const Context *caller)
{
    static const Function *callers[MOST_CALLERS + 1];
    UInt count = 0;

    for (; is_host(caller) && count < MOST_CALLERS; caller = caller->parent) {
        callers[count++] = caller->function;
    }
    callers[count] = NULL;
    return callers;
}

static Cell *find_cell(const PathLandmark *landmark, const Context *caller, UInt mark)
{
    const HChar *label = landmark->site->landmark->by_path(paths_callers(caller), mark);

    while (is_host(caller)) {
        caller = caller->parent;
    }
    return label ? cell_for(&landmark->site->kind->cells, label,
                            caller->parent ? caller->function : NULL)
                 : NULL;
}

Cell *paths_cell(const PathLandmark *landmark, const Context *caller, UInt mark)
{
    RecentPath *recent = &recents[hash_word(mark, (UWord)caller) % RECENT_PATHS];

    if (recent->caller != caller || recent->landmark != landmark || recent->mark != mark ||
        recent->epoch != epoch) {
        *recent = (RecentPath){landmark, caller, mark, epoch, find_cell(landmark, caller, mark)};
    }
    return recent->cell;
}

Cell *paths_cell_around(const PathLandmark *landmark, const Context *context)
{
    for (; landmark && is_host(context); context = context->parent) {
        if (context->function == landmark->function) {
            return paths_cell(landmark, context->parent,
                              context->entry > ENTRY_MARKED ? context->entry - ENTRY_MARKED : 0);
        }
    }
    return NULL;
}

void paths_mark(Plan *plan, Tb *tb)
{
    Addr callee = tcg_callee(&plan->insn);
    Function *function =
        callee && !range_holds(buffer.bounds, callee) ? origin_target(callee).function : NULL;

    /* It is added to the list when its code is made. */
    const FunctionCode *code = function ? code_of(function) : NULL;

    for (Word i = 0; code && i < array_size(landmarks); i++) {
        const PathLandmark *landmark = list_at(landmarks, i);

        if (landmark->function == function && landmark->site->landmark->mark) {
            plan->mark = landmark->site->landmark->mark(tb->code.start);
        }
    }
}

static void add(CellSum *sum, const PathLandmark *landmark, const Context *context)
{
    sum->cost += (Long)context->cost[EVENT_IR];
    if (context->function == landmark->function && context_counts(context)) {
        sum->calls += (Long)context->calls;
    }
}

/* What lay beneath it has been merged into it. */
void paths_retire(const Context *context)
{
    for (Word i = 0; i < array_size(landmarks); i++) {
        const PathLandmark *landmark = list_at(landmarks, i);
        Cell *cell =
            context->function == landmark->function ? paths_cell_around(landmark, context) : NULL;

        if (cell) {
            add(&cell->sum, landmark, context);
        }
    }
    epoch++;
}

void paths_add_to_totals(void)
{
    for (Word i = 0; i < array_size(landmarks); i++) {
        for (Word j = 0; j < array_size(contexts_all()); j++) {
            const Context *context = list_at(contexts_all(), j);
            Cell *cell = paths_cell_around(list_at(landmarks, i), context);

            if (cell) {
                add(&cell->total, list_at(landmarks, i), context);
            }
        }
    }
}
