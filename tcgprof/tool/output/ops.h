/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The records of --dump-ops=yes. Without it, none of these writes anything. */
#ifndef TCGPROF_OUTPUT_OPS_H
#define TCGPROF_OUTPUT_OPS_H

#include "output/writer.h"
#include "qemu/tb-record.h"

/* The totals by op, role and field. `lines` are the body's. */
void op_records_write(Writer *writer, const XArray *lines);

/* What follows a `guest-insn` record, a `host-insn` record, and the rows of a `host-code`. */
void op_records_write_guest_insn(Writer *writer, const Place *place);
void op_records_write_host_insn(Writer *writer, const HostCode *code, const HostInsn *insn);
void op_records_write_host_code(Writer *writer, const HostCode *code);

#endif
