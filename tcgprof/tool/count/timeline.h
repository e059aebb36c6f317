/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * When the cost fell, and on which vCPU and in which of the guest's processes.
 *
 * The timeline's clock counts guest instructions, or host instructions if the program is not QEMU.
 * It is cut into intervals of one length, and when there are too many, neighbours are merged. Of
 * each interval only the costliest guest functions are kept apart. So its size is bounded.
 */
#ifndef TCGPROF_COUNT_TIMELINE_H
#define TCGPROF_COUNT_TIMELINE_H

#include "base/table.h"
#include "count/context.h"

/* Beside the levels of qemu/target.h: the cost is that of guest code, or of what that called. */
#define IN_GUEST_CODE 8

typedef struct {
    VgHashNode node;
    ULong start;        /* of its interval */
    const HChar *mark;  /* the last before it, or NULL */
    const Label *cause; /* if set, it overlaps the rest, and has no phase, guest or event but Ir */
    Function *guest;    /* NULL if it is for none, or for one of the lesser ones */
    ThreadKey thread;
    UShort guest_process;
    UChar vcpu;
    UChar phase;
    UInt privilege;
    ULong calls;
    ULong cost[];
} TimedCost;

typedef struct {
    ULong position;
    const HChar *text;
    Bool is_mark; /* or else a line of the console */
} Moment;

/* A page of code that one of the guest's processes has run. */
typedef struct {
    VgHashNode node;
    Function *function; /* the first that it ran there */
    UInt guest_process;
} GuestPage;

/* Sets the clock to zero. The costs must have been zeroed. */
void timeline_start(void);
void timeline_zero(void);

Bool timeline_counts_gi(void);
ULong timeline_now(void);
ULong timeline_interval_length(void);

/* How far the clock has to go until the interval ends. */
ULong timeline_time_left(void);

void timeline_add(Mode mode, Phase phase, Function *guest, const ULong *cost);
void timeline_add_cause(const Label *cause, Mode mode, ULong calls, ULong ir);

/* All cost so far must have been added before either of these. */
void timeline_end_interval(void);
void timeline_mark(const HChar *text);

void timeline_note_line(const HChar *text);

/* Fills an empty table with TimedCost. The caller clears it. */
void timeline_costs(Table *costs);

/* Moment, in order; and GuestPage. */
const XArray *timeline_moments(void);
const XArray *timeline_guest_pages(void);

#endif
