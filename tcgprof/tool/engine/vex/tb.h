/* The IR and charges that only QEMU's generated code needs. */
#ifndef TCGPROF_COUNT_GENERATED_H
#define TCGPROF_COUNT_GENERATED_H

#include "count/builder.h"

void generated_at_start(Builder *builder);

/* Counts the guest instructions that begin at the host instruction at hand. */
void generated_at_instruction(Builder *builder);
void generated_at_exit(Builder *builder, const IRStmt *exit);

/* Takes the place of calls_at_end(). */
void generated_at_end(Builder *builder);

#endif
