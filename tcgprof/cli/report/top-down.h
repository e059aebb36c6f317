/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `stat --top-down`: the estimate of cycles and its split, for the run and for each phase. */
#ifndef TCGPROF_REPORT_TOP_DOWN_H
#define TCGPROF_REPORT_TOP_DOWN_H

#include "query/cycles.h"
#include "table/table.h"

/* The profile must have every event that has a weight. */
void top_down_write(const Profile *profile, const CycleModel *model, Format format, FILE *out);

/*
 * The label that every report of the estimate bears: a line for people, and a note on standard
 * error beside CSV. JSON has the field "model" instead. Both do nothing if `model` is NULL.
 */
void model_label_write(const CycleModel *model, Format format, FILE *out);
void model_label_add(const CycleModel *model, json_t *document);

#endif
