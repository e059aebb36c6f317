/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "control/exec.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"

#include "base/names.h"
#include "base/notes.h"
#include "base/options.h"
#include "control/route.h"
#include "repeat/calls.h"
#include "valgrind/exec.h"
#include "valgrind/root.h"

enum {
    AT_SYMLINK_NOFOLLOW = 0x100,
    AT_EMPTY_PATH = 0x1000,
};

NextProgram next_program;

/* While it is set, --trace-children is switched off for the next program. */
static Bool suspends_tracing;

/*
 * Turns an execveat into an execve, and returns its path. NULL, with the result set, if it fails.
 */
static const HChar *as_execve(Syscall *call)
{
    const HChar *path = core_string(call->args[1]);
    Int folder = (Int)call->args[0];
    UWord flags = call->args[4];
    HChar target;

    if (!path || (!path[0] && !(flags & AT_EMPTY_PATH))) {
        call->result = path ? -VKI_ENOENT : -VKI_EFAULT;
        return NULL;
    }
    if (path[0] != '/' && folder != VKI_AT_FDCWD) {
        call->result = -VKI_EBADF;
        if (core_hides_descriptor(folder) ||
            core_syscall(__NR_fcntl, folder, VKI_F_GETFD, 0, 0, 0, 0) < 0) {
            return NULL;
        }
        flags = path[0] ? flags : 0;
        path = name_printf("/proc/self/fd/%d%s%s", folder, path[0] ? "/" : "", path);
    }
    if (flags & AT_SYMLINK_NOFOLLOW && VG_(readlink)(path, &target, 1) >= 0) {
        call->result = -VKI_ELOOP;
        return NULL;
    }
    *call = (Syscall){call->tid, __NR_execve, {0, call->args[2], call->args[3]}, 0};
    return path;
}

/* A link in /proc leads elsewhere, or nowhere, by the time that the next Valgrind follows it. */
static const HChar *resolve_link(const HChar *path)
{
    Int fd = VG_(fd_open)(path, VKI_O_RDONLY | VKI_O_NONBLOCK, 0);
    struct vg_stat file;
    struct vg_stat other;

    if (fd < 0) {
        return path;
    }
    const HChar *name = name_intern(descriptor_path(fd));
    VG_(fstat)(fd, &file);
    VG_(close)(fd);
    if (!sr_isError(VG_(stat)("/proc/thread-self/exe", &other)) && other.dev == file.dev &&
        other.ino == file.ino) {
        return core_program_path();
    }
    if (sr_isError(VG_(stat)(name, &other)) || other.ino != file.ino) {
        next_program.obstacle = "its file has no name";
        return path;
    }
    return name;
}

/* Valgrind would look for a bare name in PATH, and take a leading dash for an option. */
static const HChar *path_for_valgrind(const HChar *path)
{
    if (starts_with(path, "/proc/") || starts_with(path, "/dev/fd/")) {
        return resolve_link(path);
    }
    return path[0] == '-' || (path[0] && !VG_(strchr)(path, '/')) ? name_printf("./%s", path)
                                                                  : name_intern(path);
}

static Bool prepare(Syscall *call)
{
    call->result = -VKI_EFAULT;
    const HChar *path =
        call->number == __NR_execveat ? as_execve(call) : core_string(call->args[0]);
    const HChar **arguments = (const HChar **)call_input(call, 1, sizeof *arguments);

    if (!path || !arguments) {
        return path ? call_answer(call, -VKI_EFAULT) : True;
    }
    next_program = (NextProgram){.argv0 = core_string((Addr)arguments[0])};
    next_program.path = path_for_valgrind(path);

    Bool is_wanted = core_would_trace(next_program.path, arguments[0] ? arguments : NULL);
    Route route = route_find(next_program.path, is_wanted);
    if (route.error == -VKI_ENOEXEC && route.is_foreign && is_wanted) {
        note_warning(
            "%s could not be executed, because it is for another processor, and no QEMU is "
            "registered for that in binfmt_misc or found by --qemu-dir.",
            next_program.path);
    }
    if (route.error) {
        return call_answer(call, route.error);
    }
    call_replace_path(call, 0, next_program.path);
    core_trust_next_program(route.is_foreign);
    next_program.obstacle = !is_wanted       ? NULL
                            : route.obstacle ? route.obstacle
                                             : next_program.obstacle;
    next_program.is_traced = is_wanted && !next_program.obstacle;
    suspends_tracing = next_program.obstacle && core_trace_children(False);
    return False;
}

Bool exec_prepare(Syscall *call)
{
    Side before = root_choose_side(SIDE_INSIDE);
    Bool has_failed = prepare(call);

    root_choose_side(before);
    return has_failed;
}

void exec_failed(void)
{
    core_trust_next_program(False);
    if (suspends_tracing) {
        core_trace_children(True);
    }
    suspends_tracing = False;
}

/* A name that starts with %q{VARIABLE} is as absolute as that is. */
static Bool is_absolute(const HChar *format)
{
    if (starts_with(format, "%q{")) {
        format = VG_(getenv)(name_prefix(format + 3, VG_(strcspn)(format + 3, "}")));
    }
    return format && format[0] == '/';
}

void exec_anchor_paths(void)
{
    static const HChar *const path_options[] = {
        "--guest-image=", "--guest-debug-dir=", "--qemu-dir="};
    const HChar *folder = VG_(get_startup_wd)();

    for (Word i = 0; i < array_size(VG_(args_for_valgrind)); i++) {
        const HChar **argument = VG_(indexXA)(VG_(args_for_valgrind), i);

        for (UInt j = 0; j < COUNT_OF(path_options); j++) {
            if (starts_with(*argument, path_options[j])) {
                *argument = name_printf("%s%s", path_options[j],
                                        name_tidy_path(folder, VG_(strchr)(*argument, '=') + 1));
            }
        }
    }
    if (folder && !is_absolute(options.out_file)) {
        const HChar *format = "";

        for (const HChar *at; (at = VG_(strchr)(folder, '%')); folder = at + 1) {
            format = name_printf("%s%s%%%%", format, name_prefix(folder, at - folder));
        }
        options.out_file = name_printf("%s%s/%s", format, folder, options.out_file);
    }
}
