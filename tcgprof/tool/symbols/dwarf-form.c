/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbols/dwarf-form.h"

enum {
    FORM_REF_ADDR = 0x10,
    FORM_INDIRECT = 0x16,
};

/* Widths that are no number of bytes. */
enum {
    WIDTH_OFFSET = -1,
    WIDTH_LEB128 = -2,
    WIDTH_SIGNED_LEB128 = -3,
    WIDTH_STRING = -4,
};

/* A block's width is that of its length. */
typedef struct {
    UChar kind;
    Short width;
} Form;

static const Form forms[] = {
    [0x01] = {VALUE_ADDRESS, DWARF_ADDRESS_BYTES},    /* addr */
    [0x03] = {VALUE_BLOCK, 2},                        /* block2 */
    [0x04] = {VALUE_BLOCK, 4},                        /* block4 */
    [0x05] = {VALUE_NUMBER, 2},                       /* data2 */
    [0x06] = {VALUE_NUMBER, 4},                       /* data4 */
    [0x07] = {VALUE_NUMBER, 8},                       /* data8 */
    [0x08] = {VALUE_STRING, WIDTH_STRING},            /* string */
    [0x09] = {VALUE_BLOCK, WIDTH_LEB128},             /* block */
    [0x0a] = {VALUE_BLOCK, 1},                        /* block1 */
    [0x0b] = {VALUE_NUMBER, 1},                       /* data1 */
    [0x0c] = {VALUE_NUMBER, 1},                       /* flag */
    [0x0d] = {VALUE_NUMBER, WIDTH_SIGNED_LEB128},     /* sdata */
    [0x0e] = {VALUE_STR_OFFSET, WIDTH_OFFSET},        /* strp */
    [0x0f] = {VALUE_NUMBER, WIDTH_LEB128},            /* udata */
    [0x10] = {VALUE_REFERENCE, WIDTH_OFFSET},         /* ref_addr */
    [0x11] = {VALUE_UNIT_REFERENCE, 1},               /* ref1 */
    [0x12] = {VALUE_UNIT_REFERENCE, 2},               /* ref2 */
    [0x13] = {VALUE_UNIT_REFERENCE, 4},               /* ref4 */
    [0x14] = {VALUE_UNIT_REFERENCE, 8},               /* ref8 */
    [0x15] = {VALUE_UNIT_REFERENCE, WIDTH_LEB128},    /* ref_udata */
    [0x17] = {VALUE_NUMBER, WIDTH_OFFSET},            /* sec_offset */
    [0x18] = {VALUE_BLOCK, WIDTH_LEB128},             /* exprloc */
    [0x19] = {VALUE_NUMBER, 0},                       /* flag_present */
    [0x1a] = {VALUE_STR_INDEX, WIDTH_LEB128},         /* strx */
    [0x1b] = {VALUE_ADDRESS_INDEX, WIDTH_LEB128},     /* addrx */
    [0x1c] = {VALUE_SHARED_REFERENCE, 4},             /* ref_sup4 */
    [0x1d] = {VALUE_SHARED_STR_OFFSET, WIDTH_OFFSET}, /* strp_sup */
    [0x1e] = {VALUE_NUMBER, 16},                      /* data16 */
    [0x1f] = {VALUE_LINE_STR_OFFSET, WIDTH_OFFSET},   /* line_strp */
    [0x20] = {VALUE_NUMBER, 8},                       /* ref_sig8 */
    [0x21] = {VALUE_NUMBER, 0},                       /* implicit_const */
    [0x22] = {VALUE_LIST_INDEX, WIDTH_LEB128},        /* loclistx */
    [0x23] = {VALUE_LIST_INDEX, WIDTH_LEB128},        /* rnglistx */
    [0x24] = {VALUE_SHARED_REFERENCE, 8},             /* ref_sup8 */
    [0x25] = {VALUE_STR_INDEX, 1},                    /* strx1 */
    [0x26] = {VALUE_STR_INDEX, 2},                    /* strx2 */
    [0x27] = {VALUE_STR_INDEX, 3},                    /* strx3 */
    [0x28] = {VALUE_STR_INDEX, 4},                    /* strx4 */
    [0x29] = {VALUE_ADDRESS_INDEX, 1},                /* addrx1 */
    [0x2a] = {VALUE_ADDRESS_INDEX, 2},                /* addrx2 */
    [0x2b] = {VALUE_ADDRESS_INDEX, 3},                /* addrx3 */
    [0x2c] = {VALUE_ADDRESS_INDEX, 4},                /* addrx4 */
};

