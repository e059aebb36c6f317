/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One TB: which guest instruction, and which part of the TB, each host instruction belongs to. */
#ifndef TCGPROF_QEMU_TB_H
#define TCGPROF_QEMU_TB_H

#include "qemu/guest-calls.h"
#include "qemu/tb-record.h"
#include "host/tcg.h"

/* A guest instruction, as a row of the table of insn_start words. It begins when the host
 * instruction at `start` does; rows can be empty. */
typedef struct {
    Place *place;
    Function *enters; /* the guest function whose first instruction this is, or NULL */
    UInt start;
    Int transfer; /* with --guest-stacks=yes, as guest_transfer_id() gives it */
} InsnStart;

/* What an unchained goto_tb runs into: the code that sets the guest's pc, and the exit_tb. */
typedef struct {
    UInt start;
    UInt end;
} Stub;

/* Offsets are from the start of the code. */
typedef struct {
    Range code;
    ULong identity; /* equal for two translations of the same guest state */
    Bool mixed;     /* a jump within it may come from another function */
    UInt entry_end; /* with --dump-instr=yes: what comes before is the TB's entry */
    UInt rows_end;  /* slow paths and constants follow */
    Stub stubs[2];
    GuestArrival arrival; /* at its start, with --guest-stacks=yes */
    const HChar *hint;    /* the instruction with which it says that it spins, or NULL; */
    UInt hint_start;      /* and where the code for that begins */
    Bool is_from_device;
    XArray *slow_paths;
    TbRecord *record;
    HostCode *host_code;
    UShort row_count;
    UShort insn_count; /* one less, if the last row is only where Unicorn was told to stop */
    InsnStart rows[];
} Tb;

static inline Bool tb_row_is_insn(const Tb *tb, const InsnStart *row)
{
    return row < tb->rows + tb->insn_count;
}

SizeT tb_bytes(const TbContents *contents);
ULong tb_identity(const TbContents *contents);

/* `base` is as for guest_locate(). */
void tb_init(Tb *tb, const TbContents *contents, Bool pc_is_known, Addr base);
void tb_clear(Tb *tb);

const InsnStart *tb_row_at(const Tb *tb, Addr address);

/* The same, and sooner, given the row of an earlier address; or NULL. */
static inline const InsnStart *tb_row_after(const Tb *tb, const InsnStart *row, Addr address)
{
    UInt offset = address - tb->code.start;

    if (!row || offset >= tb->rows_end) {
        return tb_row_at(tb, address);
    }
    while (row + 1 < tb->rows + tb->row_count && row[1].start <= offset) {
        row++;
    }
    return row;
}

/* The first of the rows up to `row` that begin at `address`; past `row` if none does. */
const InsnStart *tb_first_starting(const Tb *tb, const InsnStart *row, Addr address);

/* Notes a branch, since a slow path belongs to the guest instruction that branches to it. */
void tb_note_branch(Tb *tb, Addr from, Addr target);
Bool tb_in_slow_path(const Tb *tb, Addr address);

Bool tb_is_goto_tb(const Tb *tb, const Insn *insn);

/* Notes the stub that follows a goto_tb. Only the places of --dump-instr=yes need it. */
void tb_note_goto_tb(Tb *tb, const Insn *insn);
Bool tb_starts_stub(const Tb *tb, Addr address);

/* The place of a host instruction in this row. */
Place *tb_place(const Tb *tb, const InsnStart *row, const Insn *insn);

/* The arrival of a TB at this pc, before it is made. */
GuestArrival tb_arrival_at(ULong pc, Addr base);

#endif
