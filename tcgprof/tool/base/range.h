/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Ranges of addresses or offsets, and sorted arrays of them. */
#ifndef TCGPROF_BASE_RANGE_H
#define TCGPROF_BASE_RANGE_H

#include "base/support.h"

/* From `start` up to `end`. An array of ranges may hold any struct that starts with one. */
typedef struct {
    ULong start;
    ULong end;
} Range;

static inline Bool range_holds(Range range, ULong address)
{
    return address >= range.start && address < range.end;
}

static inline void range_narrow(Range *range, Range other)
{
    *range = (Range){MAX(range->start, other.start), MIN(range->end, other.end)};
}

Int range_order(const void *a, const void *b);

/* In a sorted array, the index of the last range that starts at or before `address`, or -1. */
Word ranges_search(const XArray *ranges, ULong address);

/* Shrinks `bounds` to the gap in a sorted array that holds `address`, if it is in a gap. */
void ranges_clip_to_gap(const XArray *ranges, ULong address, Range *bounds);

/* In a sorted array, the range that holds `address`, or NULL. */
void *ranges_find(const XArray *ranges, ULong address);

#endif
