/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "time/join.h"

#include "base/error.h"
#include "base/foreach.h"
#include "format/build.h"
#include "format/events.h"
#include "format/perf-script.h"
#include "format/sampled.h"
#include "time/guest-map.h"
#include "time/host-places.h"
#include "time/spread.h"

#include <sys/stat.h>
#include <unistd.h>

/* A warning says so if this part of generated code's time, and so many samples, stay unsplit. */
#define NOTABLE_PARTS 10
#define NOTABLE_SAMPLES 10

typedef struct GeneratedSample {
    guint64 address;
    guint event;
} GeneratedSample;

typedef struct Joiner {
    Profile *profile;
    HostPlaces *places;
    Count n_samples[PROFILE_MAX_EVENTS];
    Division
        generated[PROFILE_MAX_EVENTS]; /* the plain run's cost, among the mapped run's samples */
    GHashTable *processes;  /* pid -> GArray of GeneratedSample, for each of the mapped run */
    GHashTable *slow_paths; /* guest Function -> the number of a GuestInsn for its other code */
    Count unsplit_time;
} Joiner;

static gboolean is_generated(const PerfSample *sample)
{
    return g_str_equal(g_array_index(sample->frames, PerfFrame, 0).object, NAME_JIT_OBJECT);
}

static void take_plain_mapping(const PerfMapping *mapping, gpointer joiner)
{
    host_places_map(((Joiner *)joiner)->places, mapping);
}

static void take_plain_sample(const PerfSample *sample, gpointer data)
{
    Joiner *joiner = data;
    int event = sampled_event(joiner->profile, sample->event);

    g_assert(event > 0); /* the tool and perf have far fewer events than a profile has room for */
    joiner->n_samples[event]++;
    if (sample->lacks_kernel) {
        profile_warn(joiner->profile,
                     "Time leaves out the host's kernel, which perf was not allowed to see: "
                     "`sysctl kernel.perf_event_paranoid=1` allows it");
    }
    if (is_generated(sample)) {
        joiner->generated[event].amount += sample->period;
    } else {
        host_places_add_sample(joiner->places, sample, event);
    }
}

static GArray *samples_of(const Joiner *joiner, int pid)
{
    GArray *samples = g_hash_table_lookup(joiner->processes, GINT_TO_POINTER(pid));

    if (!samples) {
        samples = g_array_new(FALSE, FALSE, sizeof(GeneratedSample));
        g_hash_table_insert(joiner->processes, GINT_TO_POINTER(pid), samples);
    }
    return samples;
}

/* A process that has no sample has a map to be removed all the same. */
static void take_mapped_mapping(const PerfMapping *mapping, gpointer joiner)
{
    samples_of(joiner, mapping->pid);
}

static void take_mapped_sample(const PerfSample *sample, gpointer data)
{
    Joiner *joiner = data;
    int event = profile_event(joiner->profile, sample->event);

    if (event > 0 && is_generated(sample)) {
        GeneratedSample kept = {g_array_index(sample->frames, PerfFrame, 0).address, event};

        g_array_append_val(samples_of(joiner, sample->pid), kept);
        joiner->generated[event].weight++;
    }
}

static GuestInsn *insn_for(Joiner *joiner, GuestPlace place)
{
    GArray *insns = joiner->profile->guest_insns;
    guint number = place.insn
                       ? place.insn
                       : GPOINTER_TO_UINT(g_hash_table_lookup(joiner->slow_paths, place.function));

    if (!number) {
        GuestInsn other = {
            .function = place.function, .file = place.function->file, .part = PART_OTHER};

        number = g_array_append_val(insns, other)->len;
        g_hash_table_insert(joiner->slow_paths, place.function, GUINT_TO_POINTER(number));
    }
    return &g_array_index(insns, GuestInsn, number - 1);
}

static void add_generated(Joiner *joiner, GuestPlace place, guint event, Count cost)
{
    Profile *profile = joiner->profile;
    Count time = g_str_equal(profile->events[event], EVENT_TIME) ? cost : 0;
    guint64 address = 0;

    if (!place.function) {
        place.function =
            perf_frame_function(profile, &(PerfFrame){0, NAME_JIT_UNSPLIT, NAME_JIT_OBJECT});
        joiner->unsplit_time += time;
    }
    if (profile->qemu) {
        GuestInsn *insn = insn_for(joiner, place);

        insn->time += time;
        address = insn->address;
    }
    host_places_add_at(joiner->places, place.function, address, event, cost);
}

static void divide_generated(Joiner *joiner, time_t start)
{
    g_autoptr(GuestCode) code = guest_code_new(joiner->profile);
    GHashTableIter all;
    gpointer pid;
    GArray *samples;

    for (g_hash_table_iter_init(&all, joiner->processes);
         g_hash_table_iter_next(&all, &pid, (gpointer *)&samples);) {
        g_autofree char *path = g_strdup_printf("/tmp/perf-%d.map", GPOINTER_TO_INT(pid));
        struct stat file;
        gboolean is_of_run = lstat(path, &file) == 0 && file.st_mtime >= start;
        g_autoptr(GuestMap) map = guest_map_read(code, is_of_run && samples->len ? path : "");

        FOREACH_ITEM (const GeneratedSample, sample, samples) {
            add_generated(joiner, guest_map_find(map, sample->address), sample->event,
                          division_take(&joiner->generated[sample->event], 1));
        }
        if (is_of_run) {
            unlink(path);
        }
    }
}

static void warn_about_unsplit(const Joiner *joiner, guint time, Count generated, gboolean has_maps)
{
    Profile *profile = joiner->profile;

    if (profile->qemu && joiner->unsplit_time > generated / NOTABLE_PARTS &&
        joiner->unsplit_time >= NOTABLE_SAMPLES * profile->periods[time]) {
        profile_warn(
            profile, "%.0f%% of the Time of generated code is in " NAME_JIT_UNSPLIT ", since %s",
            100.0 * (double)joiner->unsplit_time / (double)generated,
            has_maps ? "QEMU's perf map does not tell which guest code that was"
                     : "only QEMU 8.0 and later write a perf map, and in system mode only if "
                       "the command is QEMU itself");
    }
}

gboolean samples_join(Profile *profile, const char *plain, const char *mapped, time_t start,
                      GError **error)
{
    g_autoptr(HostPlaces) places = host_places_new(profile);
    g_autoptr(GHashTable) processes =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) slow_paths = g_hash_table_new(NULL, NULL);
    Joiner joiner = {profile, places, .processes = processes, .slow_paths = slow_paths};
    guint time = sampled_event(profile, EVENT_TIME);
    gboolean is_read =
        perf_script(plain, &(PerfVisitor){take_plain_sample, take_plain_mapping, &joiner}, profile,
                    error) &&
        (!mapped ||
         perf_script(mapped, &(PerfVisitor){take_mapped_sample, take_mapped_mapping, &joiner},
                     profile, error));
    Count generated = joiner.generated[time].amount;

    divide_generated(&joiner, start);
    for (guint event = time; event < profile->n_events; event++) {
        if (joiner.generated[event].amount > 0) {
            add_generated(&joiner, (GuestPlace){0}, event, joiner.generated[event].amount);
        }
        spread_event(profile, event, joiner.n_samples[event]);
    }
    warn_about_unsplit(&joiner, time, generated, mapped != NULL);
    return is_read;
}
