/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The parts of the page's document, named as in page/data.js. Each returns a new reference. */
#ifndef TCGPROF_HTML_PAGE_PARTS_H
#define TCGPROF_HTML_PAGE_PARTS_H

#include <jansson.h>

#include "format/profile.h"

/* What a report is about, and how much of it the page has room for. Every profile has Ir. */
typedef struct Subject {
    Profile *profiles[2]; /* one, or the old and the new */
    guint n_profiles;
    guint max_stacks;
    guint max_rows;
    const char *const *source_folders;
} Subject;

json_t *page_report(const Subject *subject);
json_t *page_tables(const Subject *subject);
json_t *page_sources(const Subject *subject);

/* A Table without rows. `columns` is like "Function:text,Calls:count". */
json_t *page_table_new(const char *title, const char *columns);

/* Takes `cells` over, and returns the Row, which the table owns. */
json_t *page_table_add(json_t *table, json_t *cells);

static inline json_t *json_count(Count count)
{
    return json_integer((json_int_t)count);
}

#endif
