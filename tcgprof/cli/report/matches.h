/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `diff --matches`: which functions without symbols were matched, each with its self cost. */
#ifndef TCGPROF_REPORT_MATCHES_H
#define TCGPROF_REPORT_MATCHES_H

#include "table/table.h"

void matches_write(Profile *const *profiles, guint n_profiles, Format format, FILE *out);

#endif
