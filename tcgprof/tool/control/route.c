/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "control/route.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_vkiscnums.h"

#include "base/names.h"
#include "host/host.h"
#include "symbols/image.h"
#include "valgrind/core.h"
#include "valgrind/root.h"

enum {
    EXECUTABLE = 1,
    READABLE = 4,
    DEEPEST_INTERPRETER = 4,
    SCRIPT_LINE_BYTES = 256,
};

#define PRIVILEGED "it is setuid or setgid, or has capabilities"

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

static void put_first(Route *route, const HChar *word)
{
    VG_(memmove)(route->words + 1, route->words, route->word_count++ * sizeof word);
    route->words[0] = word;
}

/* All that follows the interpreter on a script's first line is one argument. */
static const HChar *follow_script(Route *route, Bytes file)
{
    HChar line[SCRIPT_LINE_BYTES] = "";

    VG_(memcpy)(line, file.data, MIN(file.size, sizeof line - 1));
    SizeT end = VG_(strcspn)(line, "\n");
    while (end > 0 && (line[end - 1] == ' ' || line[end - 1] == '\t')) {
        end--;
    }
    line[end] = '\0';

    const HChar *start = line + 2 + VG_(strspn)(line + 2, " \t");
    const HChar *rest = start + VG_(strcspn)(start, " \t");
    if (!starts_with(line, "#!") || rest == start) {
        route->error = -VKI_ENOEXEC;
        return NULL;
    }
    if (*rest) {
        put_first(route, name_intern(rest + VG_(strspn)(rest, " \t")));
    }
    put_first(route, name_prefix(start, rest - start));
    return route->words[0];
}

static void check_emulator(Route *route, const HChar *path)
{
    Side before = root_choose_side(route->emulator.is_outside ? SIDE_OUTSIDE : SIDE_INSIDE);
    Elf elf;

    if (route->emulator.gains_privileges && gains_privileges(path)) {
        route->obstacle = PRIVILEGED;
    } else if (elf_map(&elf, route->emulator.path)) {
        route->obstacle =
            elf.machine == HOST_MACHINE ? route->obstacle : "its emulator is for another processor";
        elf_unmap(&elf);
    } else {
        route->obstacle = name_printf("its emulator, %s, is not a program that can be read from "
                                      "here: give --qemu-dir",
                                      route->emulator.path);
    }
    root_choose_side(before);
}

/* A container seldom shows binfmt_misc, and its emulators lie outside. So the kernel is asked. */
static void follow_foreign(Route *route, const HChar *path)
{
    route->is_foreign = True;
    if (route->emulator.path) {
        check_emulator(route, path);
    } else {
        route->obstacle =
            "binfmt_misc is not mounted here to say which emulator runs it: give --qemu-dir";
    }
    if (route->obstacle && !binfmt_kernel_runs(path)) {
        route->error = route->emulator.path ? -VKI_ENOENT : -VKI_ENOEXEC;
    }
}

/* Returns the next file that the kernel needs in order to run this one, or NULL. */
static const HChar *follow(Route *route, const HChar *path, Bytes file, Bool is_traced)
{
    Elf elf;
    ElfSection section;
    Bool is_elf = elf_open(&elf, file);
    Bool is_native = is_elf && host_runs_machine(elf.machine);

    if (!is_native && is_traced) {
        route->emulator = binfmt_from_qemu_dir(file);
    }
    if (!(is_elf && elf.machine == HOST_MACHINE) && !route->emulator.path) {
        route->emulator = binfmt_from_kernel(path, file);
    }
    if (route->emulator.path || (is_elf && !is_native)) {
        follow_foreign(route, path);
        return NULL;
    }
    if (gains_privileges(path)) {
        route->obstacle = PRIVILEGED;
    }
    if (!is_elf) {
        return follow_script(route, file);
    }
    if (elf.machine != HOST_MACHINE) {
        route->obstacle = "it is a 32-bit program";
    }
    const HChar *loader =
        elf_find_section(&elf, ".interp", &section) ? elf_string(section.bytes, 0) : NULL;
    return loader ? name_intern(loader) : NULL;
}

Route route_find(const HChar *path, Bool is_traced)
{
    Route route = {.words = {path}, .word_count = 1};

    for (UInt depth = 0; path && !route.error && depth <= DEEPEST_INTERPRETER; depth++) {
        Bytes file;

        route.error = check_access(path, EXECUTABLE);
        if (check_access(path, READABLE) != 0) {
            route.obstacle = "its file may not be read";
        }
        file.data = route.error ? NULL : core_map_file(path, &file.size);
        if (!file.data) {
            break;
        }
        path = follow(&route, path, file, is_traced);
        core_unmap_file(file.data, file.size);
    }
    return route;
}
