/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A landmark is a function of QEMU's, with a rule that says why it was called. Each call is a
 * visit, which adds one to the cell of its label, and its inclusive cost. The cost of a labelled
 * visit is taken out of the one of the same kind around it, so the cells of a kind never overlap.
 */
#ifndef TCGPROF_QEMU_LANDMARKS_LANDMARK_H
#define TCGPROF_QEMU_LANDMARKS_LANDMARK_H

#include "qemu/cells.h"
#include "qemu/phase.h"
#include "symbols/dwarf-types.h"
#include "symbols/elf.h"

#define VISIT_ARGUMENTS 7

typedef struct Visit {
    const struct Landmark *landmark;
    struct CauseKind *kind;
    struct Visit *outer;  /* the nearest around it of the same kind, or NULL */
    const Function *host; /* the landmark's */
    ThreadId tid;
    Phase phase;
    UWord arguments[VISIT_ARGUMENTS];
    const Function *const *callers; /* innermost first, and ending in NULL; only on entry */
    Bool returned;                  /* and was not left by longjmp */
    UWord result;

    /* A rule may change these. */
    const HChar *label; /* lasts for ever. With NULL, the visit is only a part of `outer` */
    Bool counts;        /* or else it adds only its cost */
    Bool claims; /* it includes its caller's last call of the `by_path` one, which cost as the first
                  */
    Function *guest; /* the one that is responsible, or NULL */
    UWord note;      /* for the rules of one kind to share; zero at first */
} Visit;

enum {
    LANDMARK_OPTIONAL = 1 << 0,  /* the kind is true without it */
    LANDMARK_ARGUMENTS = 1 << 1, /* its rule reads them, so a clone with others will not do */
    LANDMARK_CALLERS = 1 << 2,   /* its rule reads them */
    LANDMARK_UNCOUNTED = 1 << 3,
    LANDMARK_APART = 1 << 4,      /* its cost belongs to no cell of this kind */
    LANDMARK_AFTERMATH = 1 << 5,  /* its cost is from its end to its next call */
    LANDMARK_FIRST_CALL = 1 << 6, /* with `by_path`: its first call is visited, for its cost */
};

typedef struct Landmark {
    const HChar *function;
    const HChar *label;
    UInt flags;
    void (*entered)(Visit *visit);
    void (*left)(Visit *visit);
    const HChar *needed_with; /* though optional, it is needed if QEMU has this function */
    ULong (*find)(Elf *elf);  /* its link-time address where it has no symbol, or 0 */

    /*
     * For one that is too frequent to visit: its label, or NULL, by its callers and by the mark of
     * the TB that called it. `mark` is given the start of a TB's code.
     */
    const HChar *(*by_path)(const Function *const *callers, UInt mark);
    UInt (*mark)(Addr code);
} Landmark;

typedef struct CauseKind {
    CellKind cells;
    const Landmark *landmarks;     /* the last has no function. At least one must be found */
    const HChar *not_in_user_mode; /* why */
    const HChar *not_in_system_mode;
    const HChar *since;      /* the first release with these landmarks, if that is later than 7.2 */
    const HChar *none_found; /* why, if that can be so though all are optional */
} CauseKind;

/* Words for a function that leads to a landmark. A list ends in one without a function. */
typedef struct {
    const HChar *function;
    const HChar *words;
} Asker;

/* The length of a symbol without the suffix that a compiler gives to a clone or a part. */
SizeT landmark_stem(const HChar *symbol);
Bool landmark_is(const HChar *symbol, const HChar *function);

/*
 * What asked for a visit: the nearest caller that is in `askers`, or whose name does not contain
 * `plumbing`. One that is not in `askers` goes by its own name.
 */
const HChar *visit_asker(const Visit *visit, const Asker *askers, const HChar *plumbing);

/*
 * Reads a member of a structure of QEMU's. `known` must be static, and keeps its place. Without
 * debug info for it, the result is zero and the whole kind is given up.
 */
UWord visit_member(Visit *visit, Addr structure, const HChar *type, const HChar *member,
                   DwarfMember *known);

#endif
