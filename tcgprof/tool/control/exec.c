/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "control/exec.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"

#include "base/names.h"
#include "base/options.h"
#include "host/host.h"
#include "symbols/image.h"

enum {
    EXECUTABLE = 1,
    DEEPEST_INTERPRETER = 4,
    SCRIPT_LINE_BYTES = 256,
};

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
static Long check_file(const HChar *path, const HChar **interpreter)
{
    Long error = core_syscall(__NR_faccessat, VKI_AT_FDCWD, (UWord)path, EXECUTABLE, 0, 0, 0);
    ElfSection section;
    Bytes file;
    Elf elf;

    *interpreter = NULL;
    file.data = error ? NULL : core_map_file(path, &file.size);
    if (!file.data) {
        return error;
    }
    if (!elf_open(&elf, file)) {
        *interpreter = script_interpreter(file);
        error = *interpreter && (*interpreter)[0] ? 0 : -VKI_ENOEXEC;
    } else if (!host_runs_machine(elf.machine)) {
        error = -VKI_ENOEXEC;
    } else if (elf_find_section(&elf, ".interp", &section) && elf_string(section.bytes, 0)) {
        *interpreter = name_intern(elf_string(section.bytes, 0));
    }
    core_unmap_file(file.data, file.size);
    return error;
}

Long exec_certain_error(const Syscall *call)
{
    Bool is_at = call->number == __NR_execveat;
    const HChar *path = core_string(call->args[is_at]);
    Long error = 0;

    /* Valgrind makes /proc/self/exe the program's, and not its own. */
    if (!path || starts_with(path, "/proc/") ||
        (is_at && path[0] != '/' && (Int)call->args[0] != VKI_AT_FDCWD)) {
        return 0;
    }
    for (UInt depth = 0; path && !error && depth <= DEEPEST_INTERPRETER; depth++) {
        error = check_file(path, &path);
    }
    return error == -VKI_ENOEXEC && kernel_has_emulators() ? 0 : error;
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
    if (!is_absolute(options.out_file)) {
        const HChar *format = "";

        for (const HChar *at; (at = VG_(strchr)(folder, '%')); folder = at + 1) {
            format = name_printf("%s%s%%%%", format, name_prefix(folder, at - folder));
        }
        options.out_file = name_printf("%s%s/%s", format, folder, options.out_file);
    }
}
