/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading, writing and summing the records of --dump-ops=yes. */
#ifndef TCGPROF_FORMAT_OP_RECORDS_H
#define TCGPROF_FORMAT_OP_RECORDS_H

#include "format/adder.h"
#include "format/reader.h"
#include "format/writer.h"

void read_ops(Reader *reader);
void read_op(Reader *reader);
void read_op_call(Reader *reader);
void read_state(Reader *reader);
void read_guest_ops(Reader *reader);
void read_host_op(Reader *reader);
void read_host_role(Reader *reader);
void read_host_field(Reader *reader);

void put_op_totals(Writer *writer);

/* What follows a `guest-insn`, the rows of a `host-code`, and the `host-insn` with this index. */
void put_guest_ops(Writer *writer, const GuestInsn *insn);
void put_host_ops(Writer *writer, const HostCode *code);
void put_host_insn_use(Writer *writer, const HostCode *code, guint index);

void add_op_totals(const Adder *adder);

/* The sum's own copy; NULL for NULL. */
const struct OpCounts *copy_guest_ops(const Adder *adder, const struct OpCounts *counts);
void copy_host_ops(const Adder *adder, HostCode *to, const HostCode *from);

#endif
