/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "host/tcg.h"

#include "host/amd64/insn.h"
#include "host/host.h"
#include "valgrind/core.h"

enum {
    MOVE_BYTES = 5,
    JUMP_BYTES = 5,
    LEA_BYTES = 7,
    LONGEST_PROLOGUE = 128,
    LONGEST_ENTRY_CHECK = 48,
    TB_EXIT_REQUESTED = 3,      /* what exit_tb adds to a TB's address when it did not start */
    CALL_ARGUMENTS_BYTES = 128, /* TCG_STATIC_CALL_ARGS_SIZE: the frame lies above them */
};

/* Registers, by their numbers in an instruction. */
enum {
    STACK_REGISTER = 4,
    ENV_REGISTER = 5,
    NO_REGISTER = -1,
};

static Bool has_bytes(Addr address, const HChar *bytes)
{
    return VG_(memcmp)((const void *)address, bytes, VG_(strlen)(bytes)) == 0;
}

UInt tcg_line_bytes(void)
{
    return TCG_TB_ALIGNMENT;
}

Addr tcg_guest_base(ThreadId tid, Addr first_tb)
{
    (void)first_tb;
    return host_get(core_registers(tid), HOST_REGISTER(GS_CONST));
}

Addr tcg_env(ThreadId tid)
{
    return host_general_registers(core_registers(tid))[ENV_REGISTER];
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
               ? insn_displaced(instruction + length)
               : 0;
}

