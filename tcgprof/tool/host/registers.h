/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The amd64 registers, as VEX lays them out. */
#ifndef TCGPROF_HOST_REGISTERS_H
#define TCGPROF_HOST_REGISTERS_H

#include "base/support.h"

#include "libvex_guest_amd64.h"

#ifndef VGP_amd64_linux
#error "tcgprof runs on amd64 Linux only"
#endif

#define HOST_REGISTER(name) ((Int)offsetof(VexGuestAMD64State, guest_##name))

enum {
    HOST_IP = HOST_REGISTER(RIP),
    HOST_SP = HOST_REGISTER(RSP),
    HOST_RESULT = HOST_REGISTER(RAX), /* of a function; a system call's number too */
};

/* The general registers, by their numbers in an instruction. */
static inline ULong *host_general_registers(void *registers)
{
    return &((VexGuestAMD64State *)registers)->guest_RAX;
}

static inline UWord host_get(const void *registers, Int offset)
{
    return *(const UWord *)((const UChar *)registers + offset);
}

static inline void host_set(void *registers, Int offset, UWord value)
{
    *(UWord *)((UChar *)registers + offset) = value;
}

#endif
