/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Every kind of cause, and where its landmarks are in the program. */
#ifndef TCGPROF_QEMU_LANDMARKS_KINDS_H
#define TCGPROF_QEMU_LANDMARKS_KINDS_H

#include "qemu/landmarks/landmark.h"

extern CauseKind syscall_kind;
extern CauseKind tlb_fill_kind;
extern CauseKind tlb_flush_kind;
extern CauseKind device_kind;
extern CauseKind interrupt_kind;
extern CauseKind invalidation_kind;
extern CauseKind exit_kind;
extern CauseKind tlb_refill_kind;
extern CauseKind exclusive_kind;
extern CauseKind big_lock_kind;

/* These two have no landmarks, and are in no context's labels. Their cost is counted as it runs. */
extern CauseKind spin_kind;
extern CauseKind device_code_kind;

/* Generated code is leaving with the value 0, after a look-up that has failed or for another
 * reason. */
void exit_note_lookup(ThreadId tid, Bool has_failed);

/* It ends in NULL. */
extern CauseKind *const cause_kinds[];

/* One function can be a landmark of several kinds, and one landmark can have several clones. */
typedef struct LandmarkSite {
    ULong address; /* link-time */
    const Landmark *landmark;
    CauseKind *kind;
} LandmarkSite;

/* Notes what each kind lacks, and returns the sites of those that lack nothing, by address. */
const XArray *kinds_locate(void);

/* Warns of a landmark of which an inlined copy has run. It needs --read-inline-info=yes. */
void kinds_check_inlined(void);

#endif
