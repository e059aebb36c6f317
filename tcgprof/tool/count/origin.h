/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the code at an address is: a function of an ELF file, QEMU's generated code, or another's.
 */
#ifndef TCGPROF_COUNT_ORIGIN_H
#define TCGPROF_COUNT_ORIGIN_H

#include "qemu/tb.h"
#include "symbols/objects.h"

typedef struct {
    Addr address;
    Span span; /* for QEMU's generated code, the bounds are the buffer's */
    Tb *tb;    /* or NULL */
} Origin;

/* Where control goes. The function is NULL if nothing can run there. */
typedef struct {
    Addr address;
    Function *function; /* the prologue stands for all of QEMU's generated code */
    Bool is_entry;
} Target;

/* origin_of() needs an address at which code is mapped. */
Bool origin_is_code(Addr address);
Origin origin_of(Addr address);
Target origin_target(Addr address);

/* The host function that generated code calls at this address. NULL for 0, or within a buffer. */
Function *origin_helper_at(Addr address);

/* This range was mapped or unmapped. Discards all translations if they may rely on what it held. */
void origin_remapped(Addr start, SizeT size);

/* A perf map has given this range a new name. */
void origin_renamed(Range range);

#endif
