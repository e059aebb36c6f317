/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The layout of a program's structures, and its enumerators, as one DWARF unit sees them: take that
 * of a function that uses them, from objects_unit_of(). A unit may be NULL, and then knows nothing.
 *
 * The first question about a unit skims it, and no other unless it refers to them. Answers are not
 * kept, so ask once. A type is named by its tag or its typedef.
 */
#ifndef TCGPROF_SYMBOLS_DWARF_TYPES_H
#define TCGPROF_SYMBOLS_DWARF_TYPES_H

#include "symbols/dwarf-unit.h"

typedef struct {
    UInt offset;
    UInt size;   /* in bytes; of an array, that of one element */
    UInt length; /* of an array; else, or if it is flexible, 0 */
    UChar shift; /* of a bit-field, from the low end of the byte at `offset` */
    UChar bits;  /* of a bit-field; else 0 */
} DwarfMember;

/*
 * `path` is a member's name, or several with dots between, as in "ops.tqh_first". It goes through
 * an array to its first element, and not through a pointer. "" is the type itself.
 */
Bool dwarf_member(DwarfUnit *unit, const HChar *type, const HChar *path, DwarfMember *member);

/*
 * The interned path of what holds an offset, such as "vfp.zregs[3]", or NULL. It ends at a union
 * that has a name, and at the first index.
 */
const HChar *dwarf_member_at(DwarfUnit *unit, const HChar *type, ULong offset);

/* The value, zero-extended, of a member of at most 8 bytes. The memory must be readable. */
static inline ULong dwarf_member_read(const DwarfMember *member, Addr structure)
{
    const UChar *bytes = (const UChar *)structure + member->offset;
    ULong value = 0;

    if (member->size == sizeof value) {
        __builtin_memcpy(&value, bytes, sizeof value);
    } else {
        for (UInt i = MIN(member->size, sizeof value); i-- > 0;) {
            value = value << 8 | bytes[i];
        }
    }
    return member->bits ? value >> member->shift & (~0ULL >> (64 - member->bits)) : value;
}

/* Of any enumeration, even a nameless one. */
Bool dwarf_enumerator_value(DwarfUnit *unit, const HChar *name, Long *value);

/*
 * The first with this value, or NULL. `enumeration` is the type's name, or that of any enumerator
 * in it. The name lasts for ever, but is not interned.
 */
const HChar *dwarf_enumerator_name(DwarfUnit *unit, const HChar *enumeration, Long value);

#endif
