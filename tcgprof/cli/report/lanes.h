/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The timeline as it is drawn: a lane for each vCPU, guest process or process, with its spans. */
#ifndef TCGPROF_REPORT_LANES_H
#define TCGPROF_REPORT_LANES_H

#include "format/timeline.h"

typedef struct Span {
    Count start;
    Count end;
    Count ir;
    Count gi;
    const char *name; /* its process, or else the name of its interval */
} Span;

typedef struct Lane {
    const char *key; /* that of `top --by` for its rows */
    const char *name;
    Count ir;
    GArray *spans; /* Span, in order */
} Lane;

/* Lane. There is at least one. Their texts last for ever. */
GPtrArray *lanes_new(const Profile *profile, const Timeline *timeline);

#endif
