/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Several keys as one. */
#ifndef TCGPROF_QUERY_JOIN_H
#define TCGPROF_QUERY_JOIN_H

#include "query/keys.h"

/*
 * A key with a group for each combination of the groups of `parts`, a list that ends in NULL. With
 * no part, it has one group of all the cost. It lasts for ever.
 */
const Key *key_join(const Key *const *parts);

#endif
