/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/tcg.h"

#include "host/host.h"
#include "host/registers.h"
#include "valgrind/core.h"

enum {
    MOVE_BYTES = 5,
    JUMP_BYTES = 5,
    LEA_BYTES = 7,
    LONGEST_PROLOGUE = 128,
    LONGEST_ENTRY_CHECK = 48,
    TB_EXIT_REQUESTED = 3, /* what exit_tb adds to a TB's address when it did not start */
};

static Bool has_bytes(Addr address, const HChar *bytes)
{
    return VG_(memcmp)((const void *)address, bytes, VG_(strlen)(bytes)) == 0;
}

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
               ? host_displaced(instruction + length)
               : 0;
}

UInt tcg_entry_check_bytes(Addr header, Addr code, SizeT size)
{
    for (UInt end = 6; end <= MIN(size, LONGEST_ENTRY_CHECK); end++) {
        Addr target = host_displaced(code + end);

        if (has_bytes(code + end - 6, "\x0f\x8c") && target > code &&
            target + LEA_BYTES <= code + size &&
            (loaded_result(target, MOVE_BYTES) == header + TB_EXIT_REQUESTED ||
             loaded_result(target, LEA_BYTES) == header + TB_EXIT_REQUESTED)) {
            return end;
        }
    }
    return 0;
}

static Bool is_direct_jump(const Insn *insn)
{
    return insn->kind == INSN_JUMP && !insn->is_indirect;
}

Bool tcg_is_goto_ptr(const Insn *insn)
{
    return insn->kind == INSN_JUMP && insn->is_indirect && !insn_uses_memory(insn);
}

Bool tcg_follows_jump(Addr end)
{
    Insn last = insn_decode(end - 2, end);

    return has_bytes(end - JUMP_BYTES, "\xe9") || is_direct_jump(&last) || tcg_is_goto_ptr(&last);
}

Bool tcg_may_be_goto_tb(const Insn *insn)
{
    return is_direct_jump(insn) && insn->length == JUMP_BYTES && VG_IS_4_ALIGNED(insn->address + 1);
}

Bool tcg_is_exit(const Insn *insn, Addr end, Range prologue)
{
    Insn jump = *insn;

    /* Nops align a goto_tb. */
    if (insn->length && insn->length <= 3 &&
        has_bytes(insn->address, &"\x66\x66\x90"[3 - insn->length])) {
        return True;
    }
    /* exit_tb sets the value for the main loop just before the jump to it. */
    if (loaded_result(insn->address, insn->length)) {
        jump = insn_decode(insn_end(insn), end);
    }
    return tcg_is_goto_ptr(insn) || (is_direct_jump(&jump) && range_holds(prologue, jump.target));
}

Addr tcg_callee(const Insn *insn)
{
    if (insn->kind != INSN_CALL && insn->kind != INSN_JUMP) {
        return 0;
    }
    /* A far callee's address is in the constants that follow the TB. */
    if (insn->from_rip) {
        return core_readable(insn->target, sizeof(Addr)) ? *(const Addr *)insn->target : 0;
    }
    return insn->target;
}

Bool tcg_may_store_tc_ptr(const Insn *insn)
{
    const UChar *operands = insn_bytes(insn) + insn->modrm;

    /* A mov of a whole register to a structure's field. Every release has tc at 24 or 32. */
    return insn->opcode == 0x89 && insn->rex & REX_W && *operands >> 6 == 1 &&
           ((*operands & 7) != 4 || (operands[1] == 0x24 && insn->rex & REX_B)) &&
           (insn_bytes(insn)[insn->length - 1] == 24 || insn_bytes(insn)[insn->length - 1] == 32);
}

Addr tcg_stored(ThreadId tid, const Insn *insn, UWord *value)
{
    const ULong *registers = host_general_registers(core_registers(tid));
    UChar operands = insn_bytes(insn)[insn->modrm];

    *value = registers[(operands >> 3 & 7) + (insn->rex & REX_R ? 8 : 0)];
    return registers[(operands & 7) + (insn->rex & REX_B ? 8 : 0)] +
           insn_bytes(insn)[insn->length - 1];
}
