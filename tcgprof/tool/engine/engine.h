/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Chooses the engine. Under the direct one, each of VEX's superblocks is a single instruction that
 * the direct engine declines, or a call to that engine.
 */
#ifndef TCGPROF_ENGINE_ENGINE_H
#define TCGPROF_ENGINE_ENGINE_H

#include "base/support.h"

#include "pub_tool_tooliface.h"

/* Once the options are fixed. Refuses --engine=direct where that cannot serve. */
void engine_start(void);

/* The first comes once for each thread, and the second whenever it enters the program's code. */
void engine_thread_starts(ThreadId tid);
void engine_thread_runs(ThreadId tid);

/* Valgrind's own events. */
IRSB *engine_instrument(VgCallbackClosure *closure, IRSB *block, const VexGuestLayout *layout,
                        const VexGuestExtents *extents, const VexArchInfo *architecture,
                        IRType guest_word, IRType host_word);
void engine_discarded(Addr address, VexGuestExtents extents);

#endif
