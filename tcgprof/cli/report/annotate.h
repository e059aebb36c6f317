/*
 * Code with its costs in the margin: what `annotate` prints.
 * People get a heading and a table for each section. Programs get one table, with a `kind` column,
 * and without the lines that are there only for context.
 */
#ifndef TCGPROF_REPORT_ANNOTATE_H
#define TCGPROF_REPORT_ANNOTATE_H

#include "analysis/annotation.h"
#include "table/table.h"

typedef struct Margin {
    const Annotation *annotation;
    const char *event;
    Format format;
    FILE *out;
    Table *table; /* NULL between sections */
} Margin;

/* `folders` are as for source_open(). `context` is the number of lines around those that ran. */
void margin_write_source(Margin *margin, const char *const *folders, guint context);
void margin_write_instructions(Margin *margin);

/* The host code of each of `blocks` (Block), under the guest instructions that it stands for. */
gboolean margin_write_host_code(Margin *margin, const Profile *profile, const GPtrArray *blocks,
                                GError **error);

void margin_end(Margin *margin);

#endif