UInt tcg_entry_check_bytes(Addr header, Addr code, SizeT size)
{
    for (UInt end = 6; end <= MIN(size, LONGEST_ENTRY_CHECK); end++) {
        Addr target = insn_displaced(code + end);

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

Addr tcg_epilogue(Range prologue)
{
    Insn insn = insn_decode(prologue.start, prologue.end);

    while (insn.kind == INSN_PLAIN) {
        insn = insn_decode(insn_end(&insn), prologue.end);
    }
    return insn_end(&insn);
}

Bool tcg_follows_jump(Addr end)
{
    Insn last = insn_decode(end - 2, end);

    return has_bytes(end - JUMP_BYTES, "\xe9") || is_direct_jump(&last) || tcg_is_goto_ptr(&last);
}

Bool tcg_read_goto_tb(const Insn *insn, GotoTb *jump)
{
    if (!is_direct_jump(insn) || insn->length != JUMP_BYTES ||
        !VG_IS_4_ALIGNED(insn->address + 1)) {
        return False;
    }
    *jump = (GotoTb){.target = insn->target,
                     .stub = insn_end(insn),
                     .word = insn->address + 1,
                     .origin = insn_end(insn),
                     .bits = 32};
    return True;
}

Addr tcg_goto_tb_ended_by(const Insn *insn)
{
    (void)insn;
    return 0;
}

Bool tcg_is_pushed_call(const Insn *insn)
{
    return insn->kind == INSN_JUMP && !tcg_is_goto_ptr(insn);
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

/* The register of a memory operand that is no more than a register and a displacement. */
static Int base_register(const Insn *insn, Int *displacement)
{
    if (!insn_uses_memory(insn) || insn->from_rip || insn->segment) {
        return NO_REGISTER;
    }

    const UChar *next = insn_bytes(insn) + insn->modrm;
    UInt mode = *next >> 6;
    UInt base = *next++ & 7;

    if (base == 4) {
        if ((*next >> 3 & 7) != 4 || insn->rex & REX_X || (mode == 0 && (*next & 7) == 5)) {
            return NO_REGISTER;
        }
        base = *next++ & 7;
    }
    *displacement = mode == 1 ? (*next ^ 0x80) - 0x80 : 0;
    if (mode == 2) {
        __builtin_memcpy(displacement, next, sizeof *displacement);
    }
    return (Int)base + (insn->rex & REX_B ? 8 : 0);
}

/* The opcode, with 0x100, 0x200 or 0x300 for the maps 0f, 0f38 and 0f3a. */
static UInt full_opcode(const Insn *insn)
{
    const UChar *byte = insn_bytes(insn);

    while (*byte >> 4 == 4 || (*byte >= 0x64 && *byte <= 0x67) || *byte == 0xf0 || *byte == 0xf2 ||
           *byte == 0xf3) {
        byte++;
    }

    UInt map = *byte == 0xc4   ? byte[1] & 3
               : *byte == 0xc5 ? 1
               : *byte == 0x0f ? 1 + (byte[1] == 0x38) + 2 * (byte[1] == 0x3a)
                               : 0;

    return map << 8 | insn->opcode;
}

/*
 * The bits of a VEX prefix that give a second source, and then the length and the implied prefix.
 */
static UInt vex_tail(const Insn *insn)
{
    return insn_bytes(insn)[insn->modrm - 2];
}

static TcgForm form_on_env(const Insn *insn, UInt opcode)
{
    switch (opcode) {
    case 0x03: /* only the look-up in the TLB computes straight from memory */
    case 0x23:
        return FORM_OTHER;
    case 0x8d:
        return FORM_POINTS_AT_STATE;
    case 0x17e: /* vmovd stores, but with an implied f3 it is vmovq, and loads */
        return (vex_tail(insn) & 3) == 2 ? FORM_LOADS_STATE : FORM_STORES_STATE;
    case 0x88:
    case 0x89:
    case 0xc6:
    case 0xc7:
    case 0x17f:
    case 0x1d6:
        return FORM_STORES_STATE;
    default:
        return FORM_LOADS_STATE;
    }
}

static TcgForm form_on_registers(const Insn *insn, UInt opcode)
{
    UInt operands = insn_bytes(insn)[insn->modrm];
    UInt first = (operands >> 3 & 7) + (insn->rex & REX_R ? 8 : 0);
    UInt second = (operands & 7) + (insn->rex & REX_B ? 8 : 0);

    switch (opcode) {
    case 0x8b:
        return insn->rex & REX_W ? FORM_MOVES : FORM_MOVES_32;
    case 0x16e: /* vmovd, vmovdqa and vmovq */
    case 0x16f:
    case 0x17e:
        return FORM_MOVES;
    case 0xc7:
        return FORM_SETS_CONSTANT;
    case 0x33: /* xor */
        return first == second ? FORM_SETS_CONSTANT : FORM_OTHER;
    case 0x174: /* vpcmpeqb and vpxor */
    case 0x1ef:
        return second == (~vex_tail(insn) >> 3 & 15) ? FORM_SETS_CONSTANT : FORM_OTHER;
    default:
        return FORM_OTHER;
    }
}

TcgForm tcg_form(const Insn *insn, Int *env_offset)
{
    UInt opcode = full_opcode(insn);
    Int base = base_register(insn, env_offset);

    if (base == ENV_REGISTER) {
        return form_on_env(insn, opcode);
    }
    if (base == STACK_REGISTER && *env_offset >= CALL_ARGUMENTS_BYTES && opcode != 0x8d) {
        return FORM_USES_FRAME;
    }
    if (opcode >> 3 == 0xb8 >> 3 || (insn->from_rip && insn->kind == INSN_PLAIN)) {
        return FORM_SETS_CONSTANT;
    }
    return insn->modrm && !insn_uses_memory(insn) ? form_on_registers(insn, opcode) : FORM_OTHER;
}

Addr tcg_access_check_end(Range code, Addr slow_paths, Bool has_tlb, Addr *slow_path)
{
    for (Insn insn = insn_decode(code.start, code.end); insn.kind != INSN_DECLINED;
         insn = insn_decode(insn_end(&insn), code.end)) {
        if (insn.kind == INSN_BRANCH && insn.target >= slow_paths) {
            *slow_path = insn.target;
            /* After a hit, one more instruction takes the host's address from the entry. */
            if (has_tlb) {
                insn = insn_decode(insn_end(&insn), code.end);
            }
            return insn_end(&insn);
        }
    }
    return 0;
}

Bool tcg_may_read_field(const Insn *insn, UInt offset)
{
    Int displacement;
    Int base = base_register(insn, &displacement);

    return base != NO_REGISTER && base != STACK_REGISTER && displacement == (Int)offset;
}

Addr tcg_structure_read(ThreadId tid, const Insn *insn)
{
    Int displacement;

    return host_general_registers(core_registers(tid))[base_register(insn, &displacement)];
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
