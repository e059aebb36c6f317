/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The table of generated code: what --dump-ops=yes counts, and the helpers that each place calls.
 */
#ifndef TCGPROF_OUTPUT_OPS_H
#define TCGPROF_OUTPUT_OPS_H

#include "output/writer.h"
#include "qemu/tb-record.h"

void op_records_declare(Writer *writer);

/* After the `guest-insn` records. `lines` are the body's, sorted. */
void op_records_write(Writer *writer, const XArray *lines);

/* What follows a `host-insn` record, and the rows of a `host-code`. */
void op_records_write_host_insn(Writer *writer, const HostCode *code, const HostInsn *insn);
void op_records_write_host_code(Writer *writer, const HostCode *code);

#endif
