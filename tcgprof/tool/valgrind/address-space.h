/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Where an emulator and its guest lie. Left alone, Valgrind loads a PIE at 1 MB and hands out
 * memory from 64 MB upwards, which is where a guest is linked. An emulator gets this instead:
 *
 *     below 1 GB     free for the guest's file and its brk
 *     from 1 GB      the emulator, and what it maps before the guest: libraries, the code buffer
 *     0x58000000     the tool
 *     64 to 128 GB   Valgrind's heap, and the first thread's stack
 *     below 96 TB    the guest's other mappings, downwards as the kernel places them
 *     below 104 TB   the emulator's later mappings, likewise
 *
 * Those last two bounds are lower on a kernel with fewer than 47 bits of address.
 *
 * So guest_base is 0 wherever the guest fits, and otherwise nothing is handed out below it. And the
 * guest has the same addresses however much memory the emulator takes.
 */
#ifndef TCGPROF_VALGRIND_ADDRESS_SPACE_H
#define TCGPROF_VALGRIND_ADDRESS_SPACE_H

#include "base/support.h"

/*
 * Whether the program in this file shares its address space with a guest. The core loads it before
 * the tool can set a hook, so the linker finds this one, in qemu/program.c.
 */
Bool address_space_is_shared(const HChar *path);

/* Whether an address is in one of the guest's two areas. */
Bool address_space_is_guests(Addr address);

/* Says whose the mapping is that the next system call makes or moves. */
void address_space_expect(Bool is_guests);

/* Whether a MAP_FIXED here is refused only because the emulator or Valgrind is in the way. */
Bool address_space_is_taken(Addr start, SizeT size);

#endif
