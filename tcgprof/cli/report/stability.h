/* The report that `stability` prints: each run, the statistics, and what varied. */
#ifndef TCGPROF_OUTPUT_SPREAD_H
#define TCGPROF_OUTPUT_SPREAD_H

#include "output/table.h"
#include "profile/compare.h"

/* One way of measuring, with a value for each run. */
typedef struct Measure {
    const char *key;
    const char *title;
    gboolean is_seconds; /* then the values are microseconds */
    GArray *values;      /* Count */
} Measure;

typedef struct Spread {
    GArray *measures;            /* Measure; each has the same number of values, two or more */
    const Comparison *functions; /* of runs that differed; NULL if none did */
    const GPtrArray *causes;     /* sentences */
} Spread;

void spread_write(const Spread *spread, Format format, FILE *out);

#endif
