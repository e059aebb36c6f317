/* The bounds of functions, from an ELF file's unwind tables. As in elf.h, nothing is trusted. */
#ifndef TCGPROF_BASE_UNWIND_H
#define TCGPROF_BASE_UNWIND_H

#include "base/elf.h"

typedef void UnwindVisitor(void *data, ULong address, ULong size);

/* Visits the entries of .eh_frame and .ARM.exidx. Addresses are link-time ones. */
void unwind_each_function(Elf *elf, UnwindVisitor *visit, void *data);

#endif
