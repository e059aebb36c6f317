/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The guest's own source lines, for a profile that has costs by guest instruction. */
#ifndef TCGPROF_CODE_GUEST_SOURCE_H
#define TCGPROF_CODE_GUEST_SOURCE_H

#include "code/lines.h"
#include "format/profile.h"

/*
 * Each of the guest's files that is as it was in the run: its interned path -> Lines. What is
 * missing, and why, is added to `warnings`.
 */
GHashTable *guest_source_open(const Profile *profile, GPtrArray *warnings);

/*
 * Moves the sites of guest functions to their source files and lines. The profile must have been
 * read with READ_SITES. It loses its records, which speak of ELF files, and is fit only to be
 * written.
 */
void guest_source_attach(Profile *profile, GPtrArray *warnings);

#endif
