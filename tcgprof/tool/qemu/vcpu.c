/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/vcpu.h"

#include "base/names.h"

#define THREAD_PREFIX "CPU "

static Vcpu vcpus[VCPUS_APART + 2];
static UInt count;

UInt vcpu_id(Addr state, UInt thread, const HChar *thread_name)
{
    for (UInt id = 1; id <= count; id++) {
        if (vcpus[id].state == state) {
            return id;
        }
    }
    if (count == VCPUS_APART) {
        return VCPUS_APART + 1;
    }
    vcpus[++count] = (Vcpu){.state = state, .thread = thread, .thread_name = thread_name};
    return count;
}

Vcpu *vcpu_at(UInt id)
{
    return &vcpus[id];
}

/*
 * QEMU puts the index in the name of a vCPU's thread. Failing that, it makes the threads in the
 * order of the indexes, and one thread that has them all runs them in that order.
 */
const HChar *vcpu_name(UInt id)
{
    const Vcpu *vcpu = &vcpus[id];
    UInt index = 0;

    if (id > VCPUS_APART) {
        return "(later vCPUs)";
    }
    if (starts_with(vcpu->thread_name, THREAD_PREFIX) && ends_with(vcpu->thread_name, "/TCG")) {
        return name_printf("%lld",
                           VG_(strtoll10)(vcpu->thread_name + sizeof THREAD_PREFIX - 1, NULL));
    }
    for (UInt other = 1; other <= count; other++) {
        index += vcpus[other].thread < vcpu->thread ||
                 (vcpus[other].thread == vcpu->thread && other < id);
    }
    return name_printf("%u", index);
}
