/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "control/foreign.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_vkiscnums.h"

#include "base/names.h"
#include "control/route.h"
#include "count/thread.h"
#include "repeat/calls.h"
#include "repeat/pin/stack.h"
#include "valgrind/core.h"
#include "valgrind/exec.h"
#include "valgrind/root.h"

/* In the auxiliary vector. */
enum {
    AUX_PROGRAM_DESCRIPTOR = 2,
    AUX_FLAGS = 8,
    FLAG_PRESERVES_ARGV0 = 1,
};

static Route route;

static void refuse(const HChar *path)
{
    const HChar *reason =
        route.error != -VKI_ENOEXEC && route.obstacle
            ? route.obstacle
            : "it is for another processor, and no QEMU is registered for that in "
              "binfmt_misc or found by --qemu-dir. Put its QEMU before it, or give "
              "--qemu-dir FOLDER";

    VG_(fmsg)("cannot run %s, because %s.\n", path, reason);
    VG_(exit)(1);
}

void core_command_line_read(void)
{
    const HChar *path = VG_(args_the_exename);

    options.argv0 = options_last_value("--tcgprof-argv0");
    if (!path || !VG_(strchr)(path, '/') || !(route = route_find(path, True)).is_foreign) {
        return;
    }
    if (route.error || route.obstacle) {
        refuse(path);
    }
    for (UInt i = route.word_count; i-- > 1;) {
        VG_(insertIndexXA)(VG_(args_for_client), 0, &route.words[i]);
    }
    if (route.emulator.preserves_argv0) {
        Bool keeps_argv0 = route.word_count == 1 && options.argv0;

        VG_(insertIndexXA)(VG_(args_for_client), 0, keeps_argv0 ? &options.argv0 : &route.words[0]);
    }
    VG_(insertIndexXA)(VG_(args_for_client), 0, &route.words[0]);
    options.argv0 = route.emulator.argv0;
    options.executed = path;
    VG_(args_the_exename) = (HChar *)route.emulator.path;
    root_choose_side(route.emulator.is_outside ? SIDE_OUTSIDE : SIDE_INSIDE);
}

void foreign_start(void)
{
    binfmt_start();
    if (route.emulator.preserves_argv0) {
        stack_set_auxiliary(AUX_FLAGS, FLAG_PRESERVES_ARGV0);
    }
    if (route.emulator.opens_program) {
        Side before = root_choose_side(SIDE_INSIDE);

        stack_set_auxiliary(AUX_PROGRAM_DESCRIPTOR, VG_(fd_open)(route.words[0], VKI_O_RDONLY, 0));
        root_choose_side(before);
    }
}

Bool foreign_before_syscall(Syscall *call)
{
    const Context *context = thread_get(call->tid)->stack->current;
    Int index = call->number == __NR_access ? 0 : 1;
    UWord *args = call->args;

    if (root_side() != SIDE_OUTSIDE || !context ||
        !starts_with(path_base(context->function->object), "ld-") ||
        (call->number != __NR_access && call->number != __NR_openat &&
         call->number != __NR_faccessat && call->number != __NR_newfstatat) ||
        !core_string(args[index]) || !root_is_changed()) {
        return False;
    }
    args[index] = (UWord)name_intern((const HChar *)args[index]);
    return call_answer(call, core_syscall(call->number, args[0], args[1], args[2], args[3], 0, 0));
}
