/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What is kept of an ELF file after it has been read: where its segments, code sections and
 * unwind entries lie. Addresses are link-time ones. Images are never freed.
 */
#ifndef TCGPROF_SYMBOLS_IMAGE_H
#define TCGPROF_SYMBOLS_IMAGE_H

#include "base/range.h"
#include "symbols/elf.h"

typedef struct {
    const HChar *path;
    UInt machine;
    Bool is_big_endian;
    XArray *segments;
    XArray *code_sections;
    XArray *unwind_entries;
} Image;

/* Maps and opens an ELF file. If it returns True, elf_unmap() must follow. */
Bool elf_map(Elf *elf, const HChar *path);
void elf_unmap(Elf *elf);

/* In hexadecimal; empty if there is none. */
const HChar *elf_build_id_text(Elf *elf);

/* A hash of the executable segments. */
ULong elf_code_digest(Elf *elf);

/*
 * Given that digest, the same without the file's header and build id. On some targets those share a
 * segment with the code, and they differ with the folder in which it was compiled.
 */
ULong elf_bare_code_digest(Elf *elf, ULong code_digest);

/* The first place from `from` on that holds `text`, which has two bytes or more; or NULL. */
const UChar *bytes_find(Bytes bytes, const UChar *from, const HChar *text);

void image_read(Image *image, const HChar *path, Elf *elf);

/* The link-time address of the byte at this file offset. False if no segment loads it. */
Bool image_address(const Image *image, ULong offset, ULong *address);

/* The unwind entry that holds `address`; else the gap between entries, within its section. */
Range image_function_bounds(const Image *image, ULong address, Bool *is_gap);

/* Whether `address` is in a section of PLT stubs, and if so, the section's bounds. */
Bool image_in_plt(const Image *image, ULong address, Range *bounds);

#endif
