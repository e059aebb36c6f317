/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/refusals.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_vkiscnums.h"

#include "base/notes.h"
#include "qemu/program.h"
#include "repeat/calls.h"

/* The refused calls that have no older call to fall back on. */
static struct {
    UWord number;
    const HChar *name;
    const HChar *qemu_word; /* in the argument that makes a system emulator need it */
    const HChar *cure;
    Bool was_refused;
} needs[] = {
    {__NR_io_uring_setup, "io_uring", "io_uring", "Give a drive aio=threads.", False},
    {__NR_seccomp, "seccomp", "-sandbox", "Leave out -sandbox.", False},
};

Bool refusals_before_syscall(Syscall *call)
{
    if (syscall_info(call)->returns != RETURNS_ENOSYS) {
        return False;
    }
    for (UInt i = 0; i < COUNT_OF(needs); i++) {
        needs[i].was_refused |= needs[i].number == call->number;
    }
    return call_answer(call, -VKI_ENOSYS);
}

static Bool is_in_arguments(const HChar *word)
{
    for (Word i = 0; i < array_size(VG_(args_for_client)); i++) {
        if (VG_(strstr)(list_at(VG_(args_for_client), i), word)) {
            return True;
        }
    }
    return False;
}

/* A system emulator probes for both in every run, so it must also have been told to use one. */
void refusals_explain_failure(void)
{
    Bool is_system = program.mode == QEMU_SYSTEM;

    for (UInt i = 0; i < COUNT_OF(needs); i++) {
        if (needs[i].was_refused && (!is_system || is_in_arguments(needs[i].qemu_word))) {
            note_warning("tcgprof refuses %s, which Valgrind cannot follow, and the program may "
                         "have failed for that reason alone. %s",
                         needs[i].name,
                         is_system ? needs[i].cure : "Run it in a way that does without.");
        }
    }
}
