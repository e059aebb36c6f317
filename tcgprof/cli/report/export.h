/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Call stacks in other tools' formats. Write errors are left for ferror(). */
#ifndef TCGPROF_REPORT_EXPORT_H
#define TCGPROF_REPORT_EXPORT_H

#include <stdio.h>

#include "stacks/stacks.h"

typedef struct Export {
    const char *command;
    const char *event;
    const GPtrArray *stacks; /* of one profile, STACKS_BY_NAME */
} Export;

void export_write_folded(const Export *export, FILE *out);
void export_write_speedscope(const Export *export, FILE *out);

#endif
