/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The unit tests: one program, built with sanitizers. Each file adds its tests to it. */
#ifndef TCGPROF_TESTS_UNIT_H
#define TCGPROF_TESTS_UNIT_H

#include "format/read.h"

void add_reader_tests(void);
void add_round_trip_tests(void);
void add_model_tests(void);
void add_table_tests(void);
void add_time_change_tests(void);

/* Reads `text` with sites, under the name "p". */
Profile *read_text(const char *text, GError **error);

/* The text of tests/cli/profiles/by-hand.prof. The caller frees it. */
char *by_hand_text(void);

/* The one function with this name. */
Function *function_named(const Profile *profile, const char *name);

/* In fuzz-reader.c. */
int LLVMFuzzerTestOneInput(const guint8 *bytes, size_t length);

#endif
