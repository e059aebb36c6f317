/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The functions of an ELF file, a System.map or a copy of /proc/kallsyms. They are chosen and named
 * by the tool's rules, so that a name is the same whichever of the two gave it.
 */
#ifndef TCGPROF_CODE_SYMBOLS_H
#define TCGPROF_CODE_SYMBOLS_H

#include <glib.h>

typedef struct Symbol {
    guint64 start;
    guint64 end;
    const char *name;   /* demangled, and without a version */
    const char *suffix; /* what tells a guest's namesakes apart, as in " (list.c)"; or "" */
    GSList *aliases;    /* its other names */
    gboolean has_namesake;

    const char *source; /* these three are for choosing; NULL unless it is static */
    guint rank;
    gboolean is_label; /* it has no size of its own */
} Symbol;

typedef struct Symbols {
    GArray *list;       /* Symbol, by link-time address; they do not overlap */
    guint64 code_start; /* of the first section of code */
    gboolean is_elf;
    gboolean is_stripped; /* it has only the symbols that it exports */
    GStringChunk *strings;
} Symbols;

/* Fails if the file names no function. */
Symbols *symbols_open(const char *path, const char *debug_dir, GError **error);
void symbols_free(Symbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symbols, symbols_free)

/* NULL if there is none. */
const Symbol *symbols_find(const Symbols *symbols, guint64 address);

/* For symbols.c, in symbol-files.c: fills the list in any order, with names as the file has them.
 */
gboolean symbols_read(Symbols *symbols, const char *path, const char *debug_dir, GError **error);

#endif
