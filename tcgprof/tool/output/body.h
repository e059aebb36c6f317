/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The Callgrind part of a profile: each function's lines and calls. */
#ifndef TCGPROF_OUTPUT_BODY_H
#define TCGPROF_OUTPUT_BODY_H

#include "count/edges.h"
#include "count/jumps.h"
#include "output/writer.h"

/* A place's own cost, or a call or jump made from it. */
typedef struct {
    const Place *place;
    const Edge *edge; /* or NULL */
    const Jump *jump; /* or NULL */
} Line;

/* The writer's lines, with their functions declared. The caller frees the array. */
XArray *body_gather(Writer *writer);

/* Sorts the lines, and writes every declared function. */
void body_write(Writer *writer, XArray *lines);

/* The order of the body's lines. The places' functions must have been numbered. */
Int body_order_places(const PlaceKey *a, const PlaceKey *b);

/* Our records for inlined functions. */
void body_write_inlined(Writer *writer, const XArray *lines);

#endif
