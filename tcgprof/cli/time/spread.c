/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "time/spread.h"

#include "base/foreach.h"
#include "base/tuple-table.h"
#include "format/build.h"
#include "format/events.h"
#include "format/sampled.h"

/* The thread of what has no stack, such as the kernel's functions. */
#define NAME_NO_STACK "(native run only)"

static const char *only_program(Profile *profile)
{
    const char *program = NULL;

    FOREACH (const Process, process, profile->processes) {
        if (program && process->program != program) {
            return profile_intern(profile, NAME_NO_STACK);
        }
        program = process->program;
    }
    return program;
}

static void spread_to_contexts(Profile *profile, guint event)
{
    g_autofree Division *by_function = g_new0(Division, profile->functions->len);
    Context stackless = {.program = only_program(profile),
                         .thread = profile_intern(profile, NAME_NO_STACK)};

    FOREACH (const Function, function, profile->functions) {
        by_function[function->index].amount = function->self[event];
    }
    FOREACH (const Context, context, profile->contexts) {
        by_function[context->function->index].weight += context->self[0];
    }
    FOREACH (Context, context, profile->contexts) {
        context->self[event] =
            division_take(&by_function[context->function->index], context->self[0]);
    }
    FOREACH (Function, function, profile->functions) {
        if (by_function[function->index].amount > 0) {
            stackless.function = function;
            stackless.phase = !profile->has_phases ? PHASE_NONE
                              : function->is_jit   ? PHASE_JIT
                                                   : PHASE_OTHER;
            profile_add_context(profile, &stackless)->self[event] =
                by_function[function->index].amount;
        }
    }
}

static Division *division_for(GHashTable *table, const char *program, const char *thread,
                              Phase phase)
{
    Division *division = g_hash_table_lookup(table, TUPLE(program, thread, phase));

    if (!division) {
        tuple_table_insert(table, TUPLE(program, thread, phase), division = g_new0(Division, 1));
    }
    return division;
}

static void spread_to_phases(Profile *profile, guint event)
{
    g_autoptr(GHashTable) table = tuple_table_new(g_free);
    GArray *records = profile->records[RECORD_PHASE];

    FOREACH_ITEM (const Record, record, records) {
        division_for(table, record->at.program, record->at.thread, record->at.phase)->weight +=
            record->costs[0];
    }
    FOREACH (const Context, context, profile->contexts) {
        Dimensions at = {
            .program = context->program, .thread = context->thread, .phase = context->phase};

        if (context->self[event] == 0) {
            continue;
        }
        if (!g_hash_table_contains(table, TUPLE(at.program, at.thread, at.phase))) {
            profile_add_record(profile, RECORD_PHASE, &at);
        }
        division_for(table, at.program, at.thread, at.phase)->amount += context->self[event];
    }
    FOREACH_ITEM (Record, record, records) {
        record->costs[event] = division_take(
            division_for(table, record->at.program, record->at.thread, record->at.phase),
            record->costs[0]);
    }
}

/* What `ir` has of `costs`' event, if it is a part of their first. */
static Count part_of(const Count *costs, guint event, Count ir)
{
    return ir ? division_take(&(Division){costs[event], costs[0]}, ir) : 0;
}

static void spread_to_guest_insns(Profile *profile, guint event)
{
    FOREACH_ITEM (const Record, record, profile->records[RECORD_CODE_CALL]) {
        const Dimensions *at = &record->at;

        if (at->insn) {
            g_array_index(profile->guest_insns, GuestInsn, at->insn - 1).helper_time += part_of(
                profile_call(profile, at->guest, at->helper)->inclusive, event, record->costs[0]);
        }
    }
}

void spread_event(Profile *profile, guint event, Count n_samples)
{
    spread_to_contexts(profile, event);
    spread_to_phases(profile, event);
    FOREACH_ITEM (Record, record, profile->records[RECORD_INLINE]) {
        record->costs[event] = part_of(record->at.function->self, event, record->costs[0]);
    }
    sampled_finish(profile, event, n_samples);
    if (g_str_equal(profile->events[event], EVENT_TIME)) {
        spread_to_guest_insns(profile, event);
    }
}
