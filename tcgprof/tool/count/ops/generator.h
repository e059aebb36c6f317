/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Learns which host code each op became, by watching tcg_gen_code.
 *
 * After each op that function checks whether the buffer is full, and so reads code_gen_highwater.
 * A stop before that instruction notes how far the code has got. This holds however the register
 * allocator and the back end are written or inlined. These are members of an Observer.
 */
#ifndef TCGPROF_COUNT_OPS_GENERATOR_H
#define TCGPROF_COUNT_OPS_GENERATOR_H

#include "count/origin.h"
#include "count/thread.h"

Bool generator_watches(const Function *function);
void generator_entered(Thread *thread, Context *context);
Bool generator_stops_before(const Origin *origin, const Insn *insn);
Bool generator_stopped(Thread *thread, Addr address);
void generator_left(Thread *thread, Context *context, Bool returned);

#endif
