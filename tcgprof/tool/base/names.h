/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Interned strings. They are never freed, and two equal names are the same pointer. */
#ifndef TCGPROF_BASE_NAMES_H
#define TCGPROF_BASE_NAMES_H

#include "base/support.h"

const HChar *name_intern(const HChar *text);
const HChar *name_printf(const HChar *format, ...) PRINTF_CHECK(1, 2);
const HChar *name_vprintf(const HChar *format, va_list arguments) PRINTF_CHECK(1, 0);

/* The first `length` bytes of `text`. */
const HChar *name_prefix(const HChar *text, SizeT length);

/* A guest's static function, "jit:NAME (SOURCE)", also answers to "jit:NAME". */
Bool name_matches(const HChar *pattern, const HChar *function_name);

/* "???", which the Callgrind format uses for an unknown file or object. */
const HChar *name_unknown(void);

/* Joins a folder, which may be empty or NULL, and a file, leaving out "." and resolving "..". */
const HChar *name_tidy_path(const HChar *folder, const HChar *file);

/* The part of `path` after its last slash. It is not interned. */
const HChar *path_base(const HChar *path);

#endif
