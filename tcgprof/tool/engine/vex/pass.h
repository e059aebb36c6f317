/* The IR pass that adds all counting to a block. */
#ifndef TCGPROF_COUNT_PASS_H
#define TCGPROF_COUNT_PASS_H

#include "base/ir.h"
#include "count/origin.h"

/*
 * Ends the block where it runs into another function, and takes Valgrind's check for changed code
 * out of a known TB. Every register must still be exact at every instruction.
 */
void count_trim(IRSB *block, const Origin *origin);

/* `key` is the address that the program asked for, which differs if Valgrind redirected it. */
IRSB *count_instrument(IRSB *in, const Origin *origin, Addr key, Bool can_fault);

#endif
