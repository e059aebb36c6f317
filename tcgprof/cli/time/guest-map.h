/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which guest instruction of a profile each address of a native run's generated code is for.
 *
 * QEMU's perf map gives the guest's address, but the guest's code lies elsewhere in each run. So a
 * page of it is recognised by which of its instructions were translated.
 */
#ifndef TCGPROF_TIME_GUEST_MAP_H
#define TCGPROF_TIME_GUEST_MAP_H

#include "format/profile.h"

/* The guest code of a profile. It holds the numbers of instructions, so more may be appended. */
typedef struct GuestCode GuestCode;

GuestCode *guest_code_new(const Profile *profile);
void guest_code_free(GuestCode *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GuestCode, guest_code_free)

/* The perf map of one process. */
typedef struct GuestMap GuestMap;

/* A file that cannot be read gives an empty map. */
GuestMap *guest_map_read(const GuestCode *code, const char *path);
void guest_map_free(GuestMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GuestMap, guest_map_free)

typedef struct GuestPlace {
    Function *function; /* NULL if the map cannot tell */
    guint insn;         /* from 1, in Profile.guest_insns; 0 for a slow path, which has no line */
} GuestPlace;

GuestPlace guest_map_find(GuestMap *map, guint64 host_address);

#endif
