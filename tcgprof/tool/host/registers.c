#include "base/amd64/host.h"

#include "libvex.h"
#include "pub_tool_machine.h"

#include "base/core.h"
#include "base/ir.h"
#include "base/names.h"

enum {
    MACHINE_386 = 3,
    MACHINE_X86_64 = 62,
    MOVE_BYTES = 5,
    LEA_BYTES = 7,
    LONGEST_PROLOGUE = 128,
    LONGEST_ENTRY_CHECK = 48,
    EXIT_REQUESTED = 3, /* what QEMU adds to a TB's address when it did not start */
};

const Int host_syscall_arguments[6] = {HOST_REGISTER(RDI), HOST_REGISTER(RSI), HOST_REGISTER(RDX),
                                       HOST_REGISTER(R10), HOST_REGISTER(R8),  HOST_REGISTER(R9)};

static Bool has_bytes(Addr address, const HChar *bytes)
{
    return VG_(memcmp)((const void *)address, bytes, VG_(strlen)(bytes)) == 0;
}

/* Where the displacement that ends at `end` points. */
static Addr displaced(Addr end)
{
    Int displacement;

    VG_(memcpy)(&displacement, (const void *)(end - 4), 4);
    return end + (Long)displacement;
}

UWord host_argument(const void *registers, UInt index)
{
    static const Int arguments[] = {HOST_REGISTER(RDI), HOST_REGISTER(RSI), HOST_REGISTER(RDX),
                                    HOST_REGISTER(RCX), HOST_REGISTER(R8),  HOST_REGISTER(R9)};

    return host_get(registers, arguments[index]);
}

Addr host_stack_arguments(const void *registers)
{
    return host_get(registers, HOST_SP) + HOST_RETURN_ADDRESS_BYTES;
}

Bool host_runs_machine(UInt machine)
{
    return machine == MACHINE_386 || machine == MACHINE_X86_64;
}

Bool host_is_deliberate_trap(Addr instruction)
{
    return has_bytes(instruction, "\xf4") ||
           (core_readable(instruction, 2) &&
            (has_bytes(instruction, "\x0f\x0b") || has_bytes(instruction, "\x0f\xb9") ||
             has_bytes(instruction, "\x0f\xff")));
}

Bool host_op_can_fault(IROp op)
{
    return op == Iop_DivModU64to32 || op == Iop_DivModS64to32 || op == Iop_DivModU128to64 ||
           op == Iop_DivModS128to64;
}

const HChar *host_describe_cpu(void)
{
    VexArch architecture;
    VexArchInfo info;

    VG_(machine_get_VexArchInfo)(&architecture, &info);
    return name_intern(LibVEX_ppVexHwCaps(architecture, info.hwcaps));
}

HostInput host_input_of(const IRDirty *call)
{
    if (starts_with(call->cee->name, "amd64g_dirtyhelper_RDTSC")) {
        return HOST_READS_CLOCK;
    }
    if (VG_STREQ(call->cee->name, "amd64g_dirtyhelper_RDRAND") ||
        VG_STREQ(call->cee->name, "amd64g_dirtyhelper_RDSEED")) {
        return HOST_READS_RANDOM;
    }
    return HOST_READS_NOTHING;
}

void host_replace_input(IRSB *out, const IRDirty *call, IRExpr *value)
{
    IRExpr *low_half = ir_binop(out, Iop_And64, value, ir_word(0xffffffff));

    if (host_input_of(call) == HOST_READS_RANDOM) {
        /* VEX takes 32 bits at a time, with the carry flag above them. */
        value = ir_binop(out, Iop_Or64, low_half, ir_word(1ULL << 32));
    }
    if (call->tmp != IRTemp_INVALID) {
        addStmtToIRSB(out, IRStmt_WrTmp(call->tmp, value));
        return;
    }
    /* rdtscp, which also gives the CPU's number. */
    ir_put(out, HOST_REGISTER(RAX), low_half);
    ir_put(out, HOST_REGISTER(RDX), ir_binop(out, Iop_Shr64, value, ir_byte(32)));
    ir_put(out, HOST_REGISTER(RCX), ir_word(0));
}

ULong host_find_reference(Bytes code, ULong code_address, ULong target)
{
    for (SizeT at = 0; at + LEA_BYTES <= code.size; at++) {
        const UChar *bytes = code.data + at;
        Addr end = (Addr)bytes + LEA_BYTES;

        /* lea from rip, or, in a program at a fixed address, mov of a constant to edi. */
        if ((bytes[1] == 0x8d && (bytes[2] & 0xc7) == 0x05 &&
             displaced(end) - (Addr)code.data + code_address == target) ||
            (bytes[2] == 0xbf && displaced(end) - end == target)) {
            return code_address + at + 2;
        }
    }
    return 0;
}

SizeT host_prologue_bytes(Addr start)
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

UInt host_entry_check_bytes(Addr header, Addr code, SizeT size)
{
    for (UInt end = 6; end <= MIN(size, LONGEST_ENTRY_CHECK); end++) {
        Addr target = displaced(code + end);

        if (has_bytes(code + end - 6, "\x0f\x8c") && target > code &&
            target + LEA_BYTES <= code + size &&
            (loaded_result(target, MOVE_BYTES) == header + EXIT_REQUESTED ||
             loaded_result(target, LEA_BYTES) == header + EXIT_REQUESTED)) {
            return end;
        }
    }
    return 0;
}

Bool host_follows_jump(Addr end)
{
    return has_bytes(end - HOST_JUMP_BYTES, "\xe9") || has_bytes(end - 2, "\xeb") ||
           host_is_register_jump(end - 2, 2);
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

Bool host_jump_is_patchable(Addr instruction, UInt length)
{
    return length == HOST_JUMP_BYTES && has_bytes(instruction, "\xe9") &&
           VG_IS_4_ALIGNED(instruction + 1);
}

IRExpr *host_jump_unchanged(IRSB *out, Addr instruction)
{
    return ir_binop(out, Iop_CmpEQ32, ir_load(out, Ity_I32, ir_word(instruction + 1)),
                    IRExpr_Const(IRConst_U32(*(const UInt *)(instruction + 1))));
}

IRExpr *host_jump_current_target(IRSB *out, Addr instruction)
{
    IRExpr *displacement = ir_load(out, Ity_I32, ir_word(instruction + 1));

    return ir_offset(out, ir_unop(out, Iop_32Sto64, displacement),
                     (Long)instruction + HOST_JUMP_BYTES);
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

Bool host_is_padding(Addr instruction, UInt length)
{
    return length <= 3 && has_bytes(instruction, &"\x66\x66\x90"[3 - length]);
}

Bool host_sets_exit_value(Addr instruction, UInt length)
{
    return loaded_result(instruction, length) != 0;
}
