/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * QEMU's vCPUs, each known by the address of its CPUState. They have ids from 1, in the order in
 * which they are first seen, and are never forgotten.
 */
#ifndef TCGPROF_QEMU_VCPU_H
#define TCGPROF_QEMU_VCPU_H

#include "base/support.h"

/* All after these share the next id. */
#define VCPUS_APART 254

typedef struct {
    Addr state;
    UInt thread; /* the number of the first that ran it */
    const HChar *thread_name;
    UInt guest_process; /* the one that it runs now, or 0 */
    UInt asid;          /* on Arm, the one in TTBR1 */
} Vcpu;

UInt vcpu_id(Addr state, UInt thread, const HChar *thread_name);

/* For the id 0, one that runs nothing. */
Vcpu *vcpu_at(UInt id);

/* Its index, as QEMU counts them. */
const HChar *vcpu_name(UInt id);

#endif
