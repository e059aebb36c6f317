/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The names that a JIT gives its code in /tmp/perf-PID.map. Under QEMU the JIT is the guest, and
 * the addresses are the guest's.
 *
 * The file is never read: its lines are taken from the program's own writes. So a name holds from
 * the moment it is written until its addresses are named again, and nothing that another run left
 * in the file, or adds to it, gets in.
 */
#ifndef TCGPROF_SYMBOLS_PERF_MAP_H
#define TCGPROF_SYMBOLS_PERF_MAP_H

#include "host/syscall.h"
#include "symbols/place.h"

/* Calls `renamed` for each range that this call has named. */
void perf_map_after_syscall(const Syscall *call, void (*renamed)(Range range));

/* The function at `address`, or NULL. Narrows `bounds` to it, or to the gap between two. */
Function *perf_map_function(FunctionKind kind, ULong address, Range *bounds);

#endif
