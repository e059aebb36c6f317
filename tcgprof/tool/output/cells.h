/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Our records about causes. They are of the whole process, and not by thread. */
#ifndef TCGPROF_OUTPUT_CELLS_H
#define TCGPROF_OUTPUT_CELLS_H

#include "output/writer.h"

void cell_records_declare(Writer *writer);
void cell_records_write(Writer *writer);

#endif
