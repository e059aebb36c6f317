/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Baselines and saved results of format 1, which kept causes and stacks as text in `run` rows. */
#ifndef TCGPROF_CHECK_MIGRATE_H
#define TCGPROF_CHECK_MIGRATE_H

#include "check/measurement.h"

/* Gives them the kinds of their own that they now have. Fails if one has been damaged. */
gboolean measurement_migrate(Measurement *measurement, GError **error);

#endif
