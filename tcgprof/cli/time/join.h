/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adding the samples of native runs to the profile of a counted one. */
#ifndef TCGPROF_TIME_JOIN_H
#define TCGPROF_TIME_JOIN_H

#include "format/profile.h"

/*
 * `plain` is perf's recording of the command as it is. It gives the totals and the host's code.
 * `mapped` is that of a run in which QEMU wrote perf maps, which slows translation; or NULL. It
 * only says how generated code divides. The maps that were written since `start` are removed.
 */
gboolean samples_join(Profile *profile, const char *plain, const char *mapped, time_t start,
                      GError **error);

#endif
