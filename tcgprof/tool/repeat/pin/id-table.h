/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The virtual and real ids of all the run's processes, so that one can name another that it did
 * not make, such as a daemon. It is a file in memory, from the first fork on, to which each adds.
 */
#ifndef TCGPROF_REPEAT_PIN_ID_TABLE_H
#define TCGPROF_REPEAT_PIN_ID_TABLE_H

#include "base/options.h"

typedef struct {
    Int virtual;
    Int real;
} IdPair;

/* Whether there is one to take over from before an execve. */
Bool id_table_inherit(const Inherited *inherited);
void id_table_hand_down(Inherited *inherited);

/* Makes it, with these pairs, unless it exists. */
void id_table_create(const XArray *pairs);
void id_table_add(IdPair pair);

/* The latest pair with that id. */
Bool id_table_find(Int id, Bool is_real, IdPair *found);

/* Whether a process that was added after its creation is alive. Only the first process asks. */
Bool id_table_has_living(void);

#endif
