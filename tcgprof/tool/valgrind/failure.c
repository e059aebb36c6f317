/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Valgrind giving up: at a limit, an assertion or a fault of its own. Every way ends in exit_group,
 * which goes to core_hooks.failing first. A limit that is known is noted, with its cure.
 */
#include "base/notes.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_threadstate.h"

#include "valgrind/wraps.h"

/* Writing a profile takes a few for Valgrind's heap. */
#define SEGMENTS_TO_FREE 256

WRAP(void, core_panic, const HChar *reason);
WRAP_LOCAL(void, am_barf_toolow, const HChar *limit);

extern SysRes VG_(am_munmap_client)(Bool *had_code, Addr start, SizeT size);

/* The program will not run again, so its data can go. Segments are one array. */
static void free_segments(void)
{
    const NSegment *first = VG_(am_find_nsegment)(0);
    const NSegment *goal = VG_(am_find_nsegment)(~0UL) - SEGMENTS_TO_FREE;
    Bool had_code;

    for (const NSegment *segment = first; segment < goal && VG_(am_find_nsegment)(~0UL) > goal;) {
        if (!(segment->kind & (SkAnonC | SkFileC | SkShmC)) || segment->hasX ||
            sr_isError(VG_(am_munmap_client)(&had_code, segment->start,
                                             segment->end + 1 - segment->start))) {
            segment++;
        }
    }
}

void wrap_am_barf_toolow(const HChar *limit)
{
    static Bool reached;

    if (!reached && core_hooks.failing) {
        Long segments = VG_(am_find_nsegment)(~0UL) + 1 - VG_(am_find_nsegment)(0);

        reached = True;
        free_segments();
        note_incomplete("Valgrind reached its limit %s, with %lld mappings and gaps. Make fewer "
                        "mappings, or raise it in Valgrind's aspacemgr-linux.c and build tcgprof "
                        "with that Valgrind.",
                        limit, segments);
    }
    real_am_barf_toolow(limit);
}

void wrap_core_panic(const HChar *reason)
{
    if (VG_(strstr)(reason, "number of threads")) {
        note_incomplete("the program has more threads than Valgrind's limit of %u. Raise it with "
                        "--max-threads.",
                        VG_N_THREADS);
    }
    real_core_panic(reason);
}
