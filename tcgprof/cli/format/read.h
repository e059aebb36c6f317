/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The one reader, for tcgprof's, Callgrind's and Cachegrind's files. It takes one pass, and its
 * memory follows the distinct functions and not the size of the file, unless READ_SITES is given.
 * An error starts with "FILE:LINE: ".
 */
#ifndef TCGPROF_FORMAT_READ_H
#define TCGPROF_FORMAT_READ_H

#include <stdio.h>

#include "format/profile.h"

Profile *profile_read(const char *path, ReadFlags flags, GError **error);

/* `name` is used in messages. */
Profile *profile_read_stream(FILE *stream, const char *name, ReadFlags flags, GError **error);

/* The sum of one or more files; `paths` ends with NULL. */
Profile *profile_read_all(const char *const *paths, ReadFlags flags, GError **error);

#endif
