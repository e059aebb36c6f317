/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding a word in a table: an array of names, or of structs that each begin with one. */
#ifndef TCGPROF_BASE_CHOICE_H
#define TCGPROF_BASE_CHOICE_H

#include <glib.h>

typedef struct Choices {
    const void *rows;
    gsize n_rows;
    gsize row_bytes;
} Choices;

#define CHOICES_N(rows, n_rows) ((Choices){(rows), (n_rows), sizeof *(rows)})
#define CHOICES(rows) CHOICES_N(rows, G_N_ELEMENTS(rows))

/* The index of the row named `word`, or -1. */
int choice_find(const char *word, Choices choices);
int choice_find_in_any_case(const char *word, Choices choices);

/* Likewise for an option's value, with NULL for the first row. An error lists the choices. */
int choice_parse(const char *option, const char *value, Choices choices, GError **error);

/* "; did you mean 'NAME'?" for the name nearest to `word`, or "". The caller frees it. */
char *suggestion(const char *word, Choices choices);

#endif
