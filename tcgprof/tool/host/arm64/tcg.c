/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "host/tcg.h"

#include "libvex.h"

#include "host/arm64/operands.h"
#include "host/host.h"
#include "valgrind/core.h"

enum {
    LONGEST_PROLOGUE = 128,
    LONGEST_ENTRY_CHECK = 32,
    FARTHEST_PROLOGUE = 1024,   /* from the first TB's header */
    TB_EXIT_REQUESTED = 3,      /* what exit_tb adds to a TB's address when it did not start */
    CALL_ARGUMENTS_BYTES = 128, /* TCG_STATIC_CALL_ARGS_SIZE: the frame lies above them */
};

enum {
    RESULT_REGISTER = 0,
    ENV_REGISTER = 19,
    GUEST_BASE_REGISTER = 28,
};

#define BTI_C 0xd503245fU
#define NOP 0xd503201fU
#define PUSH_FRAME 0xa9ba7bfdU /* stp x29, x30, [sp, #-96]! */
#define BR_X1 0xd61f0020U
#define RET 0xd65f03c0U

/* The allocator gives these to no op. Which of them the back end uses depends on the release. */
static Bool is_temporary(UInt reg)
{
    return reg == 16 || reg == 17 || reg == 30;
}

static Bool is_br(UInt word)
{
    return (word & 0xfffffc1f) == 0xd61f0000;
}

static Bool is_br_to_temporary(UInt word)
{
    return is_br(word) && is_temporary(word_rn(word));
}

static Bool is_b(UInt word)
{
    return (word & 0xfc000000) == 0x14000000;
}

UInt tcg_line_bytes(void)
{
    static VexArchInfo info;
    VexArch architecture;

    if (!info.arm64_iMinLine_lg2_szB) {
        VG_(machine_get_VexArchInfo)(&architecture, &info);
    }
    return MAX(1U << info.arm64_iMinLine_lg2_szB, TCG_TB_ALIGNMENT);
}

/* The prologue loads it, unless it is zero and the release is an older one. */
Addr tcg_guest_base(ThreadId tid, Addr first_tb)
{
    Addr start = first_tb;
    Constant constant;

    (void)tid;
    while (first_tb - start < FARTHEST_PROLOGUE && !tcg_prologue_bytes(start)) {
        start -= INSN_BYTES;
    }
    for (Addr at = start, end = start + tcg_prologue_bytes(start); at < end; at += INSN_BYTES) {
        if (constant_from(at, &constant) && constant.rd == GUEST_BASE_REGISTER) {
            return constant.value;
        }
    }
    return 0;
}

Addr tcg_env(ThreadId tid)
{
    return host_general_registers(core_registers(tid))[ENV_REGISTER];
}

SizeT tcg_prologue_bytes(Addr start)
{
    Bool has_jumped = False;

    /* It saves the registers that a callee must keep, jumps to its second argument, and returns. */
    if (!core_readable(start, LONGEST_PROLOGUE) ||
        word_at(start + (word_at(start) == BTI_C ? INSN_BYTES : 0)) != PUSH_FRAME) {
        return 0;
    }
    for (Addr at = start; at < start + LONGEST_PROLOGUE; at += INSN_BYTES) {
        has_jumped |= word_at(at) == BR_X1;
        if (word_at(at) == RET) {
            return has_jumped ? at + INSN_BYTES - start : 0;
        }
    }
    return 0;
}

Addr tcg_epilogue(Range prologue)
{
    Addr at = prologue.start;

    while (word_at(at) != BR_X1) {
        at += INSN_BYTES;
    }
    return at + INSN_BYTES;
}

UInt tcg_entry_check_bytes(Addr header, Addr code, SizeT size)
{
    Constant result;

    for (UInt end = INSN_BYTES; end <= MIN(size, LONGEST_ENTRY_CHECK); end += INSN_BYTES) {
        Insn insn = insn_decode(code + end - INSN_BYTES, code + size);

        if (insn.kind == INSN_BRANCH && insn.target - code < size &&
            constant_from(insn.target, &result) && result.value == header + TB_EXIT_REQUESTED) {
            return end;
        }
    }
    return 0;
}

Bool tcg_follows_jump(Addr end)
{
    return end % INSN_BYTES == 0 &&
           (is_b(word_at(end - INSN_BYTES)) || is_br(word_at(end - INSN_BYTES)));
}

/*
 * From QEMU 8.0 on, a goto_tb is a b or a load from the TB's header, and then a br. Before that it
 * is a b and a nop, or an adrp and an add, and then a br.
 */
Bool tcg_read_goto_tb(const Insn *insn, GotoTb *jump)
{
    Addr next = insn->address + INSN_BYTES;
    Constant far = {.end = next};

    if (is_b(insn->word)) {
        far.end += word_at(next) == NOP ? INSN_BYTES : 0;
    } else if (!is_temporary(word_rd(insn->word)) || !constant_from(insn->address, &far)) {
        return False;
    }
    *jump = (GotoTb){
        .target = is_b(insn->word) ? insn->target : far.value,
        .stub = far.end + INSN_BYTES,
        .word = insn->address,
        .origin = insn->address,
        .bits = 26,
        .far_mask = 0xc0000000,
    };
    return is_br_to_temporary(word_at(far.end));
}

