/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbols/dwarf-types.h"

#include "base/names.h"

/* Corrupt debug info may go round in circles. */
#define DEEPEST_TYPE 32

enum {
    TAG_ARRAY = 0x01,
    TAG_ENUMERATION = 0x04,
    TAG_MEMBER = 0x0d,
    TAG_POINTER = 0x0f,
    TAG_STRUCTURE = 0x13,
    TAG_TYPEDEF = 0x16,
    TAG_UNION = 0x17,
    TAG_SUBRANGE = 0x21,
    TAG_ENUMERATOR = 0x28,
};

typedef struct {
    const HChar *name;
    ULong offset; /* in the unit, of the type; for an enumerator, of its enumeration */
    Bool is_enumerator;
} TypeName;

typedef struct TypeIndex {
    XArray *names;
    XArray *others; /* the units that it refers to, as after dwz or link-time optimisation */
    UInt search;    /* the last that came by */
} TypeIndex;

typedef struct {
    DwarfUnit *unit;
    Die die;
} Type;

static const HChar *name_of(const DwarfUnit *unit, const Die *die)
{
    return dwarf_string(&unit->format, die->values[DIE_NAME]);
}

static void note_other_unit(DwarfUnit *unit, DwarfValue reference)
{
    Die die;
    DwarfUnit *other =
        reference.kind == VALUE_UNIT_REFERENCE ? NULL : dwarf_follow(unit, reference, &die);
    XArray **others = &unit->types->others;

    if (other && (!*others || list_at(*others, array_size(*others) - 1) != other)) {
        list_add(others, other);
    }
}

static void index_unit(DwarfUnit *unit)
{
    const UChar *start = dwarf_cursor(unit->format.file, DEBUG_INFO, unit->offsets.start).at;
    DwarfCursor cursor = unit->dies;
    ULong outer = 0;
    Die die;

    unit->types = VG_(calloc)("tcgprof.types", 1, sizeof *unit->types);
    unit->types->names = array_new("tcgprof.types", sizeof(TypeName));
    for (Int depth = 0; dwarf_has_more(&cursor); depth += die.tag ? die.has_children : -1) {
        outer = depth == 1 ? (ULong)(cursor.at - start) : outer;
        dwarf_take_die(unit, &cursor, depth == 1 ? 0 : TAG_ENUMERATOR, &die);

        Bool is_type = depth == 1 && (die.tag == TAG_STRUCTURE || die.tag == TAG_UNION ||
                                      die.tag == TAG_TYPEDEF || die.tag == TAG_ENUMERATION);

        if ((is_type && !die.values[DIE_DECLARATION].kind) ||
            (depth == 2 && die.tag == TAG_ENUMERATOR)) {
            VG_(addToXA)(unit->types->names, &(TypeName){name_of(unit, &die), outer, !is_type});
        } else if (depth == 1 && die.tag) {
            note_other_unit(unit, die.values[DIE_ORIGIN]);
        }
    }
}

static Bool follow(Type *type, DwarfValue reference)
{
    type->unit = dwarf_follow(type->unit, reference, &type->die);
    return type->unit != NULL;
}

/* Through typedefs and qualifiers, which have a type but no size. */
static Bool strip(Type *type)
{
    for (UInt i = 0; i < DEEPEST_TYPE; i++) {
        const Die *die = &type->die;

        if (die->values[DIE_BYTE_SIZE].kind || die->tag == TAG_ARRAY || die->tag == TAG_POINTER) {
            return True;
        }
        if (!follow(type, die->values[DIE_TYPE])) {
            break;
        }
    }
    return False;
}

static Bool search_unit(DwarfUnit *unit, const TypeName *wanted, UInt search, Type *type)
{
    if (!unit->types) {
        index_unit(unit);
    }

    TypeIndex *index = unit->types;

    if (index->search == search) {
        return False;
    }
    index->search = search;
    for (Word i = 0; i < array_size(index->names); i++) {
        const TypeName *known = VG_(indexXA)(index->names, i);

        type->unit = unit;
        if (known->is_enumerator == wanted->is_enumerator && VG_STREQ(known->name, wanted->name) &&
            follow(type, (DwarfValue){VALUE_UNIT_REFERENCE, known->offset}) && strip(type)) {
            return True;
        }
    }
    for (Word i = 0; i < array_size(index->others); i++) {
        if (search_unit(list_at(index->others, i), wanted, search, type)) {
            return True;
        }
    }
    return False;
}

static Bool find_type(DwarfUnit *unit, const HChar *name, Bool by_enumerator, Type *type)
{
    static UInt searches;

    return unit && search_unit(unit, &(TypeName){name, 0, by_enumerator}, ++searches, type);
}

/* Takes the next child that has this tag, and skips what is nested in the others. */
static Bool take_child(Type *parent, UInt tag, Die *child)
{
    for (Int depth = parent->die.has_children; depth > 0 && dwarf_has_more(&parent->die.children);
         depth += child->tag ? child->has_children : -1) {
        dwarf_take_die(parent->unit, &parent->die.children, tag, child);
        if (depth == 1 && child->tag == tag) {
            return True;
        }
    }
    return False;
}

static UInt length_of(const Die *range)
{
    DwarfValue last = range->values[DIE_NUMBER];

    return last.kind ? last.number + 1 : range->values[DIE_COUNT].number;
}

/* Moves on to the type of an array's elements, and sets the size and length. */
static Bool measure(Type *type, DwarfMember *member)
{
    Die range;

    member->length = type->die.tag == TAG_ARRAY;
    for (UInt i = 0; i < DEEPEST_TYPE && type->die.tag == TAG_ARRAY; i++) {
        while (take_child(type, TAG_SUBRANGE, &range)) {
            member->length *= length_of(&range);
        }
        if (!follow(type, type->die.values[DIE_TYPE]) || !strip(type)) {
            return False;
        }
    }
    member->size =
        type->die.tag == TAG_POINTER ? DWARF_ADDRESS_BYTES : type->die.values[DIE_BYTE_SIZE].number;
    return True;
}

