/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a host instruction is for, from its own form and the op that it is part of. */
#ifndef TCGPROF_QEMU_OPS_ROLE_H
#define TCGPROF_QEMU_OPS_ROLE_H

#include "qemu/tb.h"

/* Also notes in `op` where its slow path is, which cannot run before this has been asked. */
Role role_of(const Tb *tb, const OpList *list, Op *op, Addr address, TcgForm form);

#endif
