/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The places in the guest CPU's state that generated code uses, by their offset from env. They are
 * never freed. Counting them needs no debug info, but naming them does.
 */
#ifndef TCGPROF_QEMU_OPS_STATE_H
#define TCGPROF_QEMU_OPS_STATE_H

#include "base/support.h"

typedef struct {
    VgHashNode node;
    Int offset;
    const HChar *name; /* once it is known */
} StateField;

StateField *state_field(Int offset);

/* Takes the names of a TCGContext's globals. Only the first call does anything. */
void state_name_globals(Addr context);

/* That of its global; else its place in the target's structures; else like "env+0x220". */
const HChar *state_field_name(StateField *field);

#endif
