/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The DWARF sections of a host file, and a cursor over them that trusts nothing.
 *
 * A section is found, and inflated, when it is first asked for. The file stays mapped, and nothing
 * is freed. A read out of bounds gives zero, and the file gets one warning.
 */
#ifndef TCGPROF_SYMBOLS_DWARF_FILE_H
#define TCGPROF_SYMBOLS_DWARF_FILE_H

#include "symbols/image.h"

typedef enum {
    DEBUG_INFO,
    DEBUG_ABBREV,
    DEBUG_LINE,
    DEBUG_STR,
    DEBUG_LINE_STR,
    DEBUG_STR_OFFSETS,
    DEBUG_ADDR,
    DEBUG_RANGES,
    DEBUG_RNGLISTS,
    DEBUG_SECTIONS
} DebugSection;

typedef struct DwarfFile {
    const HChar *path;
    Elf elf;
    Range text; /* as in Callgrind, only code in .text has lines */
    Bytes sections[DEBUG_SECTIONS];
    Bool loaded[DEBUG_SECTIONS];
    Bool warned;
    Bool sought_shared;
    struct DwarfFile *shared;
    XArray *units;     /* dwarf-unit.c */
    XArray *by_table;  /* dwarf-unit.c */
    XArray *sequences; /* dwarf-lines.c */
} DwarfFile;

typedef struct {
    DwarfFile *file;
    const UChar *at;
    const UChar *end;
} DwarfCursor;

/* NULL if it is no ELF file, or has no DWARF. */
DwarfFile *dwarf_open(const HChar *path);

/* The file into which dwz moved what several have in common, or NULL. */
DwarfFile *dwarf_shared_file(DwarfFile *file);

Bytes dwarf_section(DwarfFile *file, DebugSection section);

/* From `offset` to the end of the section. */
DwarfCursor dwarf_cursor(DwarfFile *file, DebugSection section, ULong offset);

/* Warns, and moves the cursor to its end. */
void dwarf_fail(DwarfCursor *cursor);

/* Takes a length, and then as many bytes as a cursor of their own. Offsets in them have 4 or 8. */
DwarfCursor dwarf_take_block(DwarfCursor *cursor, UChar *offset_bytes);

const HChar *dwarf_take_string(DwarfCursor *cursor);
ULong dwarf_take_long_leb128(DwarfCursor *cursor, Bool is_signed);

static inline Bool dwarf_has_more(const DwarfCursor *cursor)
{
    return cursor->at < cursor->end;
}

static inline Bool dwarf_skip(DwarfCursor *cursor, ULong size)
{
    if (size > (ULong)(cursor->end - cursor->at)) {
        dwarf_fail(cursor);
        return False;
    }
    cursor->at += size;
    return True;
}

static inline ULong dwarf_take(DwarfCursor *cursor, UInt width)
{
    const UChar *bytes = cursor->at;
    ULong number = 0;

    for (UInt i = dwarf_skip(cursor, width) ? width : 0; i-- > 0;) {
        number = number << 8 | bytes[i];
    }
    return number;
}

static inline ULong dwarf_take_uleb128(DwarfCursor *cursor)
{
    return dwarf_has_more(cursor) && *cursor->at < 0x80 ? *cursor->at++
                                                        : dwarf_take_long_leb128(cursor, False);
}

static inline Long dwarf_take_sleb128(DwarfCursor *cursor)
{
    return (Long)dwarf_take_long_leb128(cursor, True);
}

#endif
