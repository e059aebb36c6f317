/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Where an emulator and its guest lie. Left alone, Valgrind loads a PIE at 1 MB and hands out
 * memory from 64 MB upwards, which is where a guest is linked. An emulator gets this instead:
 *
 *     below 1 GB     free for the guest's file and its brk
 *     from 1 GB      the emulator, and what it maps before the guest: libraries, the code buffer
 *     0x58000000     the tool
 *     64 to 128 GB   Valgrind's heap, and the first thread's stack
 *     below 96 TB    all later mappings, downwards as the kernel places them
 *
 * So guest_base is 0 wherever the guest fits, and otherwise nothing is handed out below it.
 */
#ifndef TCGPROF_VALGRIND_ADDRESS_SPACE_H
#define TCGPROF_VALGRIND_ADDRESS_SPACE_H

#include "base/support.h"

/*
 * Whether the program in this file shares its address space with a guest. The core loads it before
 * the tool can set a hook, so the linker finds this one, in qemu/program.c.
 */
Bool address_space_is_shared(const HChar *path);

/* Whether a MAP_FIXED here is refused only because the emulator or Valgrind is in the way. */
Bool address_space_is_taken(Addr start, SizeT size);

#endif
