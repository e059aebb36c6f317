/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The timeline in the Trace Event Format, which Perfetto and chrome://tracing open. One of their
 * nanoseconds is one instruction of the timeline's clock.
 */
#ifndef TCGPROF_REPORT_PERFETTO_H
#define TCGPROF_REPORT_PERFETTO_H

#include <stdio.h>

#include "format/profile.h"

gboolean perfetto_write(const Profile *profile, FILE *out, GError **error);

#endif
