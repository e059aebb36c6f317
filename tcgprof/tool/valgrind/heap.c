/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gives the heap huge pages: they take fewer faults, and running code touches slots all over it. */
#include "valgrind/engine.h"
#include "valgrind/wraps.h"

WRAP(SysRes, am_mmap_anon_float_valgrind, SizeT size);

SysRes wrap_am_mmap_anon_float_valgrind(SizeT size)
{
    SysRes result = real_am_mmap_anon_float_valgrind(size);

    if (!sr_isError(result)) {
        core_prefer_huge_pages((void *)sr_Res(result), size);
    }
    return result;
}
