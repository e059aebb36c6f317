/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A guest's static function is "jit:NAME (SOURCE)" only while its file has another of that name. */
#ifndef TCGPROF_NAMES_NAMESAKES_H
#define TCGPROF_NAMES_NAMESAKES_H

#include "format/profile.h"

/* "jit:NAME" for such a name, or else a copy. The caller frees it. */
char *name_without_source(const char *name);

/*
 * Where one profile has "jit:NAME" in the place of another's "jit:NAME (SOURCE)", gives all of that
 * name the plain one. A profile that changes is replaced in `profiles`, which frees them.
 */
void namesakes_align(GPtrArray *profiles);

#endif
