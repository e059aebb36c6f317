/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/causes/causes.h"

#include "count/causes/paths.h"
#include "count/causes/visits.h"
#include "count/observer.h"
#include "valgrind/core.h"

static const LandmarkSite *sites; /* by address */
static Word site_count;

/* The first at the function's address, if any is. */
static const LandmarkSite *first_site(const Function *function)
{
    const LandmarkSite *first = sites;

    for (Word count = site_count; count > 1; count -= count / 2) {
        first += first[count / 2 - 1].address < function->address ? count / 2 : 0;
    }
    return first;
}

static Bool is_at(const LandmarkSite *site, const Function *function)
{
    return site < sites + site_count && site->address == function->address;
}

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

    for (const LandmarkSite *site = first_site(function);
         function->object == core_program_path() && is_at(site, function); site++) {
        any |= is_visited(site, function);
    }
    return any;
}

static void entered(Thread *thread, Context *context)
{
    for (const LandmarkSite *site = first_site(context->function); is_at(site, context->function);
         site++) {
        visits_enter(thread, context, site);
    }
}

static void left(Thread *thread, Context *context, Bool returned)
{
    for (const LandmarkSite *site = first_site(context->function); is_at(site, context->function);
         site++) {
        visits_leave(thread, site->landmark, returned);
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
