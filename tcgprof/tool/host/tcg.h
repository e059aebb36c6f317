/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The idioms of TCG's back end for the host. */
#ifndef TCGPROF_HOST_TCG_H
#define TCGPROF_HOST_TCG_H

#include "base/range.h"
#include "host/insn.h"

/* QEMU starts each TB's header and code on a cache line, whose size is a multiple of this. */
#define TCG_TB_ALIGNMENT 64

UInt tcg_line_bytes(void);

/* In user mode, the host address of guest address zero, given the header of the first TB. */
Addr tcg_guest_base(ThreadId tid, Addr first_tb);

/* While a thread is in generated code, the address of its guest CPU's state. */
Addr tcg_env(ThreadId tid);

/* The size of QEMU's prologue and epilogue if they start at `start`, or 0. */
SizeT tcg_prologue_bytes(Addr start);

/* The size of the check for a pending interrupt at the start of a TB; 0 if it has none. */
UInt tcg_entry_check_bytes(Addr header, Addr code, SizeT size);

/* Whether the bytes before `end` are a jump, as they are at the end of a TB's instructions. */
Bool tcg_follows_jump(Addr end);

/* The jump that QEMU patches to chain TBs. */
typedef struct {
    Addr target; /* for now */
    Addr stub;   /* its target while it is not chained */

    /* The low `bits` of the 32-bit word here are the distance from `origin`, in instructions'
     * alignments. */
    Addr word;
    Addr origin;
    UInt bits;

    /*
     * With any of these bits in the word, the target is too far for that. The instruction then only
     * begins to load it, and goes on to a jump through a register.
     */
    UInt far_mask;
} GotoTb;

/* False unless the instruction has the form of a goto_tb. */
Bool tcg_read_goto_tb(const Insn *insn, GotoTb *jump);

/* If this may be that jump through a register, the address of the goto_tb; else 0. */
Addr tcg_goto_tb_ended_by(const Insn *insn);

Bool tcg_is_goto_ptr(const Insn *insn);

/* Whether a jump out of the buffer is a call, whose return address has been pushed. */
Bool tcg_is_pushed_call(const Insn *insn);

/* Whether this is part of an exit_tb or goto_ptr, or pads a goto_tb. The TB ends at `end`. */
Bool tcg_is_exit(const Insn *insn, Addr end, Range prologue);

/* Where a call or a jump leads, if its bytes tell; else 0. */
Addr tcg_callee(const Insn *insn);

/* What a generated instruction does, as far as its bytes tell. */
typedef enum {
    FORM_OTHER,
    FORM_LOADS_STATE, /* these three have an offset from env */
    FORM_STORES_STATE,
    FORM_POINTS_AT_STATE,
    FORM_USES_FRAME, /* where temporaries go when registers run out */
    FORM_MOVES,      /* from one register to another */
    FORM_MOVES_32,   /* the same, and it clears the upper half */
    FORM_SETS_CONSTANT,
} TcgForm;

TcgForm tcg_form(const Insn *insn, Int *env_offset);

/*
 * In the code of a qemu_ld or qemu_st, the end of the check of the address, and the slow path that
 * it branches to. That is at or after `slow_paths`. Zero if there is no check.
 */
Addr tcg_access_check_end(Range code, Addr slow_paths, Bool has_tlb, Addr *slow_path);

/*
 * Whether an instruction reads the field at this offset of a structure, and then which structure.
 */
Bool tcg_may_read_field(const Insn *insn, UInt offset);
Addr tcg_structure_read(ThreadId tid, const Insn *insn);

/* Whether an instruction of tb_gen_code may be the one that sets tb->tc.ptr. */
Bool tcg_may_store_tc_ptr(const Insn *insn);

/* The address to which such an instruction is about to store, and the value. */
Addr tcg_stored(ThreadId tid, const Insn *insn, UWord *value);

/* Where a look-up that finds no TB leads, and exit_tb with the value 0. */
Addr tcg_epilogue(Range prologue);

#endif