static Form gnu_form(ULong code)
{
    switch (code) {
    case 0x1f01: /* addr_index */
        return (Form){VALUE_ADDRESS_INDEX, WIDTH_LEB128};
    case 0x1f02: /* str_index */
        return (Form){VALUE_STR_INDEX, WIDTH_LEB128};
    case 0x1f20: /* ref_alt */
        return (Form){VALUE_SHARED_REFERENCE, WIDTH_OFFSET};
    case 0x1f21: /* strp_alt */
        return (Form){VALUE_SHARED_STR_OFFSET, WIDTH_OFFSET};
    default:
        return (Form){VALUE_NONE, 0};
    }
}

static Form form_of(const DwarfFormat *format, ULong code)
{
    Form form = code < COUNT_OF(forms) ? forms[code] : gnu_form(code);

    if (form.width == WIDTH_OFFSET) {
        form.width = code == FORM_REF_ADDR && format->version == 2 ? DWARF_ADDRESS_BYTES
                                                                   : format->offset_bytes;
    }
    return form;
}

Int dwarf_form_bytes(const DwarfFormat *format, ULong form)
{
    Form found = form_of(format, form);

    return found.kind == VALUE_NONE || found.kind == VALUE_BLOCK ? -1 : MAX(found.width, -1);
}

DwarfValue dwarf_take_value(DwarfCursor *cursor, const DwarfFormat *format, ULong form)
{
    Form found = form_of(format, form == FORM_INDIRECT ? dwarf_take_uleb128(cursor) : form);
    ULong number = found.width == WIDTH_LEB128          ? dwarf_take_uleb128(cursor)
                   : found.width == WIDTH_SIGNED_LEB128 ? (ULong)dwarf_take_sleb128(cursor)
                   : found.width == WIDTH_STRING        ? (ULong)dwarf_take_string(cursor)
                                                        : dwarf_take(cursor, found.width);

    if (found.kind == VALUE_BLOCK) {
        dwarf_skip(cursor, number);
    } else if (found.kind == VALUE_NONE) {
        dwarf_fail(cursor);
    }
    return (DwarfValue){found.kind, number};
}

static const HChar *string_at(DwarfFile *file, DebugSection section, ULong offset)
{
    if (!file) {
        return "";
    }

    DwarfCursor cursor = dwarf_cursor(file, section, offset);

    return dwarf_take_string(&cursor);
}

static ULong table_entry(DwarfFile *file, DebugSection section, ULong base, ULong index, UInt width)
{
    DwarfCursor cursor = dwarf_cursor(file, section, base + index * width);

    return dwarf_take(&cursor, width);
}

const HChar *dwarf_string(const DwarfFormat *format, DwarfValue value)
{
    DwarfFile *file = format->file;

    switch (value.kind) {
    case VALUE_STRING:
        return (const HChar *)value.number;
    case VALUE_STR_OFFSET:
        return string_at(file, DEBUG_STR, value.number);
    case VALUE_LINE_STR_OFFSET:
        return string_at(file, DEBUG_LINE_STR, value.number);
    case VALUE_SHARED_STR_OFFSET:
        return string_at(dwarf_shared_file(file), DEBUG_STR, value.number);
    case VALUE_STR_INDEX:
        return string_at(file, DEBUG_STR,
                         table_entry(file, DEBUG_STR_OFFSETS, format->str_offsets_base,
                                     value.number, format->offset_bytes));
    default:
        return "";
    }
}

ULong dwarf_address(const DwarfFormat *format, DwarfValue value)
{
    if (value.kind == VALUE_ADDRESS_INDEX) {
        return table_entry(format->file, DEBUG_ADDR, format->addr_base, value.number,
                           DWARF_ADDRESS_BYTES);
    }
    return value.kind == VALUE_ADDRESS ? value.number : 0;
}
