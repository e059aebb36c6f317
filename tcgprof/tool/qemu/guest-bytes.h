/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The bytes that a TB was translated from. No file has them if the guest patches or generates its
 * code. Nothing here needs QEMU's symbols.
 */
#ifndef TCGPROF_QEMU_GUEST_BYTES_H
#define TCGPROF_QEMU_GUEST_BYTES_H

#include "base/range.h"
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

/* The index of the TB's first instruction that says that the guest spins, with its name; or -1. */
Int guest_bytes_find_hint(const TbContents *contents, Addr base, const HChar **hint);

#define GUEST_PAGE_PREFIX "[page "

/* A name for the 4 KiB of RAM that the TB begins in, made from what they hold; or NULL. */
const HChar *guest_bytes_page_name(const TbContents *contents);

/* Whether the TB is from no RAM, so that QEMU will run it once and forget it. */
Bool guest_bytes_are_from_device(const TbContents *contents);

/* Where on the host the first RAMBlock is. The range is empty until code has run from that. */
Range guest_bytes_main_ram(void);

#endif
