/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Warnings, and the reason a run is incomplete. Each is shown once, and kept for the profile. */
#ifndef TCGPROF_BASE_NOTES_H
#define TCGPROF_BASE_NOTES_H

#include "base/support.h"

void note_warning(const HChar *format, ...) PRINTF_CHECK(1, 2);

/* Valgrind could not do what the program asked. Only the first reason is kept. */
void note_incomplete(const HChar *format, ...) PRINTF_CHECK(1, 2);

const XArray *notes_warnings(void);
const HChar *notes_incomplete(void);

#endif
