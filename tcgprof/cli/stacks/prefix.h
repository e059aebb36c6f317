/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `export --by`: the values of some keys, as the outermost frames of every stack. */
#ifndef TCGPROF_STACKS_PREFIX_H
#define TCGPROF_STACKS_PREFIX_H

#include "query/keys.h"

/* Replaces the profile's contexts. Fails if its stacks are not split by `key`. */
gboolean stacks_prefix(Profile *profile, const Key *key, GError **error);

#endif
