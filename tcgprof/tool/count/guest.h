/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Follows generated code from one guest function to another. Their contexts are siblings. */
#ifndef TCGPROF_COUNT_GUEST_H
#define TCGPROF_COUNT_GUEST_H

#include "count/thread.h"

/* Generated code of this guest function is about to run, perhaps after another's. */
void guest_function_runs(FunctionCode *code);

/* Counts a guest instruction without host code, in a function other than the running one. */
void guest_insn_passed(Place *place);

#endif
