/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The code that runs the cache model, for --cache-sim=yes.
 *
 * A trace has a list of its fetches and accesses. Before an instruction runs, the addresses that it
 * uses are stored there, and each exit simulates the list up to that point. An access's `position`
 * is its distance from the first, in bytes. VEX runs whatever host/accesses.c does not list.
 */
#ifndef TCGPROF_ENGINE_DIRECT_CACHES_H
#define TCGPROF_ENGINE_DIRECT_CACHES_H

#include "count/cache.h"
#include "engine/direct/copy.h"
#include "host/amd64/accesses.h"

Bool caches_can_follow(const Insn *insn);

/* Charges the plan's instruction at hand. `previous` is the one before it in the trace, or NULL. */
void caches_plan(Plan *plan, const Insn *previous);

/* Gives the trace the list that has been planned. */
void caches_attach(Trace *trace);

/* Before the copy of the instruction at hand. Returns what an exit after it must simulate. */
UInt caches_emit_addresses(Copier *copier, const Insn *insn);

/* At an exit, with both registers the engine's. It does nothing without --cache-sim=yes. */
void caches_emit_simulation(const TraceExit *edge);

/* An instruction has faulted. It has been fetched, and those before it have completed. */
void caches_abandon(const Trace *trace, UInt index);

#endif
