/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "time/host-places.h"

#include "base/foreach.h"
#include "base/tuple-table.h"
#include "code/image.h"
#include "format/build.h"
#include "format/sampled.h"

typedef struct Place {
    FunctionFile *portion;
    guint site;
} Place;

/* A part of a file in a process. */
typedef struct Mapping {
    int pid;
    guint64 start;
    guint64 end;
    guint64 bias;            /* an address in the process, less that in the file's symbols */
    struct Mapping *earlier; /* of the same file */
} Mapping;

struct HostPlaces {
    Profile *profile;
    Arena arena;
    GHashTable *places;    /* space_of(), address -> Place */
    GHashTable *functions; /* object, name -> Function */
    GHashTable *mappings;  /* object -> the latest Mapping */
};

/* What an address is within. The address 0 stands for no known place in the function. */
static gconstpointer space_of(const Function *function, guint64 address)
{
    return function->is_jit || !address ? (gconstpointer)function : function->object;
}

static Place *remember(HostPlaces *places, FunctionFile *portion, guint site)
{
    Place *place = arena_alloc(&places->arena, sizeof(*place));
    guint64 address = g_array_index(portion->sites, Site, site).address;

    *place = (Place){portion, site};
    tuple_table_insert_in(&places->arena, places->places,
                          TUPLE(space_of(portion->function, address), address, 0), place);
    return place;
}

HostPlaces *host_places_new(Profile *profile)
{
    HostPlaces *places = g_new(HostPlaces, 1);

    *places = (HostPlaces){profile,
                           {0},
                           tuple_table_new_borrowing(),
                           tuple_table_new_borrowing(),
                           g_hash_table_new(NULL, NULL)};
    FOREACH (Function, function, profile->functions) {
        tuple_table_insert_in(&places->arena, places->functions,
                              TUPLE(function->object, function->name, 0), function);
        FOREACH (FunctionFile, portion, function->files) {
            for (guint i = 0; i < portion->sites->len; i++) {
                const Site *site = &g_array_index(portion->sites, Site, i);

                if (!site->callee) {
                    remember(places, portion, i);
                }
            }
        }
    }
    return places;
}

void host_places_free(HostPlaces *places)
{
    g_hash_table_unref(places->places);
    g_hash_table_unref(places->functions);
    g_hash_table_unref(places->mappings);
    arena_clear(&places->arena);
    g_free(places);
}

void host_places_map(HostPlaces *places, const PerfMapping *given)
{
    g_autoptr(Image) image = image_open(given->path, NULL);

    for (guint i = 0; image && i < image->code->len; i++) {
        const GElf_Phdr *segment = &g_array_index(image->code, GElf_Phdr, i);

        if (segment->p_offset < given->offset + given->bytes &&
            given->offset < segment->p_offset + segment->p_filesz) {
            gpointer object = (gpointer)profile_intern(places->profile, given->path);
            Mapping *mapping = arena_alloc(&places->arena, sizeof(*mapping));

            *mapping =
                (Mapping){given->pid, given->start, given->start + given->bytes,
                          given->start - given->offset - (segment->p_vaddr - segment->p_offset),
                          g_hash_table_lookup(places->mappings, object)};
            g_hash_table_insert(places->mappings, object, mapping);
        }
    }
}

/* A forked child has its parent's mappings, and perf does not report them again. */
static const Mapping *find_mapping(const HostPlaces *places, const char *object, int pid,
                                   guint64 address)
{
    const Mapping *found = NULL;

    for (const Mapping *each = g_hash_table_lookup(places->mappings, object); each;
         each = each->earlier) {
        if (address >= each->start && address < each->end) {
            if (each->pid == pid) {
                return each;
            }
            found = found ? found : each;
        }
    }
    return found;
}

void host_places_add_at(HostPlaces *places, Function *function, guint64 address, guint event,
                        Count cost)
{
    Place *place =
        g_hash_table_lookup(places->places, TUPLE(space_of(function, address), address, 0));

    if (!place) {
        FunctionFile *portion = profile_function_file(places->profile, function, function->file);

        place =
            remember(places, portion, sampled_new_site(places->profile, portion, address, NULL));
    }
    sampled_add(places->profile, place->portion, place->site, event, cost);
}

void host_places_add_sample(HostPlaces *places, const PerfSample *sample, guint event)
{
    Profile *profile = places->profile;
    const PerfFrame *frame = &g_array_index(sample->frames, PerfFrame, 0);
    const char *object = profile_intern(profile, frame->object);
    const Mapping *mapping = find_mapping(places, object, sample->pid, frame->address);
    guint64 address = mapping ? frame->address - mapping->bias : 0;
    const Place *place = g_hash_table_lookup(places->places, TUPLE(object, address, 0));
    Function *function =
        place ? place->portion->function
              : g_hash_table_lookup(places->functions,
                                    TUPLE(object, profile_intern(profile, frame->symbol), 0));

    host_places_add_at(places, function ? function : perf_frame_function(profile, frame), address,
                       event, sample->period);
}
