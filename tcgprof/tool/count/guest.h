/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Follows generated code from one guest function to another. Without --guest-stacks=yes, their
 * contexts are siblings. */
#ifndef TCGPROF_COUNT_GUEST_H
#define TCGPROF_COUNT_GUEST_H

#include "count/thread.h"
#include "qemu/tb.h"

Bool guest_is_prologue(const FunctionCode *code);

/* Generated code of this guest function is about to run, perhaps after another's. `tb` can be NULL.
 */
void guest_function_runs(FunctionCode *code, const Tb *tb, Addr address);

/* Counts a guest instruction without host code, in a function other than the running one. */
void guest_insn_passed(Place *place);

#endif
