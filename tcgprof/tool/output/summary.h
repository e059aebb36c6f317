/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The few lines shown at exit. */
#ifndef TCGPROF_OUTPUT_SUMMARY_H
#define TCGPROF_OUTPUT_SUMMARY_H

#include "count/totals.h"

typedef UInt Printer(const HChar *format, ...) PRINTF_CHECK(1, 2);

void summary_print_totals(Printer *print, const Totals *totals);

/* The totals, the verdict, and where the files went. */
void summary_print(const Totals *totals, const XArray *paths);

#endif
