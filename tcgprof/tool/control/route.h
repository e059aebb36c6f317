/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How the kernel would run a file: through the interpreters of scripts, and perhaps an emulator. */
#ifndef TCGPROF_CONTROL_ROUTE_H
#define TCGPROF_CONTROL_ROUTE_H

#include "control/binfmt.h"

typedef struct {
    Long error;            /* the -errno that executing it is sure to give, or 0 */
    const HChar *obstacle; /* why it cannot run under Valgrind, or NULL */
    Bool is_foreign;       /* only binfmt_misc or --qemu-dir can run it */
    Emulator emulator;
    /* The file that runs in the end, and the words that scripts put before the file's arguments. */
    const HChar *words[12];
    UInt word_count;
} Route;

/* --qemu-dir serves only a program that `is_traced`. */
Route route_find(const HChar *path, Bool is_traced);

#endif
