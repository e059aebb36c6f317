/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/range.h"

Int range_order(const void *a, const void *b)
{
    const Range *left = a;
    const Range *right = b;

    return left->start != right->start ? ORDER(left->start, right->start)
                                       : ORDER(left->end, right->end);
}

Word ranges_search(const XArray *ranges, ULong address)
{
    Word low = 0;
    Word high = array_size(ranges);
    const UChar *first = high ? VG_(indexXA)(ranges, 0) : NULL;
    SizeT stride = high > 1 ? (const UChar *)VG_(indexXA)(ranges, 1) - first : 0;

    while (low < high) {
        Word middle = low + (high - low) / 2;

        if (((const Range *)(first + middle * stride))->start <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low - 1;
}

void *ranges_find(const XArray *ranges, ULong address)
{
    Word index = ranges_search(ranges, address);
    Range *range = index >= 0 ? VG_(indexXA)(ranges, index) : NULL;

    return range && address < range->end ? range : NULL;
}

void ranges_clip_to_gap(const XArray *ranges, ULong address, Range *bounds)
{
    Word index = ranges_search(ranges, address);

    if (index >= 0) {
        const Range *before = VG_(indexXA)(ranges, index);

        if (before->end <= address) {
            bounds->start = MAX(bounds->start, before->end);
        }
    }
    if (index + 1 < array_size(ranges)) {
        const Range *after = VG_(indexXA)(ranges, index + 1);

        bounds->end = MIN(bounds->end, after->start);
    }
}
