/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Our records about QEMU and its guest. */
#ifndef TCGPROF_OUTPUT_GUEST_H
#define TCGPROF_OUTPUT_GUEST_H

#include "output/writer.h"

/* `lines` are the body's, sorted. */
void guest_records_write(Writer *writer, const XArray *lines);

#endif
