/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbols/dwarf-unit.h"

enum {
    TAG_COMPILE_UNIT = 0x11,
    TAG_SKELETON_UNIT = 0x4a,
    UNIT_TYPE = 2,
    UNIT_SKELETON = 4,
    UNIT_ID_BYTES = 8,
    MOST_ABBREVS = 1 << 20,
};

typedef struct {
    DwarfCursor attributes; /* pairs of a name and a form */
    UInt tag;
    Bool has_children;
    Int die_bytes; /* or -1 if its DIEs differ */
} Abbrev;

typedef struct {
    Range table_offset;
    DwarfUnit *unit;
} TableUser;

static DieAttribute kept_as(ULong name)
{
    static const UChar kept[] = {
        [0x03] = DIE_NAME,
        [0x10] = DIE_STMT_LIST,
        [0x11] = DIE_LOW_PC,
        [0x12] = DIE_HIGH_PC,
        [0x1b] = DIE_COMP_DIR,
        [0x31] = DIE_ORIGIN,
        [0x47] = DIE_ORIGIN,
        [0x55] = DIE_RANGES,
        [0x58] = DIE_CALL_FILE,
        [0x59] = DIE_CALL_LINE,
        [0x73] = DIE_ADDR_BASE,
        [0x74] = DIE_RNGLISTS_BASE,
        [0x72] = DIE_STR_OFFSETS_BASE,
        [0x76] = DIE_DWO_NAME,
        [0x18] = DIE_ORIGIN,
        [0x49] = DIE_TYPE,
        [0x0b] = DIE_BYTE_SIZE,
        [0x0d] = DIE_BIT_SIZE,
        [0x0c] = DIE_BIT_OFFSET,
        [0x6b] = DIE_DATA_BIT_OFFSET,
        [0x38] = DIE_NUMBER,
        [0x1c] = DIE_NUMBER,
        [0x2f] = DIE_NUMBER,
        [0x37] = DIE_COUNT,
        [0x3c] = DIE_DECLARATION,
    };
    const ULong gnu_dwo_name = 0x2130;

    return name < COUNT_OF(kept) ? kept[name] : name == gnu_dwo_name ? DIE_DWO_NAME : DIE_OTHER;
}

/* False after the last. */
static Bool take_attribute(DwarfCursor *cursor, ULong *name, ULong *form, ULong *constant)
{
    *name = dwarf_take_uleb128(cursor);
    *form = dwarf_take_uleb128(cursor);
    *constant = *form == FORM_IMPLICIT_CONST ? dwarf_take_sleb128(cursor) : 0;
    return *form != 0;
}

/* Returns its code, which is zero after the last. */
static ULong take_abbrev(DwarfCursor *cursor, const DwarfFormat *format, Abbrev *abbrev)
{
    ULong code = dwarf_take_uleb128(cursor);
    ULong name;
    ULong form;
    ULong constant;

    if (code) {
        abbrev->tag = dwarf_take_uleb128(cursor);
        abbrev->has_children = dwarf_take(cursor, 1) != 0;
        abbrev->attributes = *cursor;
        abbrev->die_bytes = format ? 0 : -1;
        while (take_attribute(cursor, &name, &form, &constant)) {
            Int size = abbrev->die_bytes < 0 ? -1 : dwarf_form_bytes(format, form);

            abbrev->die_bytes = size < 0 ? -1 : abbrev->die_bytes + size;
        }
    }
    return code;
}

static void read_abbrevs(DwarfUnit *unit)
{
    DwarfCursor cursor = dwarf_cursor(unit->format.file, DEBUG_ABBREV, unit->abbrev_offset);
    Abbrev abbrev;

    unit->abbrevs = array_new("tcgprof.abbrevs", sizeof abbrev);
    for (ULong code;
         (code = take_abbrev(&cursor, &unit->format, &abbrev)) && code < MOST_ABBREVS;) {
        while ((ULong)array_size(unit->abbrevs) < code) {
            VG_(addToXA)(unit->abbrevs, &(Abbrev){0});
        }
        *(Abbrev *)VG_(indexXA)(unit->abbrevs, (Word)code - 1) = abbrev;
    }
}

static void take_values(const DwarfUnit *unit, const Abbrev *abbrev, DwarfCursor *cursor, Die *die)
{
    DwarfCursor attributes = abbrev->attributes;
    ULong name;
    ULong form;
    ULong constant;

    while (take_attribute(&attributes, &name, &form, &constant)) {
        DwarfValue value = dwarf_take_value(cursor, &unit->format, form);

        die->values[kept_as(name)] = (DwarfValue){value.kind, value.number + constant};
    }
}

