/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The address spaces of a system's guest, each known by the root of its page tables. They are
 * numbered from 1, in the order in which they are first used.
 *
 * A kernel uses a root again once its process has ended. On Arm and RISC-V the ASID tells the two
 * processes apart. On x86-64 the root's own entries do, since they are cleared in between.
 */
#ifndef TCGPROF_QEMU_GUEST_PROCESS_H
#define TCGPROF_QEMU_GUEST_PROCESS_H

#include "base/support.h"

/* All after these share the next number. */
#define GUEST_PROCESSES_APART 1024

/* An ASID of zero is the kernel's own, and a root that is first seen with it is one for ever. */
UInt guest_process_by_asid(ULong address, UInt asid);

/* `is_64_bit`: whether the tables have the format of long mode. Zero means no change. */
UInt guest_process_by_cr3(ULong cr3, Bool is_64_bit);

/* "NUMBER ROOT", as a profile has it. */
const HChar *guest_process_name(UInt number);

#endif
