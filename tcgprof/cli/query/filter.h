/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeping and dropping rows by pattern: "only my code". */
#ifndef TCGPROF_QUERY_FILTER_H
#define TCGPROF_QUERY_FILTER_H

#include "query/group.h"

/*
 * Patterns have the wildcards * and ?, and must match the whole of a row's name, or of its file or
 * object with or without the folders. Each list ends with NULL, or is NULL.
 */
typedef struct Filter {
    char **keep; /* if there are any, a row must match one */
    char **drop;
} Filter;

#define FILTER_CURE \
    "no row is left; a pattern must match a whole name or path, as '*float*' and 'jit:main' do"

gboolean filter_is_set(const Filter *filter);
gboolean filter_passes(const Filter *filter, const Group *group);

#endif
