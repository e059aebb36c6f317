/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Searches of the code in an ELF file for this host. Addresses are those of link time. */
#ifndef TCGPROF_HOST_SCAN_H
#define TCGPROF_HOST_SCAN_H

#include "base/range.h"

typedef struct {
    const UChar *bytes;
    Range bounds;
} Code;

/* Each gives an address within the first instruction that fits, or 0. */

/* One that loads the address `target`. */
ULong scan_reference(Code code, ULong target);

ULong scan_call(Code code, ULong function);

/* A jump or branch, from the range `from` into the range `to`. */
ULong scan_jump(Code code, Range from, Range to);

#endif
