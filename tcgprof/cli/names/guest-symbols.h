/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --guest-symbols: naming a system's guest code after the run. */
#ifndef TCGPROF_NAMES_GUEST_SYMBOLS_H
#define TCGPROF_NAMES_GUEST_SYMBOLS_H

#include "format/profile.h"

/* Reads each "FILE" or "FILE@0xADDRESS" of a list that ends with NULL. The array owns its items. */
GPtrArray *guest_symbols_open(const char *const *options, GError **error);

/*
 * Frees `profile`, and gives one in which each TB that has only an address is part of the function
 * that it begins in. All that named the TB, such as a cause, names that function.
 */
Profile *guest_symbols_apply(const GPtrArray *files, Profile *profile);

#endif
