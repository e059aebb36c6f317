/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "control/exec.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"

#include "base/names.h"
#include "base/options.h"
#include "host/host.h"
#include "repeat/audit/kernel-files.h"
#include "repeat/calls.h"
#include "symbols/image.h"
#include "valgrind/exec.h"

enum {
    EXECUTABLE = 1,
    READABLE = 4,
    AT_SYMLINK_NOFOLLOW = 0x100,
    AT_EMPTY_PATH = 0x1000,
    DEEPEST_INTERPRETER = 4,
    SCRIPT_LINE_BYTES = 256,
};

NextProgram next_program;

/* While it is set, --trace-children is switched off for the next program. */
static Bool suspends_tracing;

/* Without handlers, the folder holds only ".", "..", "register" and "status". */
static Bool kernel_has_emulators(void)
{
    Int fd = VG_(fd_open)("/proc/sys/fs/binfmt_misc", VKI_O_RDONLY, 0);
    struct vki_dirent64 entries[2];
    UInt count = 0;

    if (fd < 0) {
        return False;
    }

    Int size = VG_(getdents64)(fd, entries, sizeof entries);

    for (Int at = 0; at < size; count++) {
        at += ((const struct vki_dirent64 *)((const HChar *)entries + at))->d_reclen;
    }
    VG_(close)(fd);
    return count > 4;
}

static const HChar *script_interpreter(Bytes file)
{
    HChar line[SCRIPT_LINE_BYTES] = "";

    VG_(memcpy)(line, file.data, MIN(file.size, sizeof line - 1));

    const HChar *start = line + 2 + VG_(strspn)(line + 2, " \t");

    return starts_with(line, "#!") ? name_prefix(start, VG_(strcspn)(start, " \t\n")) : NULL;
}

/* Sets `interpreter` to the program that the kernel needs in order to run this one, or NULL. */
static Bool gains_privileges(const HChar *path)
{
    struct vg_stat status;

    return (!sr_isError(VG_(stat)(path, &status)) && status.mode & (VKI_S_ISUID | VKI_S_ISGID)) ||
           core_syscall(__NR_getxattr, (UWord)path, (UWord) "security.capability", 0, 0, 0, 0) >= 0;
}

static Long check_access(const HChar *path, UWord mode)
{
    return core_syscall(__NR_faccessat, VKI_AT_FDCWD, (UWord)path, mode, 0, 0, 0);
}

/* Sets `interpreter` to the program that the kernel needs in order to run this one, or NULL. */
static Long check_file(const HChar *path, const HChar **interpreter)
{
    Long error = check_access(path, EXECUTABLE);
    ElfSection section;
    Bytes file;
    Elf elf;

    if (gains_privileges(path)) {
        next_program.obstacle = "it is setuid or setgid, or has capabilities";
    } else if (check_access(path, READABLE) != 0) {
        next_program.obstacle = "its file may not be read";
    }
    *interpreter = NULL;
    file.data = error ? NULL : core_map_file(path, &file.size);
    if (!file.data) {
        return error;
    }
    if (!elf_open(&elf, file)) {
        *interpreter = script_interpreter(file);
        error = *interpreter && (*interpreter)[0] ? 0 : -VKI_ENOEXEC;
    } else if (!host_runs_machine(elf.machine)) {
        next_program.obstacle = "it is for another processor";
        error = kernel_has_emulators() ? 0 : -VKI_ENOEXEC;
    } else {
        if (elf.machine != HOST_MACHINE) {
            next_program.obstacle = "it is a 32-bit program";
        }
        if (elf_find_section(&elf, ".interp", &section) && elf_string(section.bytes, 0)) {
            *interpreter = name_intern(elf_string(section.bytes, 0));
        }
    }
    core_unmap_file(file.data, file.size);
    return error;
}

/* The -errno that executing this file is sure to give, or 0. */
static Long certain_error(const HChar *path)
{
    Long error = 0;

    for (UInt depth = 0; path && !error && depth <= DEEPEST_INTERPRETER; depth++) {
        error = check_file(path, &path);
    }
    return error;
}

/* Turns an execveat into an execve, and returns its path. NULL, with the result set, if it fails.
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

Bool exec_prepare(Syscall *call)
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
    call->result = certain_error(next_program.path);
    if (call->result) {
        return True;
    }
    call_replace_path(call, 0, next_program.path);

    Bool is_wanted = core_would_trace(next_program.path, arguments[0] ? arguments : NULL);
    next_program.obstacle = is_wanted ? next_program.obstacle : NULL;
    next_program.is_traced = is_wanted && !next_program.obstacle;
    suspends_tracing = next_program.obstacle && core_trace_children(False);
    return False;
}

void exec_failed(void)
{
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
    static const HChar *const path_options[] = {"--guest-image=", "--guest-debug-dir="};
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
