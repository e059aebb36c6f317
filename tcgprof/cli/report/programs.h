/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What `stat` says of a run with many processes: its programs, and what it translated again. */
#ifndef TCGPROF_REPORT_PROGRAMS_H
#define TCGPROF_REPORT_PROGRAMS_H

#include "table/table.h"

/* For people. Nothing, unless several processes ran. */
void programs_write(const Profile *profile, Format format, FILE *out);

/* As overview_add_rows() and overview_add_fields(). */
void programs_add_rows(const Profile *profile, Table *table);
void programs_add_fields(const Profile *profile, json_t *document);

#endif
