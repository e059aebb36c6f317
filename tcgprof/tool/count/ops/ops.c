/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/ops/ops.h"

void ops_start(void)
{
}
