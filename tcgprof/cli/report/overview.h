/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What `stat` says of the translator and of each kind of cause, in each format. */
#ifndef TCGPROF_REPORT_OVERVIEW_H
#define TCGPROF_REPORT_OVERVIEW_H

#include "table/table.h"

/* A sentence for people. It has no figure that the profile cannot give. */
void overview_write_translator(const Profile *profile, Format format, FILE *out);

/* A line for each kind that the tool was asked for; nothing if there is none. */
void overview_write_causes(const Profile *profile, Format format, FILE *out);

/* How many programs, processes and threads there were; nothing if the profile does not say. */
void overview_write_processes(const Profile *profile, Format format, FILE *out);

/* All three, as rows of section, name, value and percent. */
void overview_begin_row(Table *table, const char *section, const char *name);
void overview_add_rows(const Profile *profile, Table *table);
void overview_add_fields(const Profile *profile, json_t *document);

#endif
