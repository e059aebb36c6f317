/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "check/outline.h"

#include <string.h>

#include "stacks/stacks.h"
#include "format/build.h"

Count outline_threshold(const Measurement *measurement)
{
    return measurement_threshold(measurement, ENTRY_STACK) + 1;
}

void outline_add(Measurement *measurement, Profile *profile, Profile *smaller)
{
    g_autoptr(Stacks) stacks = stacks_new((Profile *[]){profile, smaller}, smaller ? 2 : 1, NULL,
                                          "Ir", STACKS_TO_KEEP, NULL);
    Count threshold = outline_threshold(measurement);

    for (guint i = 0; stacks && i < stacks->all->len; i++) {
        const Stack *stack = stacks->all->pdata[i];
        Count ir = count_excess(stack->inclusive[0], smaller ? stack->inclusive[1] : 0);

        if (ir / stack_depth(stack) < threshold) {
            continue;
        }
        g_autoptr(GString) item = g_string_new(NULL);
        for (const Stack *up = stack; up; up = up->parent) {
            g_autofree char *name = g_strstrip(g_strdelimit(g_strdup(up->name), ";", ':'));
            g_string_prepend_c(g_string_prepend(item, name), ';');
        }
        g_string_prepend(item, phase_names[stack->phase]);
        Entry *entry = measurement_entry(measurement, ENTRY_STACK, item->str);
        entry->costs[EVENT_IR] = ir;
        entry->calls = count_excess(stack->calls[0], smaller ? stack->calls[1] : 0);
    }
}

/* `contexts` has those made so far, by path. A row that has been damaged is passed over. */
static void add_stack(Profile *profile, GHashTable *contexts, const char *path, const Entry *entry)
{
    const char *name = strrchr(path, ';');
    g_autofree char *phase_name = g_strndup(path, strcspn(path, ";"));
    g_autofree char *above = name ? g_strndup(path, name++ - path) : g_strdup("");
    Context *parent = g_hash_table_lookup(contexts, above);
    int phase = choice_find(phase_name, CHOICES(phase_names));

    if (!name || phase < 0 || (!parent && strcmp(above, phase_name) != 0)) {
        return;
    }
    g_autofree char *phase_title = g_strdup_printf("(%s)", phase_name);
    const char *unknown = profile_intern(profile, NAME_UNKNOWN);
    const char *object = g_str_has_prefix(name, NAME_JIT_PREFIX)
                             ? profile_intern(profile, NAME_JIT_OBJECT)
                             : unknown;
    Function *function = profile_function(profile, object, unknown, profile_intern(profile, name));
    Context *context = profile_add_context(
        profile, &(Context){.phase = phase, .parent = parent, .function = function});
    Function *caller =
        parent ? parent->function
               : profile_function(profile, unknown, unknown, profile_intern(profile, phase_title));
    Call *call = profile_call(profile, caller, function);

    context->calls = entry->calls;
    context->self[0] = MIN(entry->costs[EVENT_IR], parent ? parent->self[0] : COUNT_MAX);
    if (parent) {
        parent->self[0] -= context->self[0];
    }
    call->count = count_sum(call->count, context->calls);
    costs_add(call->inclusive, context->self, 1);
    g_hash_table_insert(contexts, (gpointer)path, context);
}

Profile *outline_to_profile(const Measurement *measurement)
{
    Profile *profile = profile_new(measurement->name);
    g_autoptr(GHashTable) contexts = g_hash_table_new(g_str_hash, g_str_equal);
    Setting build = {SETUP_PROGRAM, measurement_text(measurement, ENTRY_SETUP, SETUP_PROGRAM)};

    profile->format = PROFILE_FORMAT;
    profile->totals[0] = measurement_find(measurement, ENTRY_TOTAL, "")->costs[EVENT_IR];
    profile->events[profile->n_events++] = profile_intern(profile, "Ir");
    build.text = profile_intern(profile, build.text);
    g_array_append_val(profile->setup, build);
    /* The entries are sorted, so a stack comes before its callees. */
    FOREACH_NODE (node, measurement->entries[ENTRY_STACK]) {
        add_stack(profile, contexts, g_tree_node_key(node), g_tree_node_value(node));
    }
    FOREACH (const Context, context, profile->contexts) {
        Function *function = context->function;
        function->is_helper = measurement_find(measurement, ENTRY_HELPER, function->name) != NULL;
        costs_add(profile_function_file(profile, function, function->file)->self, context->self, 1);
    }
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        const Entry *entry = measurement_find(measurement, ENTRY_PHASE, phase_names[phase]);
        profile_add_record(profile, RECORD_PHASE, &(Dimensions){.phase = phase})->costs[0] =
            entry ? entry->costs[EVENT_IR] : 0;
        profile->has_phases |= entry != NULL;
    }
    profile_finish(profile);
    profile->program_object = profile_intern(profile, NAME_UNKNOWN);
    return profile;
}
