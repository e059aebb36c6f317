/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/causes/causes.h"

void causes_start(void)
{
}
