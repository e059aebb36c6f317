/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The labels of a context: why its code runs, such as for the system call "mmap".
 *
 * They form a list, whose end is the list of the context's parent. The first label of each kind is
 * the one in effect. Lists are interned and never freed, so equal ones are the same pointer.
 */
#ifndef TCGPROF_COUNT_LABELS_H
#define TCGPROF_COUNT_LABELS_H

#include "qemu/landmarks/landmark.h"

typedef struct Label {
    VgHashNode node;
    const struct Label *next;
    const CauseKind *kind;
    const HChar *text; /* interned; NULL or empty for no cause of this kind */
    Function *guest;   /* the one that is responsible; NULL if that is the one on the stack */
    Bool counts;       /* each call of the context that adds it is one more of this cause */
    Bool is_provisional;
    const struct Label *shown; /* kept by labels_shown() */
} Label;

/* `model->text` must last for ever, but need not be interned. */
const Label *label_intern(const Label *model);

/* The label of a kind that is in effect, or NULL. */
const Label *labels_find(const Label *list, const CauseKind *kind);

/* `list` with `label` in place of its own of that kind, or with none if `label` has no text. */
const Label *labels_replace(const Label *list, const Label *label);

/* What `list` has before its end, `from`, put before `to` instead. */
const Label *labels_rebase(const Label *list, const Label *from, const Label *to);

/* The labels in effect, as a profile has them: one list for each set of kinds and texts. */
const Label *labels_shown(const Label *list);

#endif
