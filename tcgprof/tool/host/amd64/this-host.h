/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The constants of an amd64 host. host/host.h says what each one means. */
#ifndef TCGPROF_HOST_THIS_HOST_H
#define TCGPROF_HOST_THIS_HOST_H

#include "pub_tool_basics.h"

#include "libvex_guest_amd64.h"

#define HOST_NAME "amd64"
#define HOST_MACHINE 62
#define HOST_UNDECODED_EXTENSION "AVX-512"
#define HOST_INSN_ALIGNMENT 1
#define HOST_RETURN_ADDRESS_BYTES 8
#define HOST_PLT_ENTRY_BYTES 16

#define HOST_REGISTER(name) ((Int)offsetof(VexGuestAMD64State, guest_##name))
#define HOST_STATE_BYTES ((Int)sizeof(VexGuestAMD64State))
#define HOST_IP HOST_REGISTER(RIP)
#define HOST_SP HOST_REGISTER(RSP)
#define HOST_RESULT HOST_REGISTER(RAX)

#define HOST_SYSCALL_BYTES 2
#define HOST_SYSCALL_NUMBER HOST_REGISTER(RAX)
#define HOST_SYSCALL_ARGUMENTS                                                      \
    HOST_REGISTER(RDI), HOST_REGISTER(RSI), HOST_REGISTER(RDX), HOST_REGISTER(R10), \
        HOST_REGISTER(R8), HOST_REGISTER(R9)
#define HOST_SYSCALL_LIMIT 512
#define HOST_CLONE_PARENT_TID 2
#define HOST_CLONE_CHILD_TID 3

#define HOST_INSN_MEMBERS                                            \
    UChar opcode;                                                    \
    UChar map;     /* an OpcodeMap */                                \
    UChar modrm;   /* its offset, or 0 if there is none */           \
    UChar rex;     /* the low four bits, from a REX or VEX prefix */ \
    UChar segment; /* the prefix for fs or gs, or 0 */               \
    Bool from_rip;                                                   \
    UShort registers; /* a bit for each that it names, whether general or vector; perhaps more */

/* The general registers, by their numbers in an instruction. */
static inline ULong *host_general_registers(void *registers)
{
    return &((VexGuestAMD64State *)registers)->guest_RAX;
}

#endif
