/* Our records about TBs and their host code. */
#ifndef TCGPROF_OUTPUT_BLOCKS_H
#define TCGPROF_OUTPUT_BLOCKS_H

#include "output/writer.h"

/* After the body. TBs that did not run are left out. */
void block_records_write(Writer *writer);

#endif
