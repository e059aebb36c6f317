/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/labels.h"

#include "base/names.h"
#include "base/table.h"
#include "qemu/landmarks/kinds.h"

#define RECENT_LABELS 1024

/* Spares interning the text, and a search of the table. */
typedef struct {
    const HChar *text; /* as it was given */
    const Label *label;
} Recent;

static Bool differ_beside_text(const Label *a, const Label *b)
{
    return a->next != b->next || a->kind != b->kind || a->guest != b->guest ||
           a->counts != b->counts || a->is_provisional != b->is_provisional;
}

static Word labels_differ(const void *a, const void *b)
{
    return differ_beside_text(a, b) || ((const Label *)a)->text != ((const Label *)b)->text;
}

static UWord hash_label(const Label *label)
{
    return hash_word(hash_word((UWord)label->next + label->is_provisional, (UWord)label->guest),
                     (UWord)label->text * 2 + label->counts);
}

const Label *label_intern(const Label *model)
{
    static Table labels = {.differ = labels_differ};
    static Recent recents[RECENT_LABELS];
    Recent *recent = &recents[hash_label(model) % RECENT_LABELS];

    if (recent->label && recent->text == model->text && !differ_beside_text(recent->label, model)) {
        return recent->label;
    }
    Label wanted = *model;

    wanted.text = model->text ? name_intern(model->text) : NULL;
    wanted.node.key = hash_label(&wanted);
    wanted.shown = NULL;
    *recent = (Recent){model->text, table_intern(&labels, &wanted, sizeof wanted, 0)};
    return recent->label;
}

const Label *labels_find(const Label *list, const CauseKind *kind)
{
    while (list && list->kind != kind) {
        list = list->next;
    }
    return list && list->text && list->text[0] ? list : NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): a context adds at most one label of each kind */
const Label *labels_rebase(const Label *list, const Label *from, const Label *to)
{
    if (list == from || from == to) {
        return list == from ? to : list;
    }
    tl_assert(list);

    Label model = *list;
    model.next = labels_rebase(list->next, from, to);
    return label_intern(&model);
}

/* NOLINTNEXTLINE(misc-no-recursion): such a list has one label of each kind, in their order */
const Label *labels_replace(const Label *list, const Label *label)
{
    if (list && list->kind->index > label->kind->index) {
        Label model = *list;

        model.next = labels_replace(list->next, label);
        return label_intern(&model);
    }

    Label model = *label;

    model.next = list && list->kind == label->kind ? list->next : list;
    return label->text ? label_intern(&model) : model.next;
}

const Label *labels_shown(const Label *list)
{
    const Label *shown = list ? list->shown : NULL;

    if (!list || shown) {
        return shown;
    }
    for (CauseKind *const *kind = cause_kinds; *kind; kind++) {
        const Label *label = labels_find(list, *kind);

        shown = label ? label_intern(&(Label){.next = shown, .kind = *kind, .text = label->text})
                      : shown;
    }
    return ((Label *)list)->shown = shown;
}
