/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "host/insn.h"

#include "valgrind/core.h"

Bool has_bytes(Addr address, const HChar *bytes)
{
    return VG_(memcmp)((const void *)address, bytes, VG_(strlen)(bytes)) == 0;
}

Addr displaced(Addr end)
{
    Int displacement;

    VG_(memcpy)(&displacement, (const void *)(end - 4), 4);
    return end + (Long)displacement;
}

Bool host_is_deliberate_trap(Addr instruction)
{
    return has_bytes(instruction, "\xf4") ||
           (core_readable(instruction, 2) &&
            (has_bytes(instruction, "\x0f\x0b") || has_bytes(instruction, "\x0f\xb9") ||
             has_bytes(instruction, "\x0f\xff")));
}

Addr host_jump_target(Addr instruction, UInt length)
{
    if (length == 2 && has_bytes(instruction, "\xeb")) {
        return instruction + 2 + *(const signed char *)(instruction + 1);
    }
    return length == HOST_JUMP_BYTES && has_bytes(instruction, "\xe9")
               ? displaced(instruction + length)
               : 0;
}

Addr host_call_target(Addr instruction, UInt length)
{
    if (length == HOST_JUMP_BYTES && has_bytes(instruction, "\xe8")) {
        return displaced(instruction + length);
    }
    /* A far callee's address is in the constants that follow the TB. */
    if (length == 6 && has_bytes(instruction, "\xff\x15") &&
        core_readable(displaced(instruction + length), sizeof(Addr))) {
        return *(const Addr *)displaced(instruction + length);
    }
    return 0;
}

Bool host_is_conditional_jump(Addr instruction)
{
    const UChar *bytes = (const UChar *)instruction;

    return bytes[0] >> 4 == 7 || (bytes[0] == 0x0f && bytes[1] >> 4 == 8);
}

Bool host_is_register_jump(Addr instruction, UInt length)
{
    const UChar *bytes = (const UChar *)instruction + (length == 3);

    return (length == 2 || (length == 3 && has_bytes(instruction, "\x41"))) && bytes[0] == 0xff &&
           (bytes[1] & 0xf8) == 0xe0;
}
