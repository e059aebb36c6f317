/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The values of DWARF's attributes, in every form of versions 2 to 5, and GNU's. */
#ifndef TCGPROF_SYMBOLS_DWARF_FORM_H
#define TCGPROF_SYMBOLS_DWARF_FORM_H

#include "symbols/dwarf-file.h"

#define FORM_IMPLICIT_CONST 0x21
#define DWARF_ADDRESS_BYTES 8

/* What a value means, whichever form held it. */
typedef enum {
    VALUE_NONE,
    VALUE_NUMBER,
    VALUE_ADDRESS,
    VALUE_ADDRESS_INDEX,
    VALUE_STRING, /* the number is a pointer to it */
    VALUE_STR_OFFSET,
    VALUE_LINE_STR_OFFSET,
    VALUE_SHARED_STR_OFFSET,
    VALUE_STR_INDEX,
    VALUE_UNIT_REFERENCE,
    VALUE_REFERENCE,
    VALUE_SHARED_REFERENCE,
    VALUE_LIST_INDEX,
    VALUE_BLOCK,
} ValueKind;

typedef struct {
    ValueKind kind;
    ULong number;
} DwarfValue;

/* What a unit or a line table says about reading the values in it. */
typedef struct {
    DwarfFile *file;
    UChar version;
    UChar offset_bytes;
    ULong str_offsets_base;
    ULong addr_base;
} DwarfFormat;

/* The size of every value of this form, or -1 if they differ. */
Int dwarf_form_bytes(const DwarfFormat *format, ULong form);

DwarfValue dwarf_take_value(DwarfCursor *cursor, const DwarfFormat *format, ULong form);

/* Empty, or zero, if the value is of another kind. */
const HChar *dwarf_string(const DwarfFormat *format, DwarfValue value);
ULong dwarf_address(const DwarfFormat *format, DwarfValue value);

#endif
