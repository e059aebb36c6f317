/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A landmark is a function of QEMU's, with a rule that says why it was called. The answer is a
 * label on the call's context, which all that it calls inherits. An inner label hides an outer one
 * of the same kind, so the causes of one kind never overlap.
 */
#ifndef TCGPROF_QEMU_LANDMARKS_LANDMARK_H
#define TCGPROF_QEMU_LANDMARKS_LANDMARK_H

#include "qemu/layout.h"
#include "qemu/phase.h"
#include "symbols/elf.h"
#include "symbols/place.h"

/* One call of a landmark, as its rules see it. Every label must last for ever. */
typedef struct {
    struct CauseKind *kind;
    const Function *function;
    const Function *caller; /* NULL once the call has begun */
    ThreadId tid;
    Phase phase;              /* the caller's */
    const HChar *outer;       /* the label of this kind that the caller has, or NULL */
    const HChar *provisional; /* that of the thread's last provisional call of this kind, or NULL */
    UInt guest_process;       /* the caller's, or 0 */
    Bool returned;            /* on leaving: it was not left by longjmp */

    /* A rule may change these. */
    const HChar *label;   /* with NULL, the call keeps `outer` */
    Bool counts;          /* as one more of its cause; or else it adds only its cost */
    Function *guest;      /* the one that is responsible, if that is not the one that ran last */
    const HChar *relabel; /* the final label of that provisional call */
} LandmarkCall;

/* What a landmark's label covers. */
typedef enum {
    COVERS_CALL,
    COVERS_CALL_PROVISIONALLY, /* until a later landmark's rule says what the call really was */
    COVERS_AFTERMATH, /* all that the thread does from its end until the next of its kind */
    COVERS_NOTHING,   /* the call has no cause of this kind, whatever its caller has */
} Covers;

typedef struct Landmark {
    const HChar *function;
    const HChar *label;
    Covers covers;
    Bool is_outermost_only;   /* within a cause of its kind, the call is a part of that */
    Bool is_optional;         /* the kind is true without it, */
    const HChar *needed_with; /* unless QEMU has this function */
    Bool reads_arguments;     /* so a clone with other arguments will not do */
    ULong (*find)(Elf *elf);  /* its link-time address where it has no symbol, or 0 */

    /*
     * The label, or NULL, by the callers up to generated code, innermost first and ending in NULL.
     * `mark` is what the next rule said of the calling TB, given the start of its code. The answer
     * is remembered, so a landmark with no further rule takes no time while the program runs.
     */
    const HChar *(*by_callers)(const Function *const *callers, UInt mark);
    UInt (*mark)(Addr code);

    void (*entered)(LandmarkCall *call);
    void (*left)(LandmarkCall *call);
} Landmark;

/* One of the keys of `tcgprof top --by`. */
typedef struct CauseKind {
    const HChar *name;
    const Landmark *landmarks;     /* the last has no function. At least one must be found */
    const Landmark *in_unicorn;    /* in their place, or NULL: it exports few of them */
    const HChar *not_in_user_mode; /* why */
    const HChar *not_in_system_mode;
    const HChar *not_in_unicorn;
    const HChar *since;      /* the first release with these landmarks, if that is later than 7.2 */
    const HChar *none_found; /* why, if that can be so though all are optional */
    const HChar *lack; /* a sentence that says why this run cannot tell, and the cure; or NULL */
    UInt index;        /* in cause_kinds[] */
} CauseKind;

/* Words for a function that leads to a landmark. A list ends in one without a function. */
typedef struct {
    const HChar *function;
    const HChar *words;
} Asker;

/*
 * What asked for a call: the nearest caller that is in `askers`, or whose name does not contain
 * `plumbing`. One that is not in `askers` goes by its own name.
 */
const HChar *landmark_asker(const Function *const *callers, const Asker *askers,
                            const HChar *plumbing);

/* On entry only. They count from 0. */
UWord landmark_argument(const LandmarkCall *call, UInt index);

/* Reads a member of a structure. Without debug info, the result is 0 and the kind is given up. */
UWord landmark_member(const LandmarkCall *call, Member member, Addr structure);

#endif
