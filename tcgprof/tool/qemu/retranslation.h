/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a run spends on translating guest code that another of its processes translates too.
 *
 * The memo has the lowest cost that any process has paid for each TB of each file. Every other
 * payment is counted, so the sum over the run is the same in whichever order the processes come.
 * One process's share is not, so this is counted only for `tcgprof record`, which adds them up.
 */
#ifndef TCGPROF_QEMU_RETRANSLATION_H
#define TCGPROF_QEMU_RETRANSLATION_H

#include "qemu/guest-file.h"

/* This process has made a TB for a link-time address of a file, at this cost in Ir. */
void retranslation_note(GuestFile *file, ULong address, ULong ir);

#endif
