/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The bytes are not decoded, so what these find may be the middle of another instruction. */
#include "host/scan.h"

#include "host/amd64/insn.h"

enum {
    LEA_BYTES = 7,

    /* These take a 32-bit distance from their end. The conditional ones follow a 0x0f. */
    OPCODE_CALL = 0xe8,
    OPCODE_JUMP = 0xe9,
    OPCODE_CONDITIONAL = 0x80,
    TRANSFER_BYTES = 5,
};

static const UChar *bytes_at(Code code, ULong address)
{
    return code.bytes + (address - code.bounds.start);
}

/* Where the displacement that ends at `end` points. */
static ULong displaced(Code code, ULong end)
{
    Addr mapped = (Addr)bytes_at(code, end);

    return end + (insn_displaced(mapped) - mapped);
}

ULong scan_reference(Code code, ULong target)
{
    for (ULong at = code.bounds.start; at + LEA_BYTES <= code.bounds.end; at++) {
        const UChar *bytes = bytes_at(code, at);
        ULong end = at + LEA_BYTES;

        /* lea from rip, or, in a program at a fixed address, mov of a constant to edi. */
        if ((bytes[1] == 0x8d && (bytes[2] & 0xc7) == 0x05 && displaced(code, end) == target) ||
            (bytes[2] == 0xbf && displaced(code, end) - end == target)) {
            return at + 2;
        }
    }
    return 0;
}

ULong scan_call(Code code, ULong function)
{
    for (ULong at = code.bounds.start; at + TRANSFER_BYTES <= code.bounds.end; at++) {
        if (displaced(code, at + TRANSFER_BYTES) == function &&
            *bytes_at(code, at) == OPCODE_CALL) {
            return at;
        }
    }
    return 0;
}

static Bool is_jump(const UChar *opcode)
{
    return *opcode == OPCODE_JUMP || ((*opcode & 0xf0) == OPCODE_CONDITIONAL && opcode[-1] == 0x0f);
}

ULong scan_jump(Code code, Range from, Range to)
{
    range_narrow(&from, (Range){code.bounds.start + 1, code.bounds.end - TRANSFER_BYTES});
    for (ULong at = from.start; at < from.end; at++) {
        if (range_holds(to, displaced(code, at + TRANSFER_BYTES)) && is_jump(bytes_at(code, at))) {
            return at;
        }
    }
    return 0;
}
