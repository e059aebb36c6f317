/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbols/dwarf-inlines.h"

#include "base/names.h"
#include "base/notes.h"

#define LONGEST_ORIGIN_CHAIN 16

/* DW_RLE_* */
enum {
    END_OF_LIST,
    BASE_ADDRESSX,
    STARTX_ENDX,
    STARTX_LENGTH,
    OFFSET_PAIR,
    BASE_ADDRESS,
    START_END,
    START_LENGTH,
};

/* One stretch of an inlined call. They nest, and are sorted by their starts. */
typedef struct {
    Range bounds;
    ULong reach; /* the furthest end of this and all before it */
    DwarfValue origin;
    const HChar *name; /* once it is asked for */
    InlinedCall site;
    Int depth;
} Inline;

static void add(DwarfUnit *unit, Inline *call, ULong start, ULong end)
{
    if (start < end) {
        call->bounds = (Range){start, end};
        VG_(addToXA)(unit->inlines, call);
    }
}

static ULong take_address(const DwarfUnit *unit, DwarfCursor *cursor, Bool is_index)
{
    if (is_index) {
        return dwarf_address(&unit->format,
                             (DwarfValue){VALUE_ADDRESS_INDEX, dwarf_take_uleb128(cursor)});
    }
    return dwarf_take(cursor, DWARF_ADDRESS_BYTES);
}

/* Up to DWARF 4. */
static void add_ranges(DwarfUnit *unit, Inline *call, ULong offset, ULong base)
{
    DwarfCursor cursor = dwarf_cursor(unit->format.file, DEBUG_RANGES, offset);

    for (;;) {
        ULong start = take_address(unit, &cursor, False);
        ULong end = take_address(unit, &cursor, False);

        if (!start && !end) {
            return;
        }
        if (start == ~0ULL) {
            base = end;
        } else {
            add(unit, call, base + start, base + end);
        }
    }
}

static DwarfCursor find_range_list(const DwarfUnit *unit, DwarfValue list)
{
    const DwarfFormat *format = &unit->format;
    ULong offset = list.number;

    if (list.kind == VALUE_LIST_INDEX) {
        ULong base = unit->top.values[DIE_RNGLISTS_BASE].number;
        DwarfCursor entry =
            dwarf_cursor(format->file, DEBUG_RNGLISTS, base + list.number * format->offset_bytes);

        offset = base + dwarf_take(&entry, format->offset_bytes);
    }
    return dwarf_cursor(format->file, DEBUG_RNGLISTS, offset);
}

static void add_range_list(DwarfUnit *unit, Inline *call, DwarfCursor cursor, ULong base)
{
    for (ULong kind; (kind = dwarf_take(&cursor, 1)) != END_OF_LIST;) {
        Bool is_index = kind < OFFSET_PAIR;
        ULong start = kind == OFFSET_PAIR ? base + dwarf_take_uleb128(&cursor)
                                          : take_address(unit, &cursor, is_index);

        switch (kind) {
        case BASE_ADDRESSX:
        case BASE_ADDRESS:
            base = start;
            break;
        case STARTX_ENDX:
        case START_END:
            add(unit, call, start, take_address(unit, &cursor, is_index));
            break;
        case STARTX_LENGTH:
        case START_LENGTH:
            add(unit, call, start, start + dwarf_take_uleb128(&cursor));
            break;
        case OFFSET_PAIR:
            add(unit, call, start, base + dwarf_take_uleb128(&cursor));
            break;
        default:
            dwarf_fail(&cursor);
        }
    }
}

static void add_call(DwarfUnit *unit, const Die *die, Int depth)
{
    const DwarfFormat *format = &unit->format;
    Inline call = {.origin = die->values[DIE_ORIGIN],
                   .site = {die->values[DIE_CALL_FILE].number, die->values[DIE_CALL_LINE].number},
                   .depth = depth};
    DwarfValue ranges = die->values[DIE_RANGES];
    DwarfValue high = die->values[DIE_HIGH_PC];
    ULong low = dwarf_address(format, (ranges.kind ? &unit->top : die)->values[DIE_LOW_PC]);

    if (!ranges.kind) {
        add(unit, &call, low,
            high.kind == VALUE_NUMBER ? low + high.number : dwarf_address(format, high));
    } else if (format->version < 5) {
        add_ranges(unit, &call, ranges.number, low);
    } else {
        add_range_list(unit, &call, find_range_list(unit, ranges), low);
    }
}

static void read_inlines(DwarfUnit *unit)
{
    DwarfCursor cursor = unit->dies;
    ULong reach = 0;
    Die die;

    if (unit->top.values[DIE_DWO_NAME].kind) {
        note_warning("%s keeps its inlined functions in .dwo files, so they count as their "
                     "callers. Build it without -gsplit-dwarf to see them.",
                     unit->format.file->path);
    }
    unit->inlines = array_new("tcgprof.inlines", sizeof(Inline));
    for (Int depth = 0; dwarf_has_more(&cursor); depth += die.tag ? die.has_children : -1) {
        dwarf_take_die(unit, &cursor, TAG_INLINED_SUBROUTINE, &die);
        if (die.tag == TAG_INLINED_SUBROUTINE) {
            add_call(unit, &die, depth);
        }
    }
    array_sort(unit->inlines, range_order);
    for (Word i = 0; i < array_size(unit->inlines); i++) {
        Inline *call = VG_(indexXA)(unit->inlines, i);

        call->reach = reach = MAX(reach, call->bounds.end);
    }
}

/* After link-time optimisation, the name is in another unit. */
static const HChar *name_of(DwarfUnit *unit, DwarfValue origin)
{
    Die die;

    for (UInt i = 0; i < LONGEST_ORIGIN_CHAIN && (unit = dwarf_follow(unit, origin, &die)); i++) {
        const HChar *name = dwarf_string(&unit->format, die.values[DIE_NAME]);

        if (name[0]) {
            return name_intern(name);
        }
        origin = die.values[DIE_ORIGIN];
    }
    return name_intern("UnknownInlinedFun");
}

/* The innermost at an address, or with a `sign` of -1 the outermost; or NULL. */
static Inline *find_call(DwarfUnit *unit, ULong address, Int sign)
{
    Inline *found = NULL;

    if (!unit->inlines) {
        read_inlines(unit);
    }
    for (Word i = ranges_search(unit->inlines, address); i >= 0; i--) {
        Inline *call = VG_(indexXA)(unit->inlines, i);

        if (call->reach <= address) {
            break;
        }
        if (address < call->bounds.end && (!found || sign * call->depth >= sign * found->depth)) {
            found = call;
        }
    }
    return found;
}

InlinedCall dwarf_inlined_call_at(DwarfUnit *unit, ULong address)
{
    const Inline *outermost = find_call(unit, address, -1);

    return outermost ? outermost->site : (InlinedCall){0};
}

const HChar *dwarf_inlined_at(DwarfUnit *unit, ULong address)
{
    Inline *innermost = find_call(unit, address, 1);

    if (innermost && !innermost->name) {
        innermost->name = name_of(unit, innermost->origin);
    }
    return innermost ? innermost->name : NULL;
}
