/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Our records about TBs and their host code. */
#ifndef TCGPROF_OUTPUT_TBS_H
#define TCGPROF_OUTPUT_TBS_H

#include "output/writer.h"

/* After the body. TBs that did not run are left out. */
void tb_records_write(Writer *writer);

#endif
