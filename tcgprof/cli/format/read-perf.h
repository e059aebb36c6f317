/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A recording of perf's as a profile. Its events are all sampled, and it counts no calls. */
#ifndef TCGPROF_FORMAT_READ_PERF_H
#define TCGPROF_FORMAT_READ_PERF_H

#include "format/profile.h"

/* It reads the file's start without moving its position. */
gboolean is_perf_data(int fd);
Profile *profile_read_perf(const char *path, GError **error);

#endif
