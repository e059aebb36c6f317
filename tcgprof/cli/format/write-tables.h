/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writing the tables of cost: the records and the stacks, each in the scope that it belongs to. */
#ifndef TCGPROF_FORMAT_WRITE_TABLES_H
#define TCGPROF_FORMAT_WRITE_TABLES_H

#include "format/writer.h"

/* Opens the scope of a program, unless it is open, or `program` is NULL. */
void put_program(Writer *writer, const char *program);

/* "exit 3", "exec"... with no end of line. */
void put_ending(Writer *writer, Ending ending, guint code);

/* After the guest-insn records, which these refer to. */
void put_tables(Writer *writer);

#endif
