/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Reads a TB's header, which lies before its code, and its table of guest instructions, which lies
 * after. Their layouts differ between QEMU's versions and targets. The first TB decides which is in
 * use, and every TB is checked against it.
 */
#ifndef TCGPROF_QEMU_LAYOUT_H
#define TCGPROF_QEMU_LAYOUT_H

#include "base/support.h"

/* QEMU's own limit. */
#define TB_MAX_INSNS 512

typedef struct {
    Addr header; /* as generated code sees it */
    Addr code;
    UInt host_bytes;
    UInt guest_bytes;
    UInt insn_count;
    ULong pc; /* in system mode, not to be trusted */
    ULong cs_base;
    UInt flags;
    ULong page_addr[2]; /* in system mode: of its first byte and second page in RAM, or all ones */
    struct {
        UShort guest_offset;
        UInt host_end;
    } insns[TB_MAX_INSNS];
} TbContents;

/* The code of a TB that tb_gen_code returned. Zero if no layout fits. */
Addr layout_code_of(Addr header);

/* False if no TB starts at `code`. */
Bool layout_read(Addr code, TbContents *contents);

/* Whether storing `code` at `address` is what fills in the header of a TB that starts there. */
Bool layout_is_code_field(Addr address, Addr code);

Bool layout_known(void);

#endif
