/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Calls whose label is provisional, because only a later landmark shows why they were made.
 *
 * Such a call runs in contexts of its own, which hold no other call's cost. When its label is
 * final, that cost moves to the contexts with the final label.
 */
#ifndef TCGPROF_COUNT_CAUSES_RELABEL_H
#define TCGPROF_COUNT_CAUSES_RELABEL_H

#include "count/thread.h"

/* The thread is entering a context whose first label is provisional. */
void relabel_expect(Thread *thread, Context *context);

/* The label of the thread's last such call of this kind, or NULL. The call may have returned. */
const HChar *relabel_provisional(const Thread *thread, const CauseKind *kind);

/* Gives that call its final label. If the thread is still in it, the thread's stack moves too. */
void relabel(Thread *thread, const CauseKind *kind, const HChar *text);

/* Makes final the label of each such call that the thread has left. */
void relabel_confirm(Thread *thread);

/* Makes them all final, as they must be before the thread's stack gets other roots. */
void relabel_confirm_all(Thread *thread);

#endif
