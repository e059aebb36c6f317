/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The idioms of TCG's amd64 back end. */
#ifndef TCGPROF_QEMU_TCG_H
#define TCGPROF_QEMU_TCG_H

#include "base/range.h"

/* QEMU starts each TB's code on a cache line. */
#define TCG_TB_ALIGNMENT 64

/* In user mode, the host address of guest address zero. */
Addr tcg_guest_base(ThreadId tid);

/* The size of QEMU's prologue and epilogue if they start at `start`, or 0. */
SizeT tcg_prologue_bytes(Addr start);

/* The size of the check for a pending interrupt at the start of a TB; 0 if it has none. */
UInt tcg_entry_check_bytes(Addr header, Addr code, SizeT size);

/* Whether the bytes before `end` are a jump, as they are at the end of a TB's instructions. */
Bool tcg_follows_jump(Addr end);

/* The target of a jump in the form that QEMU patches to chain TBs; 0 for any other instruction. */
Addr tcg_goto_tb_target(Addr instruction, UInt length);

/* Whether this is part of an exit_tb or goto_ptr, or pads a goto_tb. The TB's code ends at `end`.
 */
Bool tcg_is_exit(Addr instruction, UInt length, Addr end, Range prologue);

#endif
