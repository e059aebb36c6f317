/* Keeps slots in step with translated code, and within bounds. Moves slots, so no block may run. */
#ifndef TCGPROF_COUNT_UPKEEP_H
#define TCGPROF_COUNT_UPKEEP_H

#include "count/block.h"

void upkeep_add_block(Block *block);

/* Releases slots and merges contexts if there are too many. Only stacks may hold contexts. */
void upkeep_tidy(void);

#endif
