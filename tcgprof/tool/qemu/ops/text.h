/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An op as `-d op_opt` shows it, without liveness. Names come from QEMU's own tables. */
#ifndef TCGPROF_QEMU_OPS_TEXT_H
#define TCGPROF_QEMU_OPS_TEXT_H

#include "qemu/ops/structures.h"

#define OP_TEXT_BYTES 512

/* `name` is the op's, with its width. */
void op_text(Addr context, const TcgOp *op, const HChar *name, HChar text[OP_TEXT_BYTES]);

#endif
