/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `top`, for the commands that rank a part of the cost when they are given --by. */
#ifndef TCGPROF_COMMANDS_TOP_H
#define TCGPROF_COMMANDS_TOP_H

#include "commands/arguments.h"

/* Ranks by the key of `arguments`, in the profiles from `first_operand` on. `event` can be NULL. */
int top_by_key(Arguments *arguments, guint first_operand, char *event);

#endif
