/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Adding up the profiles of a run's children while it goes on, so that memory follows the distinct
 * programs and not the processes. The first process is left out: it names the whole run.
 */
#ifndef TCGPROF_RUN_FOLD_H
#define TCGPROF_RUN_FOLD_H

#include "run/inbox.h"

/* The path of a recording's profiles, in messages. */
#define RECORDING_NAME "the recording"

/* Folds the children that have ended, if enough is waiting for that to be worth while. */
void fold_some(Inbox *inbox);

/* Folds every child, once the run is finished. Fails if any profile so far could not be added. */
gboolean fold_all(Inbox *inbox, GError **error);

/* Reads each of a sender's profiles, and adds it to `parts`. */
gboolean sender_read(const Sender *sender, ReadFlags flags, GPtrArray *parts, GError **error);

#endif
