/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One TB: which guest instruction, and which part of the TB, each host instruction belongs to. */
#ifndef TCGPROF_QEMU_TB_H
#define TCGPROF_QEMU_TB_H

#include "qemu/tb-record.h"
#include "symbols/image.h"

/* A guest instruction. It begins when the host instruction at `start` does; rows can be empty. */
typedef struct {
    Place *place;
    Function *enters; /* the guest function whose first instruction this is, or NULL */
    UInt start;
} InsnStart;

/* Offsets are from the start of the code. */
typedef struct {
    Range code;
    ULong identity;        /* equal for two translations of the same guest state */
    Bool mixed;            /* a jump within it may come from another function */
    UInt rows_end;         /* slow paths and constants follow */
    UInt goto_tb_stubs[2]; /* known once the jump before each has run */
    XArray *slow_paths;
    TbRecord *record;
    HostCode *host_code;
    UInt row_count;
    InsnStart rows[];
} Tb;

SizeT tb_bytes(const TbContents *contents);
ULong tb_identity(const TbContents *contents);

/* `base` is as for guest_locate(). */
void tb_init(Tb *tb, const TbContents *contents, Bool pc_is_known, Addr base);
void tb_clear(Tb *tb);

const InsnStart *tb_row_at(const Tb *tb, Addr address);

/* The rows that begin at `address`: the result is the first, and `count` may be zero. */
const InsnStart *tb_rows_starting(const Tb *tb, Addr address, UInt *count);

/* Notes a branch, since a slow path belongs to the guest instruction that branches to it. */
void tb_note_branch(Tb *tb, Addr from, Addr target);
Bool tb_in_slow_path(const Tb *tb, Addr address);

/* Whether this is a jump that QEMU patches to chain TBs. If so, notes the stub after it. */
Bool tb_note_goto_tb(Tb *tb, Addr address, UInt length);
Bool tb_is_goto_tb_stub(const Tb *tb, Addr address);

/* The place of a host instruction, in the block of host code that starts at `block`. */
Place *tb_place(Tb *tb, Addr block, Addr address, UInt length);

#endif
