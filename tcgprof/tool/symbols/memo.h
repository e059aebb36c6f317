/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the processes of a run have worked out from debug info, kept in memory that they share. A
 * build starts one QEMU hundreds of times, and only the first needs to read its debug info.
 *
 * Any process may write an answer at any time, and all must write the same. So an answer's last
 * field says that it is there, and is written last. Nothing is freed, and a full memo takes no
 * more.
 */
#ifndef TCGPROF_SYMBOLS_MEMO_H
#define TCGPROF_SYMBOLS_MEMO_H

#include "base/options.h"

/* Takes up the memo of the program that executed this one. */
void memo_start(void);

/* The first makes the memo, if there is none. The second hands it to a program that is traced. */
void memo_make(void);
void memo_before_exec(Inherited *inherited);

/* The place for the answer to a question, which is zero at first. NULL if there is none. */
void *memo_find(ULong question, SizeT size);

/*
 * A number that stands for an interned name in every process; 0 for NULL, or if there is no room.
 */
UInt memo_number_of(const HChar *name);
const HChar *memo_name(UInt number);

#endif
