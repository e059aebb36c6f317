/* SPDX-License-Identifier: GPL-2.0-or-later */
/* QEMU's code buffer, which is recognised by its prologue when that first runs. */
#ifndef TCGPROF_QEMU_BUFFER_H
#define TCGPROF_QEMU_BUFFER_H

#include "symbols/image.h"
#include "symbols/place.h"

typedef struct {
    Range bounds; /* both are empty until it is recognised */
    Range prologue;
    Bool is_file; /* as with split-wx=on */
} Buffer;

extern Buffer buffer;

/* Whether code that is about to run, and is in no ELF file, is in the buffer. */
Bool buffer_claims(Addr address);

/* The function for the prologue, and for code that belongs to no known TB. */
Function *buffer_prologue_function(void);
Function *buffer_unattributed_function(void);

/* The function that holds all of the buffer under --jit-detail=buffer; else NULL. */
Function *buffer_whole_function(void);

#endif
