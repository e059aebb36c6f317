/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gives a large heap huge pages, since running code touches slots all over it. */
#include "valgrind/engine.h"
#include "valgrind/wraps.h"

/* A small run would leave most of a huge page empty. */
#define SMALL_HEAP_BYTES (48 << 20)

WRAP(SysRes, am_mmap_anon_float_valgrind, SizeT size);

SysRes wrap_am_mmap_anon_float_valgrind(SizeT size)
{
    static SizeT total;
    SysRes result = real_am_mmap_anon_float_valgrind(size);

    total += size;
    if (!sr_isError(result) && total > SMALL_HEAP_BYTES) {
        core_prefer_huge_pages((void *)sr_Res(result), size);
    }
    return result;
}