static ULong first_bit_of(const Die *member)
{
    return 8 * member->values[DIE_NUMBER].number + member->values[DIE_DATA_BIT_OFFSET].number;
}

static void place_member(const Die *die, DwarfMember *member)
{
    const DwarfValue *values = die->values;
    ULong first_bit = first_bit_of(die);

    member->bits = MIN(values[DIE_BIT_SIZE].number, 64);
    if (values[DIE_BIT_OFFSET].kind) {
        first_bit += 8ULL * member->size - values[DIE_BIT_OFFSET].number - member->bits;
    }
    member->offset += first_bit / 8;
    member->shift = first_bit % 8;
    if (member->bits) {
        member->size = (member->shift + member->bits + 7) / 8;
    }
}

static Bool find_member(Type type, const HChar *path, UInt depth, DwarfMember *member)
{
    SizeT length = VG_(strcspn)(path, ".");
    Die die;

    while (depth < DEEPEST_TYPE && take_child(&type, TAG_MEMBER, &die)) {
        const HChar *name = name_of(type.unit, &die);
        /* The members of a nameless union or structure count as its parent's. */
        const HChar *rest = name[0] ? path + length + (path[length] == '.') : path;
        Type inner = {.unit = type.unit};
        DwarfMember found = *member;

        if ((name[0] && (VG_(strncmp)(name, path, length) != 0 || name[length])) ||
            die.values[DIE_NUMBER].kind == VALUE_BLOCK || !follow(&inner, die.values[DIE_TYPE]) ||
            !strip(&inner) || !measure(&inner, &found)) {
            continue;
        }
        place_member(&die, &found);
        if (!rest[0] || find_member(inner, rest, depth + 1, &found)) {
            *member = found;
            return True;
        }
    }
    return False;
}

Bool dwarf_member(DwarfUnit *unit, const HChar *type, const HChar *path, DwarfMember *member)
{
    Type found;

    *member = (DwarfMember){0};
    return find_type(unit, type, False, &found) && measure(&found, member) &&
           (!path[0] || find_member(found, path, 0, member));
}

static const HChar *path_at(Type type, ULong offset, UInt depth);

/* The path from a member on, if it holds the offset. */
static const HChar *path_through(DwarfUnit *unit, const Die *die, ULong offset, UInt depth)
{
    const HChar *name = name_of(unit, die);
    Type type = {.unit = unit};
    DwarfMember member = {0};
    Die range;

    if (!follow(&type, die->values[DIE_TYPE]) || !strip(&type)) {
        return NULL;
    }

    Type element = type;

    if (!measure(&element, &member)) {
        return NULL;
    }
    place_member(die, &member);

    ULong bytes = (ULong)member.size * MAX(member.length, 1);

    offset -= member.offset;
    if (offset >= bytes) {
        return NULL;
    }
    if (type.die.tag == TAG_ARRAY && take_child(&type, TAG_SUBRANGE, &range)) {
        return name_printf("%s[%llu]", name, offset * length_of(&range) / bytes);
    }

    const HChar *rest =
        type.die.tag == TAG_STRUCTURE || !name[0] ? path_at(type, offset, depth + 1) : NULL;

    return !name[0] ? rest : rest ? name_printf("%s.%s", name, rest) : name_intern(name);
}

/* Of the ways to see a nameless union, an array is the one that code can index. */
static const HChar *path_in_union(Type type, ULong offset, UInt depth)
{
    const HChar *found = NULL;
    Die die;

    while (take_child(&type, TAG_MEMBER, &die)) {
        const HChar *path = path_through(type.unit, &die, offset, depth);

        if (path && ends_with(path, "]")) {
            return path;
        }
        found = found ? found : path;
    }
    return found;
}

static const HChar *path_at(Type type, ULong offset, UInt depth)
{
    Die last = {0};
    Die die;

    if (depth >= DEEPEST_TYPE) {
        return NULL;
    }
    if (type.die.tag == TAG_UNION) {
        return path_in_union(type, offset, depth);
    }
    while (take_child(&type, TAG_MEMBER, &die) && first_bit_of(&die) / 8 <= offset) {
        last = die;
    }
    return last.tag ? path_through(type.unit, &last, offset, depth) : NULL;
}

const HChar *dwarf_member_at(DwarfUnit *unit, const HChar *type, ULong offset)
{
    Type found;

    return find_type(unit, type, False, &found) ? path_at(found, offset, 0) : NULL;
}

Bool dwarf_enumerator_value(DwarfUnit *unit, const HChar *name, Long *value)
{
    Type type;
    Die die;

    for (Bool found = find_type(unit, name, True, &type);
         found && take_child(&type, TAG_ENUMERATOR, &die);) {
        if (VG_STREQ(name_of(type.unit, &die), name)) {
            *value = (Long)die.values[DIE_NUMBER].number;
            return True;
        }
    }
    return False;
}

const HChar *dwarf_enumerator_name(DwarfUnit *unit, const HChar *enumeration, Long value)
{
    Type type;
    Die die;
    Bool found =
        find_type(unit, enumeration, False, &type) || find_type(unit, enumeration, True, &type);

    while (found && take_child(&type, TAG_ENUMERATOR, &die)) {
        if ((Long)die.values[DIE_NUMBER].number == value) {
            return name_of(type.unit, &die);
        }
    }
    return NULL;
}
