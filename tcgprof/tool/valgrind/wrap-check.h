/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The linker routes a call to a wrapper only if it goes from one object file to another. So a core
 * that was optimised as a whole, or a release that moved a function, would go round it unnoticed.
 */
#ifndef TCGPROF_VALGRIND_WRAP_CHECK_H
#define TCGPROF_VALGRIND_WRAP_CHECK_H

#include "base/support.h"

/* The name of a wrapped function whose wrapper nothing calls, or NULL. */
const HChar *wraps_find_unreached(void);

#endif
