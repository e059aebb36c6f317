/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The calling contexts as a profile holds them. Those that differ only in their call sites are one,
 * and aliases, PLT stubs and transient contexts are part of their parents.
 */
#ifndef TCGPROF_OUTPUT_TREE_H
#define TCGPROF_OUTPUT_TREE_H

#include "output/writer.h"

typedef struct Tree Tree;

/* Declares the functions in it. With `is_shared` it is the sum of the shared trees. */
Tree *tree_gather(Writer *writer, Bool is_shared);

/* Writes the records, and frees the tree. */
void tree_write(Writer *writer, Tree *tree);

#endif
