/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Checked writes. A regular file is written under another name and renamed, so it is whole or
 * absent. */
#ifndef TCGPROF_OUTPUT_FILE_H
#define TCGPROF_OUTPUT_FILE_H

#include "base/support.h"

typedef struct OutputFile OutputFile;

/* Zero, or the -errno that writing to `path` would give. */
Long file_check(const HChar *path);

/* With a NULL path it goes to the channel. An error is kept until file_close(). */
OutputFile *file_open(const HChar *path);
Long file_close(OutputFile *file);

void file_put(OutputFile *file, const HChar *text);
void file_printf(OutputFile *file, const HChar *format, ...) PRINTF_CHECK(2, 3);
void file_vprintf(OutputFile *file, const HChar *format, va_list arguments);

/* These two are several times as fast as file_printf(). The second writes at least `digits`. */
void file_number(OutputFile *file, ULong number);
void file_hex(OutputFile *file, ULong number, UInt digits);

/* Text from outside, with every byte that would upset a reader written as \xNN. */
void file_text(OutputFile *file, const HChar *text);

#endif
