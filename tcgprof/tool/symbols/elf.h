/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A reader for ELF files of either width and byte order, which trusts nothing in them.
 *
 * It allocates nothing: results point into the caller's bytes. A read out of bounds gives zero and
 * sets `damaged`. It needs only Valgrind's types, so it also links into a fuzzer.
 */
#ifndef TCGPROF_SYMBOLS_ELF_H
#define TCGPROF_SYMBOLS_ELF_H

#include "pub_tool_basics.h"

enum {
    ELF_MACHINE_MIPS = 8,
    ELF_MACHINE_PPC64 = 21,
    ELF_MACHINE_ARM = 40,
    ELF_MACHINE_ALPHA = 0x9026,
};

typedef struct {
    const UChar *data;
    SizeT size;
} Bytes;

typedef struct {
    Bytes file;
    UInt word_bytes;
    Bool big_endian;
    Bool damaged;
    UInt machine;
    UInt segment_count;
    UInt section_count;
    Bytes segments;
    Bytes sections;
    Bytes section_names;
} Elf;

typedef struct {
    Bool loaded;
    Bool executable;
    ULong offset;
    ULong address;
    Bytes bytes;
} ElfSegment;

typedef struct {
    const HChar *name;
    UInt type;
    UInt link;
    Bool executable;
    Bool compressed;
    ULong address;
    ULong size;
    Bytes bytes; /* empty if the file holds none */
} ElfSection;

typedef struct {
    const HChar *name;
    const HChar *source; /* the file that a local symbol is from, or empty */
    ULong address;
    ULong size;        /* 0 if not known */
    ULong entry;       /* the first instruction that every call reaches */
    ULong section_end; /* how far a symbol without a size can reach */
    Bool local;
} ElfSymbol;

typedef void ElfSymbolVisitor(void *data, const ElfSymbol *symbol);

/* False if this is no ELF file. */
Bool elf_open(Elf *elf, Bytes file);

ULong elf_number(Elf *elf, Bytes bytes, ULong offset, UInt width);
Bytes elf_slice(Elf *elf, Bytes bytes, ULong offset, ULong size);

ElfSegment elf_segment(Elf *elf, UInt index);
ElfSection elf_section(Elf *elf, UInt index);
Bool elf_find_section(Elf *elf, const HChar *name, ElfSection *section);

/* The file's bytes from a link-time address to the end of its segment; empty if it has none. */
Bytes elf_bytes_at(Elf *elf, ULong address);

/* The string at `offset`, or NULL if it does not end within `bytes`. */
const HChar *elf_string(Bytes bytes, ULong offset);

/* Visits the code symbols of `elf`. `program` is `elf`, or the file whose debug file it is. */
void elf_each_function(Elf *elf, Elf *program, ElfSymbolVisitor *visit, void *data);
void elf_each_variable(Elf *elf, ElfSymbolVisitor *visit, void *data);

Bytes elf_build_id(Elf *elf);

/* The name in .gnu_debuglink, or NULL, and the CRC-32 of the file it names. */
const HChar *elf_debug_link(Elf *elf, UInt *checksum);

#endif
