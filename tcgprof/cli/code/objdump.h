/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Running objdump: $OBJDUMP, else the plain one, else the target's own.
 *
 * Disassembling a whole program takes seconds, and goes astray at data among the code. So objdump
 * is usually given an excerpt: a small ELF file for the same machine, with one section for each
 * stretch of code that is wanted, at its true address.
 */
#ifndef TCGPROF_CODE_OBJDUMP_H
#define TCGPROF_CODE_OBJDUMP_H

#include "code/image.h"

/* Section numbers above this are reserved. */
#define OBJDUMP_MAX_CHUNKS 30000

typedef struct Chunk {
    guint64 address;
    const guint8 *bytes;
    gsize length; /* at least 1 */
} Chunk;

typedef struct Instruction {
    guint chunk; /* its index */
    guint64 address;
    char *text; /* the mnemonic and operands, with single spaces */
} Instruction;

/* Both give an array of Instruction, in order, which frees their text. */

/* `image` gives only the machine. */
GArray *objdump_chunks(const Image *image, const Chunk *chunks, guint n_chunks, gboolean is_thumb,
                       GError **error);

/* Straight from the file, so that operands have their symbols. */
GArray *objdump_range(const Image *image, guint64 start, guint64 end, gboolean is_thumb,
                      GError **error);

#endif
