/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The units of .debug_info, and their entries (DIEs). All units of a file are listed when one is
 * first needed, from their headers and first DIEs alone.
 */
#ifndef TCGPROF_SYMBOLS_DWARF_UNIT_H
#define TCGPROF_SYMBOLS_DWARF_UNIT_H

#include "symbols/dwarf-form.h"

#define TAG_INLINED_SUBROUTINE 0x1d

/* The attributes that are kept. */
typedef enum {
    DIE_OTHER,
    DIE_NAME,
    DIE_ORIGIN, /* abstract_origin, specification or import */
    DIE_LOW_PC,
    DIE_HIGH_PC,
    DIE_RANGES,
    DIE_CALL_FILE,
    DIE_CALL_LINE,
    DIE_STMT_LIST,
    DIE_COMP_DIR,
    DIE_STR_OFFSETS_BASE,
    DIE_ADDR_BASE,
    DIE_RNGLISTS_BASE,
    DIE_DWO_NAME,
    DIE_TYPE,
    DIE_BYTE_SIZE,
    DIE_BIT_SIZE,
    DIE_BIT_OFFSET, /* up to DWARF 3, and in some compilers' 4 and 5: from the high end */
    DIE_DATA_BIT_OFFSET,
    DIE_NUMBER, /* data_member_location, const_value or upper_bound */
    DIE_COUNT,
    DIE_DECLARATION,
    DIE_ATTRIBUTES
} DieAttribute;

typedef struct {
    UInt tag; /* zero ends a list of children */
    Bool has_children;
    DwarfValue values[DIE_ATTRIBUTES];
    DwarfCursor children; /* set by dwarf_follow() alone */
} Die;

typedef struct DwarfUnit {
    Range offsets; /* in .debug_info */
    DwarfFormat format;
    DwarfCursor dies;
    ULong abbrev_offset;
    Die top;
    XArray *abbrevs;         /* by code, from 1 */
    XArray *inlines;         /* dwarf-inlines.c */
    struct TypeIndex *types; /* dwarf-types.c */
} DwarfUnit;

/* The compilation unit whose line table is at this offset, or NULL. */
DwarfUnit *dwarf_unit_of_table(DwarfFile *file, ULong table_offset);

/* Reads the next DIE of a unit. Its values are set only if it has `wanted_tag`, or that is zero. */
void dwarf_take_die(DwarfUnit *unit, DwarfCursor *cursor, UInt wanted_tag, Die *die);

/* Reads the DIE that a value in `unit` refers to, and returns its unit. NULL if there is none. */
DwarfUnit *dwarf_follow(DwarfUnit *unit, DwarfValue reference, Die *die);

#endif
