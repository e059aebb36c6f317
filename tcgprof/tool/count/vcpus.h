/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Follows which vCPU each thread runs, and in system mode which of the guest's processes. */
#ifndef TCGPROF_COUNT_VCPUS_H
#define TCGPROF_COUNT_VCPUS_H

void vcpus_start(void);

#endif
