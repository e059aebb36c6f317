/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The host's own code: which ELF file, function and source line an address belongs to.
 *
 * Names come from the symbols that Valgrind read. Where it has none, unwind tables give the bounds.
 */
#ifndef TCGPROF_SYMBOLS_OBJECTS_H
#define TCGPROF_SYMBOLS_OBJECTS_H

#include "symbols/elf.h"
#include "symbols/image.h"
#include "symbols/place.h"

/* A stretch of the address space that belongs to one function. */
typedef struct {
    Range bounds;
    Function *function;
    struct Object *object; /* NULL for generated code */
    Addr bias;             /* run-time address minus link-time address */
    Bool starts;           /* whether bounds.start is the function's entry */
} Span;

/* If it is set, this is given each ELF file before any of its functions is known. */
extern void (*objects_reading)(const HChar *path, Elf *elf);

/* False if the address is not in an ELF file that is mapped as code. */
Bool objects_span(Addr address, Span *span);

Place *objects_place(const Span *span, Addr address);

/* The DWARF unit that a host function was compiled in, or NULL. See symbols/dwarf-types.h. */
struct DwarfUnit *objects_unit_of(const Function *function);

/* As memo_find(), for a question about the file that a host function is in. */
void *objects_memo(const Function *function, ULong question, SizeT size);

/* Forgets what was in this range. True if there was anything. */
Bool objects_unmapped(Addr start, SizeT size);

/* Names the function at this link-time address of the program, in case it has no symbol. */
void objects_name_program_function(ULong address, const HChar *name);

/* The same for a function that is known already. */
void objects_rename(Function *function, const HChar *name);

#endif
