/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The idioms of TCG's amd64 back end. */
#ifndef TCGPROF_QEMU_TCG_H
#define TCGPROF_QEMU_TCG_H

#include "base/range.h"
#include "host/insn.h"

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

/* Whether this is a jump in the form that QEMU patches to chain TBs. */
Bool tcg_may_be_goto_tb(const Insn *insn);
Bool tcg_is_goto_ptr(const Insn *insn);

/* Whether this is part of an exit_tb or goto_ptr, or pads a goto_tb. The TB ends at `end`. */
Bool tcg_is_exit(const Insn *insn, Addr end, Range prologue);

/* Where a call or a jump leads, if its bytes tell; else 0. */
Addr tcg_callee(const Insn *insn);

/* Whether an instruction of tb_gen_code may be the one that sets tb->tc.ptr. */
Bool tcg_may_store_tc_ptr(const Insn *insn);

/* The address to which such an instruction is about to store, and the value. */
Addr tcg_stored(ThreadId tid, const Insn *insn, UWord *value);

#endif
