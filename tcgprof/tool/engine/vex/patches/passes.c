/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/patches/passes.h"

#include "libvex.h"

#include "engine/vex/patches/flatten.h"
#include "host/insn.h"
#include "host/registers.h"
#include "valgrind/core.h"

/* VEX's own declarations are not installed. These hold from 3.19 to 3.27. */
enum {
    DECODED_STOP = 0x10,
    DECODED_CONTINUE
};

typedef struct {
    UInt length;
    UInt what_next;
    UInt hint;
    IRJumpKind jump_kind;
} Decoded;

typedef Decoded Decoder(IRSB *block, const UChar *code, Long delta, Addr address, VexArch guest,
                        const VexArchInfo *info, const VexAbiInfo *abi, VexEndness order,
                        Bool explains);
typedef void Checker(const IRSB *block, const HChar *caller, Bool is_flat, IRType word);
typedef IRSB *Pass(IRSB *block);
typedef void Pruner(IRSB *block);
typedef IRSB *Optimiser(IRSB *block, Specialiser *specialise, void *needs_exact,
                        VexRegisterUpdates updates, Addr address, VexArch guest);
typedef void Fuser(double *result, const double *a, const double *b, const double *c);

Decoder real_decode __asm__("__real_disInstr_AMD64");
Decoder wrap_decode __asm__("__wrap_disInstr_AMD64");
Checker real_check __asm__("__real_sanityCheckIRSB");
Checker wrap_check __asm__("__wrap_sanityCheckIRSB");
Pass wrap_prepare __asm__("__wrap_do_minimal_initial_iropt_BB");
Optimiser wrap_optimise __asm__("__wrap_do_iropt_BB");
Pass real_fold __asm__("__real_cprop_BB");
Pass wrap_fold __asm__("__wrap_cprop_BB");
Pruner real_prune __asm__("__real_do_deadcode_BB");
Pruner wrap_prune __asm__("__wrap_do_deadcode_BB");
Fuser real_fuse __asm__("__real_h_generic_calc_MAddF64");
Fuser wrap_fuse __asm__("__wrap_h_generic_calc_MAddF64");

static JoinTest *joins;
static Bool has_fma;

void vex_configure(JoinTest *test)
{
    joins = test;
    __builtin_cpu_init();
    has_fma = __builtin_cpu_supports("fma") != 0;
}

/* A conditional jump ends with an exit to one of its two successors, and a jump to the other. */
Decoded wrap_decode(IRSB *block, const UChar *code, Long delta, Addr address, VexArch guest,
                    const VexArchInfo *info, const VexAbiInfo *abi, VexEndness order, Bool explains)
{
    Decoded decoded = real_decode(block, code, delta, address, guest, info, abi, order, explains);
    Addr next = address + decoded.length;

    if (decoded.what_next != DECODED_STOP || decoded.jump_kind != Ijk_Boring ||
        !host_is_conditional_jump(address) ||
        block->stmts[block->stmts_used - 2]->tag != Ist_Exit || !joins(address, next)) {
        return decoded;
    }

    IRStmt *exit = block->stmts[block->stmts_used - 2];
    IRStmt *jump = block->stmts[block->stmts_used - 1];

    if (jump->Ist.Put.data->Iex.Const.con->Ico.U64 != next) {
        exit->Ist.Exit.guard = IRExpr_Unop(Iop_Not1, exit->Ist.Exit.guard);
        exit->Ist.Exit.dst = jump->Ist.Put.data->Iex.Const.con;
        jump->Ist.Put.data = ir_word(next);
    }
    return (Decoded){decoded.length, DECODED_CONTINUE, decoded.hint, Ijk_INVALID};
}

/* This prepares a superblock for being joined to others, which is switched off. */
IRSB *wrap_prepare(IRSB *block)
{
    return block;
}

static Bool calls_helper(const IRSB *block)
{
    for (Int i = 0; i < block->stmts_used; i++) {
        if (block->stmts[i]->tag == Ist_WrTmp &&
            block->stmts[i]->Ist.WrTmp.data->tag == Iex_CCall) {
            return True;
        }
    }
    return False;
}

IRSB *wrap_optimise(IRSB *block, Specialiser *specialise, void *needs_exact,
                    VexRegisterUpdates updates, Addr address, VexArch guest)
{
    (void)needs_exact;
    (void)updates;
    (void)address;
    (void)guest;

    block = real_fold(flatten(block, specialise));
    real_prune(block);
    /* Folding can tell a flag helper's operation, as after a shift by a constant. */
    return calls_helper(block) ? flatten(block, specialise) : block;
}

/* After instrumenting, VEX prunes, folds and prunes again. Our own IR needs only one pruning. */
IRSB *wrap_fold(IRSB *block)
{
    real_prune(block);
    return block;
}

void wrap_prune(IRSB *block)
{
    (void)block;
}

/* Checking every block's types takes a tenth of start-up. --sanity-level=2 brings it back. */
void wrap_check(const IRSB *block, const HChar *caller, Bool is_flat, IRType word)
{
    if (core_checks_itself()) {
        real_check(block, caller, is_flat, word);
    }
}

/* VEX multiplies and adds in software. The processor gives the same, and is what the program asked.
 */
__attribute__((target("fma"))) static double fused(double a, double b, double c)
{
    return __builtin_fma(a, b, c);
}

void wrap_fuse(double *result, const double *a, const double *b, const double *c)
{
    if (has_fma) {
        *result = fused(*a, *b, *c);
    } else {
        real_fuse(result, a, b, c);
    }
}
