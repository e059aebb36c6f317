/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Parsing what a report is asked: --by, --where, --phase and --within. */
#ifndef TCGPROF_COMMANDS_QUESTION_H
#define TCGPROF_COMMANDS_QUESTION_H

#include "commands/arguments.h"

/* The options as they were given. Each can be NULL. */
typedef struct QuestionText {
    char **by;
    char **where;
    char **within;
    const char *phase;
} QuestionText;

/* Fills the key and the selection of `arguments`. `--where profile=` drops operands instead. */
gboolean question_parse(Arguments *arguments, const QuestionText *text, GError **error);

/* For --help. */
void question_print_keys(void);

#endif
