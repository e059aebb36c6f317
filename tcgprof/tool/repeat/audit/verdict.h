/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether the counts repeat, and what else can make two runs differ. */
#ifndef TCGPROF_REPEAT_AUDIT_VERDICT_H
#define TCGPROF_REPEAT_AUDIT_VERDICT_H

#include "base/support.h"

/* `text` is a whole sentence that names the cause and the cure. */
typedef void NoiseVisitor(void *data, const HChar *kind, ULong count, const HChar *text);
typedef void SetupVisitor(void *data, const HChar *key, const HChar *text);

Bool verdict_reproducible(void);

/* Both visit in a fixed order. */
void verdict_each_noise(NoiseVisitor *visit, void *data);
void verdict_each_setup(SetupVisitor *visit, void *data);

#endif
