/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The bytes that a TB was translated from. No file has them if the guest patches or generates its
 * code. Nothing here needs QEMU's symbols.
 */
#ifndef TCGPROF_QEMU_GUEST_BYTES_H
#define TCGPROF_QEMU_GUEST_BYTES_H

#include "qemu/layout.h"

/* Unicorn's tb_gen_code begins; and it asks for the RAM at a host address: of the pc, then of a
 * second page. */
void guest_bytes_forget_pages(void);
void guest_bytes_note_page(Addr host);

/* In system mode: this thread has just returned this TB from tb_gen_code. Its pc is known. */
void guest_bytes_find_ram(ThreadId tid, const TbContents *contents);

/*
 * The mode and bytes of one of the TB's instructions, interned, as in "x86-64 0f22df". NULL if they
 * are not in RAM. `base` is as for guest_locate().
 */
const HChar *guest_bytes_of(const TbContents *contents, UInt index, Addr base);

#endif
