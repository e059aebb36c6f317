/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What --dump-instr=yes and --keep-host-code=yes keep about TBs. Records outlive the TBs and are
 * never freed. The counts in them are added to by count/.
 */
#ifndef TCGPROF_QEMU_TB_RECORD_H
#define TCGPROF_QEMU_TB_RECORD_H

#include "qemu/layout.h"
#include "qemu/ops/list.h"
#include "qemu/ops/state.h"
#include "symbols/place.h"

/* Which part of a TB a host instruction is. */
typedef enum {
    PART_OTHER,
    PART_BODY,
    PART_ENTRY,
    PART_EXIT
} TbPart;

const HChar *part_name(TbPart part);

typedef struct HostInsn {
    struct HostInsn *next; /* by offset */
    ULong count;
    Function *callee;
    UInt offset;
    TbPart part;
    StateField *field; /* with --dump-ops=yes: what it loads, stores or points at, or NULL; */
    const Op *op;      /* what it is part of, or NULL; */
    Role role;         /* and if so, what it is for */
} HostInsn;

typedef struct {
    UInt host_end;
    ULong address;
} HostRow;

/* One translation, as QEMU generated it. */
typedef struct {
    Addr address;
    UChar *bytes;
    UInt size;
    HostInsn *insns;
    HostInsn *latest;  /* where the next search of them starts */
    const OpList *ops; /* or NULL */
    HostRow rows[];
} HostCode;

typedef struct {
    ULong translations;
    ULong executions;
    ULong chained;
    ULong looked_up;
    ULong cost; /* Ir */
} TbCounts;

/* Every translation of the same guest code. */
typedef struct {
    VgHashNode node;
    const Place *start;
    UInt insn_count;
    UInt guest_bytes;
    UInt host_bytes; /* of the latest */
    TbCounts counts;
    XArray *host_code;
} TbRecord;

TbRecord *tb_record_for(const Place *start, const TbContents *contents);

/* The caller fills in the rows. NULL once the bound has been reached. */
HostCode *tb_record_keep_code(TbRecord *record, const TbContents *contents);
HostInsn *tb_record_host_insn(HostCode *code, UInt offset);

const XArray *tb_records(void);
ULong tb_records_dropped_code(void);
void tb_records_zero(void);

#endif
