/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writing the `# tcgprof:` records. */
#ifndef TCGPROF_FORMAT_WRITE_RECORDS_H
#define TCGPROF_FORMAT_WRITE_RECORDS_H

#include "format/writer.h"

/* `functions` are in the order of the body, which has given them their ids. */
void put_records(Writer *writer, const GPtrArray *functions);

#endif
