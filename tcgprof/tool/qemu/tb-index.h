/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The TBs that are in QEMU's buffer now, and the flushes that empty it.
 *
 * Valgrind's check for changed code is left out of known TBs. So whenever QEMU reuses their
 * addresses, this module must forget them and discard Valgrind's translations of them.
 */
#ifndef TCGPROF_QEMU_TB_INDEX_H
#define TCGPROF_QEMU_TB_INDEX_H

#include "qemu/guest-file.h"
#include "qemu/tb.h"

/* What the translator has made since the counts were last zeroed. These are tallies. */
typedef struct {
    ULong tbs;
    ULong guest_insns;
    ULong host_bytes;
} TranslatedCode;

extern TranslatedCode translated_code;

/* A thread enters tb_gen_code, stores a word there, and returns from it. */
void tb_index_translating(ThreadId tid);
void tb_index_stored(Addr address, UWord value);

/* The new TB, or NULL if it cannot be read. */
Tb *tb_index_translated(ThreadId tid);

/* Just after that: in user mode, the file that it is from and its address there; or NULL. */
GuestFile *tb_index_latest_file(ULong *address);

/*
 * Whether all changes to the code here are followed without help. On a host with incoherent caches,
 * QEMU flushes each line of each new TB, and of each goto_tb that it patches. Valgrind would search
 * a fixed share of all its translations for each line, so that a run would take quadratic time.
 */
Bool tb_index_follows_changes(Addr address);

/* Forgets the TBs in a range, and discards Valgrind's translations of it. */
void tb_index_forget(Range range);

/* Where the TB that the thread has asked for begins. It has no function if that is not known. */
GuestArrival tb_index_requested(ThreadId tid);

/* The TB that holds this address of the buffer; NULL, with a warning, if there is none. */
Tb *tb_index_find(Addr address);

/* The same, among the TBs that have been seen, and without a warning. */
Tb *tb_index_known(Addr address);

/* At the end of a run, warns if tb_gen_code did not do what it does. */
void tb_index_check(void);

ULong tb_index_flushes(void);
void tb_index_zero(void);

#endif
