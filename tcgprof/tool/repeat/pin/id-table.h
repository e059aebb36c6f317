/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the processes of a run know of one another under --deterministic=full: their virtual and
 * real ids, so that one can name another that it did not make, and their clocks. It is memory that
 * they all share, from the first fork on.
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

/* The virtual clock of a process at its end. It is zero until then, or if it was killed. */
void id_table_note_end(IdPair pair, ULong clock_ns);
ULong id_table_end_of(Int virtual_id);

/* Notes this process's clock, and returns the latest that any has noted. */
ULong id_table_share_clock(ULong clock_ns);

#endif
