/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * TCG's code buffers: QEMU has one, and Unicorn one for each engine. A buffer is recognised by its
 * prologue when that first runs.
 */
#ifndef TCGPROF_QEMU_BUFFER_H
#define TCGPROF_QEMU_BUFFER_H

#include "base/range.h"
#include "symbols/place.h"

typedef struct {
    Range bounds;
    Range prologue;
    Addr epilogue; /* see tcg_epilogue() */
    Bool is_file;  /* as with split-wx=on */
} Buffer;

/* The one that holds an address, or NULL. It lasts until the next is claimed or unmapped. */
const Buffer *buffer_at(Addr address);
Bool buffer_prologue_holds(Addr address);
/* Whether there has been any. */
Bool buffer_was_seen(void);

/* Whether code that is about to run, and is in no ELF file, is in a buffer. */
Bool buffer_claims(Addr address);

/* The program has mapped this much as code. Valgrind joins such a mapping with its neighbours. */
void buffer_note_mapping(Addr start, SizeT size);
/*
 * Forgets a buffer that begins in this range, and returns its bounds. They are empty if none does.
 */
Range buffer_unmapped(Addr start, SizeT size);

/* The function for the prologue, and for code that belongs to no known TB. */
Function *buffer_prologue_function(void);
Function *buffer_unattributed_function(void);
/* The function that holds all of the buffer under --jit-detail=buffer; else NULL. */
Function *buffer_whole_function(void);

#endif
