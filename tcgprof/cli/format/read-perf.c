/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/read-perf.h"

#include "base/error.h"
#include "base/foreach.h"
#include "base/text.h"
#include "base/tuple-table.h"
#include "format/build.h"
#include "format/perf-script.h"
#include "format/sampled.h"

#include <string.h>
#include <unistd.h>

#define MAGIC "PERFILE2"
#define GUEST_ADDRESS_PREFIX "guest-"

typedef struct Builder {
    Profile *profile;
    GHashTable *contexts; /* parent, function, thread -> Context */
    Count n_samples[PROFILE_MAX_EVENTS];
} Builder;

gboolean is_perf_data(int fd)
{
    char start[sizeof MAGIC] = "";

    return pread(fd, start, strlen(MAGIC), 0) > 0 && g_str_equal(start, MAGIC);
}

/* QEMU's perf map has "guest-0xADDRESS" for each guest instruction, or "SYMBOL+0xOFFSET". */
static char *generated_name(const char *symbol)
{
    if (!symbol) {
        return g_strdup(NAME_JIT_UNSPLIT);
    }
    if (g_str_equal(symbol, "tcg-prologue-buffer")) {
        return g_strdup(NAME_JIT_PREFIX "(prologue)");
    }
    if (g_str_has_prefix(symbol, GUEST_ADDRESS_PREFIX "0x")) {
        return g_strconcat(NAME_JIT_PREFIX, symbol + strlen(GUEST_ADDRESS_PREFIX), NULL);
    }

    const char *offset = g_strrstr(symbol, "+0x");

    return g_strdup_printf(NAME_JIT_PREFIX "%.*s",
                           (int)(offset ? (gsize)(offset - symbol) : strlen(symbol)), symbol);
}

static Function *function_of(Profile *profile, PerfFrame frame)
{
    g_autofree char *name =
        g_str_equal(frame.object, NAME_JIT_OBJECT) ? generated_name(frame.symbol) : NULL;
    const char *program = text_basename(frame.object);

    frame.symbol = name ? name : frame.symbol;

    Function *function = perf_frame_function(profile, &frame);

    if (g_str_has_prefix(program, "qemu-")) {
        profile->qemu =
            profile_intern(profile, g_str_has_prefix(program, "qemu-system-") ? "system" : "user");
    }
    return function;
}

static void add_sample(const PerfSample *sample, gpointer data)
{
    Builder *builder = data;
    Profile *profile = builder->profile;
    int event = sampled_event(profile, sample->event);
    const char *thread = profile_intern(profile, sample->thread);
    Context *context = NULL;

    if (event < 0) {
        return profile_warn(profile,
                            "%s has more events than the limit of %d, and the rest are left out",
                            profile->path, PROFILE_MAX_EVENTS);
    }
    for (guint i = sample->frames->len; i-- > 0;) {
        Context model = {.phase = PHASE_NONE,
                         .parent = context,
                         .thread = thread,
                         .function =
                             function_of(profile, g_array_index(sample->frames, PerfFrame, i))};
        const Tuple *key = TUPLE(context, model.function, thread);

        if (!(context = g_hash_table_lookup(builder->contexts, key))) {
            tuple_table_insert(builder->contexts, key,
                               context = profile_add_context(profile, &model));
        }
    }
    g_assert(context);

    FunctionFile *portion =
        profile_function_file(profile, context->function, context->function->file);

    if (portion->sites->len == 0) {
        sampled_new_site(profile, portion, 0, NULL);
    }
    sampled_add(profile, portion, 0, event, sample->period);
    context->self[event] += sample->period;
    builder->n_samples[event]++;
}

static void add_threads(Profile *profile)
{
    g_autoptr(GHashTable) costs = g_hash_table_new(NULL, NULL); /* thread -> those of its Record */

    FOREACH (const Context, context, profile->contexts) {
        if (!g_hash_table_contains(costs, context->thread)) {
            Dimensions at = {.thread = context->thread, .phase = PHASE_NONE};

            g_hash_table_insert(costs, (gpointer)at.thread,
                                profile_add_record(profile, RECORD_PHASE, &at)->costs);
        }
        costs_add(g_hash_table_lookup(costs, context->thread), context->self, profile->n_events);
    }
}

Profile *profile_read_perf(const char *path, GError **error)
{
    g_autoptr(Profile) profile = profile_new(path);
    g_autoptr(GHashTable) contexts = tuple_table_new(NULL);
    Builder builder = {profile, contexts, {0}};

    profile->format = PROFILE_FORMAT;
    profile->creator = profile_intern(profile, "perf");
    if (!perf_script(path, &(PerfVisitor){add_sample, NULL, &builder}, profile, error)) {
        return NULL;
    }
    if (profile->n_events == 0) {
        fail(error, "%s has no samples: let `perf record` run for longer", path);
        return NULL;
    }
    add_threads(profile);
    for (guint event = 0; event < profile->n_events; event++) {
        sampled_finish(profile, event, builder.n_samples[event]);
    }
    return g_steal_pointer(&profile);
}