Addr tcg_goto_tb_ended_by(const Insn *insn)
{
    for (UInt back = 1; back <= 2 && is_br_to_temporary(insn->word); back++) {
        Insn first = insn_decode(insn->address - back * INSN_BYTES, insn->address);
        GotoTb jump;

        if (tcg_read_goto_tb(&first, &jump) && jump.stub == insn_end(insn)) {
            return first.address;
        }
    }
    return 0;
}

Bool tcg_is_goto_ptr(const Insn *insn)
{
    return is_br(insn->word) && !is_br_to_temporary(insn->word);
}

Bool tcg_is_pushed_call(const Insn *insn)
{
    (void)insn;
    return False;
}

/* exit_tb sets the value for the main loop, and then the address of a distant epilogue. */
Bool tcg_is_exit(const Insn *insn, Addr end, Range prologue)
{
    Addr at = insn->address;
    Constant constant;

    if (constant_around(at, &constant) && constant.rd == RESULT_REGISTER) {
        at = constant.end;
    }
    if (constant_around(at, &constant) && is_temporary(constant.rd)) {
        at = constant.end;
    }
    Insn jump = insn_decode(at, end);

    return insn->word == NOP || is_br(insn->word) || is_br_to_temporary(jump.word) ||
           (is_b(jump.word) && range_holds(prologue, jump.target));
}

Addr tcg_callee(const Insn *insn)
{
    Constant callee;

    if (insn->kind != INSN_CALL) {
        return 0;
    }
    return insn->is_indirect && constant_before(insn->address, &callee) &&
                   callee.rd == word_rn(insn->word)
               ? callee.value
               : insn->target;
}

static TcgForm form_on_registers(UInt word)
{
    /* orr with the zero register. */
    if ((word & 0x7fe0ffe0) == 0x2a0003e0) {
        return word >> 31 ? FORM_MOVES : FORM_MOVES_32;
    }
    /* orr of a vector with itself; umov and ins on its first element. */
    if (((word & 0xbfe0fc00) == 0x0ea01c00 && word_rn(word) == word_field(word, 16, 5)) ||
        (word & 0xbff3fc00) == 0x0e003c00 || (word & 0xfff3fc00) == 0x4e001c00) {
        return FORM_MOVES;
    }
    /* A vector from an immediate, or from the constants that follow the TB. */
    return (word & 0x9ff80400) == 0x0f000400 || (word & 0x3f000000) == 0x1c000000
               ? FORM_SETS_CONSTANT
               : FORM_OTHER;
}

TcgForm tcg_form(const Insn *insn, Int *env_offset)
{
    MemoryOperand operand;
    Constant constant;
    Long amount;

    if (memory_operand_of(insn, &operand)) {
        *env_offset = (Int)operand.offset;
        /* Only the look-up in the TLB loads a pair from before env. */
        if (operand.base == ENV_REGISTER && !(operand.is_pair && operand.offset < 0)) {
            return operand.stores ? FORM_STORES_STATE : FORM_LOADS_STATE;
        }
        return operand.base == REGISTER_31 && operand.offset >= CALL_ARGUMENTS_BYTES
                   ? FORM_USES_FRAME
                   : FORM_OTHER;
    }
    /* A temporary takes such an address only for the load that follows. */
    if (word_adds_constant(insn->word, &amount) && word_rn(insn->word) == ENV_REGISTER &&
        !is_temporary(word_rd(insn->word))) {
        *env_offset = (Int)amount;
        return FORM_POINTS_AT_STATE;
    }
    return constant_around(insn->address, &constant) ? FORM_SETS_CONSTANT
                                                     : form_on_registers(insn->word);
}

Addr tcg_access_check_end(Range code, Addr slow_paths, Bool has_tlb, Addr *slow_path)
{
    (void)has_tlb;
    for (Addr at = code.start; at < code.end; at += INSN_BYTES) {
        Insn insn = insn_decode(at, code.end);

        if (insn.kind == INSN_BRANCH && insn.target >= slow_paths) {
            *slow_path = insn.target;
            return insn_end(&insn);
        }
    }
    return 0;
}

static Bool is_field(const Insn *insn, MemoryOperand *field)
{
    return memory_operand_of(insn, field) && field->base != REGISTER_31 &&
           field->bytes == sizeof(Addr) && !field->is_vector;
}

Bool tcg_may_read_field(const Insn *insn, UInt offset)
{
    MemoryOperand field;

    return is_field(insn, &field) && !field.stores &&
           (field.offset == offset || (field.is_pair && field.offset + field.bytes == offset));
}

Addr tcg_structure_read(ThreadId tid, const Insn *insn)
{
    return host_general_registers(core_registers(tid))[word_rn(insn->word)];
}

/* Every release has tc at 24 or 32. */
Bool tcg_may_store_tc_ptr(const Insn *insn)
{
    MemoryOperand field;

    return is_field(insn, &field) && field.stores && word_rd(insn->word) != REGISTER_31 &&
           (field.offset == 24 || field.offset == 32);
}

Addr tcg_stored(ThreadId tid, const Insn *insn, UWord *value)
{
    const ULong *registers = host_general_registers(core_registers(tid));
    MemoryOperand field;

    memory_operand_of(insn, &field);
    *value = registers[word_rd(insn->word)];
    return registers[field.base] + field.offset;
}
