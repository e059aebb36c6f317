/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The processor's state in the code cache, and the way in and out.
 *
 * The program's registers, flags and stack are the real ones, but for two registers that the engine
 * borrows. Wherever one trace leads to another, SLOTS holds the current context's slots, SCRATCH is
 * free, and the program's values are in `cpu.borrowed`. The program's MMX instructions are left to
 * VEX, so those registers are the engine's: adding in them changes no flag.
 */
#ifndef TCGPROF_ENGINE_DIRECT_CPU_H
#define TCGPROF_ENGINE_DIRECT_CPU_H

#include "engine/direct/emit.h"

#define SCRATCH R10
#define SLOTS R11

/* These two count up to zero, at which the next check of each stops. */
#define STEPS MM0
#define PROGRESS MM1
#define HISTORY MM3 /* the predictor's */
#define TOP MM5     /* thread_regs.top. In memory, each call would wait for the one before it */
#define MMX_SCRATCH MM2
#define MMX_SCRATCH_2 MM4

/* A set of the borrowed registers: those that hold the program's values for now. */
typedef enum {
    HOLDS_SCRATCH = 1,
    HOLDS_SLOTS = 2
} Holding;

typedef struct {
    ULong borrowed[2];
    ULong spilled[2];
    ULong scratch; /* SCRATCH, at a stop */
    const void *go;
    ULong *general; /* VEX's registers, which the rest go to at a stop */
    void *vectors;
    Addr tool_sp;
    Addr fs_base;
    Addr gs_base;
    Long steps;
    Long progress;
    UInt stop;      /* why the code stopped; see traces.h */
    UShort flags;   /* as lahf and seto leave them in ax */
    Bool goes_down; /* the direction flag */
} Cpu;

extern Cpu cpu;

/* NULL if this processor can run the engine; else why not. */
const HChar *cpu_lack(void);

/* Takes the running thread's registers from VEX, and gives them back. */
void cpu_load(ThreadId tid);
void cpu_store(ThreadId tid, Addr address);

/* Gives the thread the state of MXCSR that a signal handler starts with. */
void cpu_reset_floating_point(ThreadId tid);

/* The thread with this id is a new one. */
void cpu_thread_starts(ThreadId tid);

/* Runs `code`. At each stop it calls `on_stop`, and goes on with its result until that is NULL. */
void cpu_run(const void *code, const void *(*on_stop)(void));

/*
 * At a brief stop this is called first, and unless it returns NULL, that is all. The flags are
 * lost, and no vector register is saved: the tool is compiled to use none, but the core must not be
 * called.
 */
extern const void *(*cpu_on_brief_stop)(void);
extern const UChar cpu_stop_briefly[];

/*
 * Code calls this with a CacheAccess in SCRATCH. It simulates those of its trace up to that one,
 * and keeps the flags and every other register. The stack pointer must be the tool's.
 */
extern const UChar cpu_simulate_caches[];

/* Where code jumps to stop, once it has set `cpu.stop`; by the Holding at that point. */
extern const void *const cpu_stops[4];

/* The same, when the value of SLOTS is in `thread_regs`; and when that of rcx is in `spilled`. */
extern const UChar cpu_stop_without_slots[];
extern const UChar cpu_stop_spilled[];

/* The same, from within a call or a return; calls.c says what the registers hold. */
extern const UChar cpu_stop_called[];
extern const UChar cpu_stop_missed_call[];
extern const UChar cpu_stop_direct_call[];
extern const UChar cpu_stop_indirect_call[];

/* These two set `cpu.stop` to zero. */
extern const UChar cpu_stop_returning[];
extern const UChar cpu_stop_returned[];

#endif
