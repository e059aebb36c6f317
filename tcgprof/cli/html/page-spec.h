/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a page is asked to show of its profiles. */
#ifndef TCGPROF_HTML_PAGE_SPEC_H
#define TCGPROF_HTML_PAGE_SPEC_H

#include "query/keys.h"

/* Any of these can be NULL. */
typedef struct PageSpec {
    const char *event;                 /* by default Ir, or else the first profile's first event */
    const Key *asked;                  /* to have a table for */
    const char *const *source_folders; /* as for source_open() */
} PageSpec;

#endif
