/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "valgrind/exec.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_vkiscnums.h"

#include "base/names.h"
#include "valgrind/core.h"
#include "valgrind/wrap.h"

/* The core's own declarations are not installed. */
extern Bool VG_(should_we_trace_this_child)(const HChar *path, const HChar **arguments);
extern Bool VG_(clo_trace_children);
extern Int VG_(cl_auxv_fd);
extern Int VG_(cl_cmdline_fd);
extern UWord *VG_(client_auxv);

WRAP(Int, mkstemp, const HChar *part_of_name, HChar *name);
WRAP(Int, unlink, const HChar *path);

WRAP(SysRes, pre_exec_check, const HChar *path, Int *fd, Bool allows_setuid);
WRAP(void, split_up_argv, Int count, HChar **words);

static Bool trusts_next_program;

void wrap_split_up_argv(Int count, HChar **words)
{
    real_split_up_argv(count, words);
    core_command_line_read();
}

void core_trust_next_program(Bool trusts)
{
    trusts_next_program = trusts;
}

SysRes wrap_pre_exec_check(const HChar *path, Int *fd, Bool allows_setuid)
{
    return trusts_next_program ? (SysRes){0} : real_pre_exec_check(path, fd, allows_setuid);
}

Bool core_would_trace(const HChar *path, const HChar **arguments)
{
    return VG_(should_we_trace_this_child)(path, arguments);
}

Bool core_trace_children(Bool traces)
{
    Bool before = VG_(clo_trace_children);

    VG_(clo_trace_children) = traces;
    return before;
}

void core_bypass_launcher(const HChar *path, HChar **arguments, HChar **environment)
{
    XArray *settings = NULL;

    if (path != core_launcher()) {
        return;
    }
    for (; *environment; environment++) {
        list_add(&settings, *environment);
    }
    list_add(&settings, name_printf("VALGRIND_LAUNCHER=%s", path));
    list_add(&settings, NULL);
    core_syscall(__NR_execve, (UWord) "/proc/thread-self/exe", (UWord)arguments,
                 (UWord)VG_(indexXA)(settings, 0), 0, 0, 0);
    array_free(settings);
}

/*
 * The core keeps the program's /proc/self/cmdline and auxv in two temporary files, and dies if the
 * program's TMPDIR is missing or full. So they are made in memory, and have an empty name.
 */
Int wrap_mkstemp(const HChar *part_of_name, HChar *name)
{
    Long fd = starts_with(part_of_name, "proc_")
                  ? core_syscall(__NR_memfd_create, (UWord) "valgrind", 0, 0, 0, 0, 0)
                  : -1;

    if (fd < 0) {
        return real_mkstemp(part_of_name, name);
    }
    name[0] = '\0';
    return core_hide_descriptor((Int)fd);
}

Int wrap_unlink(const HChar *path)
{
    return path[0] ? real_unlink(path) : 0;
}

void core_move_start(HChar **arguments, HChar **environment, UWord *auxiliary_vector)
{
    SizeT words = 2;
    SizeT bytes = 0;

    while (auxiliary_vector[words - 2] != 0) {
        words += 2;
    }
    core_syscall(__NR_pwrite64, VG_(cl_auxv_fd), (UWord)auxiliary_vector, words * sizeof(UWord), 0,
                 0, 0);

    /* The arguments lie one after the other. */
    for (HChar **argument = arguments; *argument; argument++) {
        bytes += VG_(strlen)(*argument) + 1;
    }
    core_syscall(__NR_ftruncate, VG_(cl_cmdline_fd), 0, 0, 0, 0, 0);
    core_syscall(__NR_pwrite64, VG_(cl_cmdline_fd), (UWord)arguments[0], bytes, 0, 0, 0);

    VG_(client_envp) = environment;
    VG_(client_auxv) = auxiliary_vector;
}
