/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tool holds the core of the Valgrind that it was built for, but loads files from beside it. */
#ifndef TCGPROF_CONTROL_INSTALL_H
#define TCGPROF_CONTROL_INSTALL_H

/* Warns if it was started by another version of Valgrind, or lies among another's files. */
void install_check(void);

#endif
