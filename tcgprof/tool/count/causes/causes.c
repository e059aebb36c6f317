/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/causes/causes.h"

#include "count/causes/paths.h"
#include "count/causes/visits.h"
#include "count/observer.h"
#include "valgrind/core.h"

static const LandmarkSite *sites;
static Word site_count;

static Bool is_visited(const LandmarkSite *site, const Function *function)
{
    if (!site->landmark->by_path) {
        return True;
    }
    if (!paths_of_kind(site->kind)) {
        paths_add(site, function);
    }
    return site->landmark->flags & LANDMARK_FIRST_CALL && !paths_of_kind(site->kind)->first_cost;
}

static Bool watches(const Function *function)
{
    Bool any = False;

    for (Word i = 0; function->object == core_program_path() && i < site_count; i++) {
        any |= sites[i].address == function->address && is_visited(&sites[i], function);
    }
    return any;
}

static void entered(Thread *thread, Context *context)
{
    for (Word i = 0; i < site_count; i++) {
        if (sites[i].address == context->function->address) {
            visits_enter(thread, context, &sites[i]);
        }
    }
}

static void left(Thread *thread, Context *context, Bool returned)
{
    for (Word i = site_count - 1; i >= 0; i--) {
        if (sites[i].address == context->function->address) {
            visits_leave(thread, sites[i].landmark, returned);
        }
    }
}

static void add_to_totals(void)
{
    paths_add_to_totals();
    visits_add_to_totals();
}

void causes_start(void)
{
    static Observer observer = {.watches = watches,
                                .entered = entered,
                                .left = left,
                                .ended = visits_end_thread,
                                .retired = paths_retire,
                                .sees_recursion = True};
    const XArray *found = kinds_locate();

    site_count = array_size(found);
    if (site_count) {
        sites = VG_(indexXA)(found, 0);
        observer.planning = exit_kind.cells.lack ? NULL : paths_mark;
        observer_add(&observer);
        cell_hooks = (CellHooks){add_to_totals, visits_zero};
    }
}