void dwarf_take_die(DwarfUnit *unit, DwarfCursor *cursor, UInt wanted_tag, Die *die)
{
    ULong code = dwarf_take_uleb128(cursor);

    if (!unit->abbrevs) {
        read_abbrevs(unit);
    }

    const Abbrev *abbrev = code - 1 < (ULong)array_size(unit->abbrevs)
                               ? VG_(indexXA)(unit->abbrevs, (Word)code - 1)
                               : NULL;

    die->tag = abbrev ? abbrev->tag : 0;
    die->has_children = die->tag && abbrev->has_children;
    if (!die->tag) {
        if (code) {
            dwarf_fail(cursor);
        }
    } else if (!wanted_tag || die->tag == wanted_tag) {
        *die = (Die){.tag = die->tag, .has_children = die->has_children};
        take_values(unit, abbrev, cursor, die);
    } else if (abbrev->die_bytes >= 0) {
        dwarf_skip(cursor, abbrev->die_bytes);
    } else {
        take_values(unit, abbrev, cursor, die);
    }
}

/* Most units are needed no further, so this keeps no table of their abbreviations. */
static void read_top(DwarfUnit *unit)
{
    DwarfCursor abbrevs = dwarf_cursor(unit->format.file, DEBUG_ABBREV, unit->abbrev_offset);
    DwarfCursor cursor = unit->dies;
    ULong wanted = dwarf_take_uleb128(&cursor);
    Abbrev abbrev;

    for (ULong code; (code = take_abbrev(&abbrevs, NULL, &abbrev));) {
        if (code == wanted) {
            unit->top.tag = abbrev.tag;
            take_values(unit, &abbrev, &cursor, &unit->top);
            break;
        }
    }
    unit->format.str_offsets_base = unit->top.values[DIE_STR_OFFSETS_BASE].number;
    unit->format.addr_base = unit->top.values[DIE_ADDR_BASE].number;
}

/* False for a unit of types, and for one that cannot be read. */
static Bool read_header(DwarfUnit *unit)
{
    DwarfFormat *format = &unit->format;
    DwarfCursor *cursor = &unit->dies;
    ULong version = dwarf_take(cursor, 2);
    ULong type = version == 5 ? dwarf_take(cursor, 1) : 0;
    ULong address_bytes = version == 5 ? dwarf_take(cursor, 1) : 0;

    format->version = version;
    unit->abbrev_offset = dwarf_take(cursor, format->offset_bytes);
    if (version < 5) {
        address_bytes = dwarf_take(cursor, 1);
    }
    if (version < 2 || version > 5 || address_bytes != DWARF_ADDRESS_BYTES) {
        dwarf_fail(cursor);
    }
    dwarf_skip(cursor, type == UNIT_SKELETON ? UNIT_ID_BYTES : 0);
    return type != UNIT_TYPE && dwarf_has_more(cursor);
}

static void list_units(DwarfFile *file)
{
    DwarfCursor cursor = dwarf_cursor(file, DEBUG_INFO, 0);
    const UChar *section = cursor.at;

    file->units = array_new("tcgprof.units", sizeof(DwarfUnit));
    file->by_table = array_new("tcgprof.units", sizeof(TableUser));
    while (dwarf_has_more(&cursor)) {
        DwarfUnit unit = {.offsets.start = cursor.at - section, .format.file = file};

        unit.dies = dwarf_take_block(&cursor, &unit.format.offset_bytes);
        unit.offsets.end = cursor.at - section;
        if (read_header(&unit)) {
            read_top(&unit);
            VG_(addToXA)(file->units, &unit);
        }
    }
    for (Word i = 0; i < array_size(file->units); i++) {
        DwarfUnit *unit = VG_(indexXA)(file->units, i);
        DwarfValue table = unit->top.values[DIE_STMT_LIST];

        if (table.kind &&
            (unit->top.tag == TAG_COMPILE_UNIT || unit->top.tag == TAG_SKELETON_UNIT)) {
            VG_(addToXA)(file->by_table, &(TableUser){{table.number, table.number + 1}, unit});
        }
    }
    array_sort(file->by_table, range_order);
}

DwarfUnit *dwarf_unit_of_table(DwarfFile *file, ULong table_offset)
{
    if (!file->units) {
        list_units(file);
    }

    const TableUser *user = ranges_find(file->by_table, table_offset);

    return user ? user->unit : NULL;
}

DwarfUnit *dwarf_follow(DwarfUnit *unit, DwarfValue reference, Die *die)
{
    DwarfFile *file = unit->format.file;
    ULong offset = reference.number;

    if (reference.kind == VALUE_UNIT_REFERENCE) {
        offset += unit->offsets.start;
    } else if (reference.kind == VALUE_SHARED_REFERENCE) {
        file = dwarf_shared_file(file);
    } else if (reference.kind != VALUE_REFERENCE) {
        return NULL;
    }
    if (file && !file->units) {
        list_units(file);
    }

    DwarfUnit *target = file ? ranges_find(file->units, offset) : NULL;

    if (target) {
        DwarfCursor cursor = dwarf_cursor(file, DEBUG_INFO, offset);

        dwarf_take_die(target, &cursor, 0, die);
        die->children = cursor;
    }
    return target && die->tag ? target : NULL;
}
