/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where the addresses of a native run are in a profile, which was made at other addresses. */
#ifndef TCGPROF_TIME_HOST_PLACES_H
#define TCGPROF_TIME_HOST_PLACES_H

#include "format/perf-script.h"

typedef struct HostPlaces HostPlaces;

/* The profile has addresses, and was read with its sites. */
HostPlaces *host_places_new(Profile *profile);
void host_places_free(HostPlaces *places);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostPlaces, host_places_free)

void host_places_map(HostPlaces *places, const PerfMapping *given);

/*
 * Adds a sample of the host's code to the instruction at the same place in the same file. If that
 * did not run under the tool, as the kernel and libc's AVX-512 code do not, it goes by perf's name.
 */
void host_places_add_sample(HostPlaces *places, const PerfSample *sample, guint event);

/* Adds to the self cost at a link-time address in a function, of the host's or the guest's. */
void host_places_add_at(HostPlaces *places, Function *function, guint64 address, guint event,
                        Count cost);

#endif
