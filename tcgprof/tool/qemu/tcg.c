/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/tcg.h"

#include "host/insn.h"
#include "host/registers.h"
#include "valgrind/core.h"

enum {
    MOVE_BYTES = 5,
    LONGEST_PROLOGUE = 128,
    LONGEST_ENTRY_CHECK = 48,
    TB_EXIT_REQUESTED = 3, /* what exit_tb adds to a TB's address when it did not start */
};

Addr tcg_guest_base(ThreadId tid)
{
    return host_get(core_registers(tid), HOST_REGISTER(GS_CONST));
}

SizeT tcg_prologue_bytes(Addr start)
{
    /* It pushes the registers that a callee must keep, and ends by popping them and returning. */
    if (!core_readable(start, LONGEST_PROLOGUE) ||
        !has_bytes(start, "\x55\x53\x41\x54\x41\x55\x41\x56\x41\x57")) {
        return 0;
    }
    for (SizeT size = 0; size + 3 <= LONGEST_PROLOGUE; size++) {
        if (has_bytes(start + size, "\x5b\x5d\xc3")) {
            return size + 3;
        }
    }
    return 0;
}

/* The address that an instruction loads into rax, or 0. */
static Addr loaded_result(Addr instruction, UInt length)
{
    if (length == MOVE_BYTES && has_bytes(instruction, "\xb8")) {
        return *(const UInt *)(instruction + 1);
    }
    return length == LEA_BYTES && has_bytes(instruction, "\x48\x8d\x05")
               ? displaced(instruction + length)
               : 0;
}

UInt tcg_entry_check_bytes(Addr header, Addr code, SizeT size)
{
    for (UInt end = 6; end <= MIN(size, LONGEST_ENTRY_CHECK); end++) {
        Addr target = displaced(code + end);

        if (has_bytes(code + end - 6, "\x0f\x8c") && target > code &&
            target + LEA_BYTES <= code + size &&
            (loaded_result(target, MOVE_BYTES) == header + TB_EXIT_REQUESTED ||
             loaded_result(target, LEA_BYTES) == header + TB_EXIT_REQUESTED)) {
            return end;
        }
    }
    return 0;
}

Bool tcg_follows_jump(Addr end)
{
    return has_bytes(end - HOST_JUMP_BYTES, "\xe9") || has_bytes(end - 2, "\xeb") ||
           host_is_register_jump(end - 2, 2);
}

Addr tcg_goto_tb_target(Addr instruction, UInt length)
{
    return length == HOST_JUMP_BYTES && VG_IS_4_ALIGNED(instruction + 1)
               ? host_jump_target(instruction, length)
               : 0;
}

Bool tcg_is_exit(Addr instruction, UInt length, Addr end, Range prologue)
{
    Addr next = instruction + length;

    /* Nops align a goto_tb. */
    if (length <= 3 && has_bytes(instruction, &"\x66\x66\x90"[3 - length])) {
        return True;
    }
    /* exit_tb sets the value for the main loop just before the jump to it. */
    if (loaded_result(instruction, length) && next + HOST_JUMP_BYTES <= end) {
        return range_holds(prologue, host_jump_target(next, HOST_JUMP_BYTES));
    }
    return host_is_register_jump(instruction, length) ||
           range_holds(prologue, host_jump_target(instruction, length));
}
