/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Several keys as one, and which keys can go together. */
#ifndef TCGPROF_QUERY_JOIN_H
#define TCGPROF_QUERY_JOIN_H

#include "query/keys.h"

/*
 * A key with a group for each combination of the groups of `parts`, a list that ends in NULL. With
 * no part, it has one group of all the cost. It lasts for ever.
 */
const Key *key_join(const Key *const *parts);

/* What a list of keys needs of a table. `cause` gets the first kind of cause among them, if any. */
guint keys_need(const Key *const *keys, const char **cause);

/* Fails if no recording could answer for all of these keys at once, and names those that could. */
gboolean keys_check(const Key *const *keys, GError **error);

#endif
