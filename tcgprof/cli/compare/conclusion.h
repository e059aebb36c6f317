/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a reader needs before any host function: whether the guest did other work, and which cause
 * and guest function are behind the change. Each is a sentence, or nothing if the profiles cannot
 * tell.
 */
#ifndef TCGPROF_COMPARE_CONCLUSION_H
#define TCGPROF_COMPARE_CONCLUSION_H

#include "format/profile.h"

/* Appends those sentences, each with a space after it. They are about Ir, from `old` to `new`. */
void conclusion_add(GString *text, Profile *old, Profile *new);

/* "+1,234". */
void text_add_change(GString *text, gint64 change);

/* "more calls, 40 -> 50, and costlier calls, 100.0 -> 110.0 each". No count may be zero. */
void text_add_calls(GString *text, const char *noun, const Count costs[2], const Count calls[2]);

/* "1,234.5". The caller frees it. */
char *each_to_text(Count cost, Count calls);

#endif
