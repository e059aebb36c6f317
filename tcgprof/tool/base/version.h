/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The release, and the version of the profile's own records. */
#ifndef TCGPROF_BASE_VERSION_H
#define TCGPROF_BASE_VERSION_H

#define TCGPROF_VERSION "0.1.0"
#define TCGPROF_FORMAT 2

#endif
