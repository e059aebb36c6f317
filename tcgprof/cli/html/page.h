/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The HTML page: page/ built into one template, with one JSON document inside it. page/data.js
 * describes that document. Write errors are left for ferror().
 */
#ifndef TCGPROF_HTML_PAGE_H
#define TCGPROF_HTML_PAGE_H

#include "check/result.h"
#include "html/page-spec.h"
#include "stacks/stacks.h"

/*
 * From 1 to STACKS_MAX_PROFILES profiles, which should have been read with READ_SITES.
 * Fails if a profile lacks the event.
 */
gboolean page_write_profiles(Profile *const *profiles, guint n_profiles, const PageSpec *spec,
                             FILE *out, GError **error);

/* Benchmarks by target, each regression with a report on the profiles that were kept. */
void page_write_check(const Check *check, FILE *out);

#endif
