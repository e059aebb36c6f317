/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --dump-ops=yes: the TCG ops behind generated code, and what each host instruction is for. */
#ifndef TCGPROF_COUNT_OPS_OPS_H
#define TCGPROF_COUNT_OPS_OPS_H

#include "base/support.h"

/* Before any of TCG's own code runs. */
void ops_start(void);

#endif
