/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The code cache: the traces, their code, and the records that the code names when it stops.
 *
 * A trace is a superblock with its copy. Everything lies in the tool's own data, so that code can
 * reach it by a 32-bit address, and nothing is freed until all is flushed.
 */
#ifndef TCGPROF_ENGINE_DIRECT_TRACES_H
#define TCGPROF_ENGINE_DIRECT_TRACES_H

#include "count/plan.h"
#include "engine/direct/cpu.h"
#include "host/amd64/insn.h"

/* The ways into a trace. Each does something more, and falls or jumps into the first. */
typedef enum {
    DOOR_PLAIN,
    DOOR_GUEST, /* switches to its guest function's context */
    DOOR_CALL,  /* finishes a call */
    DOORS
} Door;

/* From here on, a fault is in this instruction. */
typedef struct {
    UShort offset; /* from the plain door */
    UChar index;
    UChar holding : 2;
    UChar is_counted : 1; /* the last exit has been counted already */
    UChar lent : 4;       /* a register whose value is in cpu.spilled[0], or 0 */
} FaultPoint;

typedef struct Trace {
    struct Trace *next;
    struct Trace *next_in_page;
    Addr address;
    const Tb *tb;
    Superblock *block; /* NULL once it is discarded */
    UChar *doors[DOORS];
    UChar *forwarder; /* the jump that discarded traces of this address lead to */
    UShort bytes;
    UShort past_guest; /* offsets from the plain door */
    UShort past_turn;
    UShort past_hook;
    UChar turn_point;
    UChar last_steps;    /* of the last exit */
    UShort access_count; /* with --cache-sim=yes; see caches.h */
    UInt accesses;
    UInt last_slot;
    UShort last_progress;
    UShort point_count;
    FaultPoint points[];
} Trace;

/* A jump or call to code that was not yet translated. */
typedef struct {
    Addr target;
    UChar *displacement;
    const Function *from;
    Door door;
} Link;

typedef struct {
    Exit exit;
    UChar *code; /* the displacement that leads to it; for a call, the landing; for goto_tb, the
                    check */
    Addr insn;
    UInt miss_slot; /* the predictor's */
    UInt is_branch : 1;
    UInt is_taken : 1;
    UInt holding : 2;
    UInt last_access : 28; /* the cache model's */
} TraceExit;

/* Why code stops, and the record that goes with that. */
typedef enum {
    STOP_RETURN,    /* none: a return has not matched its frame */
    STOP_FAULT,     /* none */
    STOP_LINK,      /* Link */
    STOP_SIDE_EXIT, /* TraceExit, which has no code yet */
    STOP_EXIT,      /* TraceExit, which has been counted */
    STOP_GOTO_TB,   /* TraceExit, likewise */
    STOP_GUEST,     /* Trace, as are the rest */
    STOP_CHANGED,
    STOP_TURN,
    STOP_HOOK,
} StopKind;

#define STOP_KIND_BITS 4

extern ULong traces_records[];

/* A record has a number, which is shorter than its address. */
static inline UInt traces_number(const void *record)
{
    return (const ULong *)record - traces_records;
}

static inline void *traces_record(UInt number)
{
    return traces_records + number;
}

/* For indirect jumps that need no C. */
typedef struct {
    ULong key;
    const UChar *code;
} JumpEntry;

#define JUMP_ENTRIES (1 << 16)
#define JUMP_SALT(code) (0x7f000000 + (Int)(code)->id)

/* By the target's low 16 bits. The key is minus the sum of the target and its function's salt. */
extern JumpEntry traces_switches[JUMP_ENTRIES];

/* For goto_ptr, by the 16 bits above a TB's alignment. The key is the target. */
extern JumpEntry traces_tbs[JUMP_ENTRIES];

static inline JumpEntry *traces_tb_entry(Addr address)
{
    return &traces_tbs[address / TCG_TB_ALIGNMENT % JUMP_ENTRIES];
}

/* False if the kernel does not let the cache be executable. */
Bool traces_start(void);

/* There is room for one more stop's work even so. */
Bool traces_full(void);
void traces_flush(void);
void traces_discard(Addr start, SizeT size);

/* Memory for a record. */
void *traces_take(SizeT size);

/* A constant that code can read. */
Mem traces_constant(ULong value);

/* The latest code belongs to this trace. */
void traces_add(Trace *trace);
Trace *traces_find(Addr address);

/* The trace that this code is in or follows; NULL outside the cache. */
Trace *traces_at_code(const UChar *code);

/*
 * Emits code that stops: here, going through `way_out`; or out of the way, returning its address.
 */
void traces_emit_stop(StopKind kind, const void *record, const void *way_out);
UChar *traces_stub(StopKind kind, const void *record, const void *way_out);

/* What the code that has stopped said. */
static inline StopKind traces_stop_kind(void)
{
    return cpu.stop % (1 << STOP_KIND_BITS);
}

static inline void *traces_stop_record(void)
{
    return traces_record(cpu.stop >> STOP_KIND_BITS);
}

#endif
