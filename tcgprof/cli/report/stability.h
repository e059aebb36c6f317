/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The report that `stability` prints: each run, the statistics, and what varied. */
#ifndef TCGPROF_REPORT_STABILITY_H
#define TCGPROF_REPORT_STABILITY_H

#include "compare/compare.h"
#include "table/table.h"

/* One way of measuring, with a value for each run. */
typedef struct Measure {
    const char *key;
    const char *title;
    gboolean is_seconds; /* then the values are microseconds */
    GArray *values;      /* Count */
} Measure;

typedef struct Stability {
    GArray *measures;            /* Measure; each has the same number of values, two or more */
    const Comparison *functions; /* of runs that differed; NULL if none did */
    const GPtrArray *causes;     /* sentences */
} Stability;

void stability_write(const Stability *spread, Format format, FILE *out);

#endif
