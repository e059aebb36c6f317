/* Changes to how VEX translates, made by taking the calls between its parts (see sources.am). */
#ifndef TCGPROF_BASE_AMD64_VEX_H
#define TCGPROF_BASE_AMD64_VEX_H

#include "base/support.h"

/* Whether a block is to go on past the conditional jump at `address`, which `next` follows. */
typedef Bool JoinTest(Addr address, Addr next);

void vex_configure(JoinTest *test);

#endif
