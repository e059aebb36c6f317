/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Code with its costs in the margin: what `annotate` prints.
 * People get a heading and a table for each section. Programs get one table, with a `kind` column,
 * and without the lines that are there only for context.
 */
#ifndef TCGPROF_REPORT_ANNOTATE_H
#define TCGPROF_REPORT_ANNOTATE_H

#include "listing/annotation.h"
#include "table/table.h"

typedef struct Annotator {
    const Annotation *annotation;
    const char *event;
    Format format;
    FILE *out;
    Table *table; /* NULL between sections */
} Annotator;

/* `folders` are as for source_open(). `context` is the number of lines around those that ran. */
void annotator_write_source(Annotator *annotator, const char *const *folders, guint context);

/* Under each instruction go those of `jumps`, as jumps_of() gives them, that start there. */
void annotator_write_instructions(Annotator *annotator, const GArray *jumps);

/* The host code of each of `tbs` (Tb), under the guest instructions that it stands for. */
gboolean annotator_write_host_code(Annotator *annotator, const Profile *profile,
                                   const GPtrArray *tbs, GError **error);

void annotator_end(Annotator *annotator);

#endif
