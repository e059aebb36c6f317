/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/phase.h"

#include "base/notes.h"
#include "qemu/program.h"
#include "symbols/objects.h"
#include "valgrind/core.h"

static const Function *above_cpu_loop;
static const Function *cpu_loop; /* user mode only */
static Function *cpu_exec;

const HChar *phase_name(Phase phase)
{
    static const HChar *const names[PHASE_KINDS] = {"init",     "translate", "jit",  "helper",
                                                    "dispatch", "syscall",   "other"};

    return names[phase];
}

Phase phase_at_root(Bool in_signal_handler)
{
    if (!program.started) {
        return PHASE_INIT;
    }
    return in_signal_handler && program.mode == QEMU_USER ? PHASE_SYSCALL : PHASE_OTHER;
}

static Bool is_in_library(const Function *function, const HChar *name)
{
    return function->object == program.library && program_names(function->name, name) &&
           !ends_with(function->name, ".cold");
}

Function *phase_cpu_exec(void)
{
    return cpu_exec;
}

Bool phase_is_translator(const Function *function)
{
    if (program.library) {
        return is_in_library(function, "tb_gen_code");
    }
    return program.mode != QEMU_NONE && function->address == program.translator &&
           function->object == core_program_path();
}

/* cpu_loop never returns, and the main loop is what first enters generated code. */
static void check_landmarks(Phase phase, const Function *caller, const Function *callee)
{
    static Bool has_entered_jit;
    Bool is_first_entry = callee->kind == FUNCTION_TCG && !has_entered_jit;

    has_entered_jit |= is_first_entry;
    if ((is_first_entry && cpu_exec && phase != PHASE_DISPATCH) ||
        (caller == above_cpu_loop && callee != cpu_loop && phase == PHASE_OTHER)) {
        note_warning(
            "cpu_loop or cpu_exec was not found, so the phases dispatch, syscall and other "
            "are mixed up. Build QEMU without link-time optimisation, or keep its symbols.");
    }
}

Phase phase_of_call(Phase phase, const Function *caller, const Function *callee)
{
    if (phase == PHASE_INIT || phase == PHASE_TRANSLATE) {
        return phase;
    }
    check_landmarks(phase, caller, callee);
    if (phase_is_translator(callee)) {
        return PHASE_TRANSLATE;
    }
    if (callee->kind == FUNCTION_TCG) {
        return PHASE_JIT;
    }
    if (phase == PHASE_JIT) {
        return program_names(callee->name, "helper_lookup_tb_ptr") ? PHASE_DISPATCH : PHASE_HELPER;
    }
    if (callee == cpu_exec || callee == cpu_loop || is_in_library(callee, "cpu_exec") ||
        program_names(callee->name, "cpu_exec_step_atomic")) {
        return PHASE_DISPATCH;
    }
    /* A PLT stub's cost is its caller's, and so is its phase. */
    return caller == cpu_loop && callee->kind != FUNCTION_PLT ? PHASE_SYSCALL : phase;
}

void phase_find_landmarks(const XArray *path)
{
    /* Without symbols, it is main, cpu_loop, cpu_exec; or the like in a vCPU's thread. */
    Word index = MIN(2, array_size(path) - 1);

    for (Word i = 0; i < array_size(path); i++) {
        if (VG_STREQ(((const Function *)list_at(path, i))->name, "cpu_exec")) {
            index = i;
        }
    }
    if (index < 1 || program.library) {
        return;
    }
    cpu_exec = list_at(path, index);
    if (program.mode == QEMU_USER) {
        cpu_loop = list_at(path, index - 1);
        above_cpu_loop = index > 1 ? list_at(path, index - 2) : NULL;
        objects_rename(list_at(path, 0), "main");
        objects_rename(list_at(path, index - 1), "cpu_loop");
    }
    objects_rename(list_at(path, index), "cpu_exec");
}
