/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `stat --top-down`: the simulated misses under the top-down method's four headings, by phase. */
#ifndef TCGPROF_REPORT_TOP_DOWN_H
#define TCGPROF_REPORT_TOP_DOWN_H

#include "format/profile.h"
#include "table/table.h"

/* Fails if the profile lacks one of the two simulations. */
gboolean top_down_write(const Profile *profile, Format format, FILE *out, GError **error);

#endif
