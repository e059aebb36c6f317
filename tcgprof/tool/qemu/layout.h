/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How this QEMU is laid out, which differs between releases and targets.
 *
 * A TB's header lies before its code, and its table of guest instructions after. Both are found by
 * probing: the first TB decides which layout is in use, and every TB is checked against it. The
 * members of other structures come from debug info. The profile lists all that was found.
 */
#ifndef TCGPROF_QEMU_LAYOUT_H
#define TCGPROF_QEMU_LAYOUT_H

#include "base/support.h"
#include "symbols/dwarf-types.h"
#include "symbols/place.h"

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

/* Unicorn gives the address at which it is to stop a row, which is no instruction. */
Bool layout_ends_in_stop(const TbContents *contents);

Bool layout_known(void);

typedef enum {
    MEMBER_TB_CFLAGS,
    MEMBER_REGION_NAME,
    MEMBER_REGION_SUBPAGE,
    MEMBER_EXCEPTION_INDEX,
    MEMBER_PAGE_SIZE,
    MEMBER_KINDS
} Member;

/* From the debug info of `user`, a function that uses the structure. NULL if that has none. */
const DwarfMember *layout_member(Member member, const Function *user);
const HChar *layout_member_name(Member member);

/* Notes a number that was found elsewhere. `source` is "probed" or "debug-info". */
void layout_note(const HChar *name, const HChar *source, Long value);

typedef struct {
    const HChar *name;
    const HChar *source;
    Long value;
} LayoutFact;

/* LayoutFact, in the order in which they were first found. */
const XArray *layout_facts(void);

#endif
