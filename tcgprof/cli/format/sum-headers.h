/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a sum of profiles says about the run as a whole. */
#ifndef TCGPROF_FORMAT_SUM_HEADERS_H
#define TCGPROF_FORMAT_SUM_HEADERS_H

#include "format/profile.h"

/* The first step of profile_sum(): the events, the totals and the verdicts, but no function. */
Profile *profile_sum_headers(const GPtrArray *parts, GError **error);

#endif
