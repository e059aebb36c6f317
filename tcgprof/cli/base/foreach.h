/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Loops over GLib's containers, which must not grow or shrink meanwhile. `item` is a `Type *`: one
 * of a GPtrArray's pointers, or the address of one of a GArray's elements.
 */
#ifndef TCGPROF_BASE_FOREACH_H
#define TCGPROF_BASE_FOREACH_H

#include <glib.h>

#define FOREACH(Type, item, array)                                             \
    for (Type * item, **item##_at = (Type **)(array)->pdata;                   \
         item##_at && (gpointer *)item##_at < (array)->pdata + (array)->len && \
         (item = *item##_at, TRUE);                                            \
         item##_at++)

#define FOREACH_ITEM(Type, item, array)                                                           \
    for (Type *item = (Type *)(array)->data; item && item < (Type *)(array)->data + (array)->len; \
         item++)

#define FOREACH_NODE(node, tree) \
    for (GTreeNode *node = g_tree_node_first(tree); node; node = g_tree_node_next(node))

#endif
