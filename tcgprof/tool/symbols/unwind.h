/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The bounds of functions, from an ELF file's unwind tables. As in elf.h, nothing is trusted. */
#ifndef TCGPROF_SYMBOLS_UNWIND_H
#define TCGPROF_SYMBOLS_UNWIND_H

#include "symbols/elf.h"

typedef void UnwindVisitor(void *data, ULong address, ULong size);

/* Visits the entries of .eh_frame and .ARM.exidx. Addresses are link-time ones. */
void unwind_each_function(Elf *elf, UnwindVisitor *visit, void *data);

#endif
