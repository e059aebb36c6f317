/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "code/lines.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include "base/error.h"
#include "base/foreach.h"

#define COMPRESSED_WITH_ZSTD 2 /* ELFCOMPRESS_ZSTD, which older headers lack */

/* Code that one compilation unit holds. */
typedef struct UnitRange {
    Dwarf_Addr start;
    Dwarf_Addr end;
    Dwarf_Die unit;
} UnitRange;

struct Lines {
    Dwfl *dwfl;
    int unpacked_fd; /* these two are of a decompressed copy, if one was needed */
    Dwarf *unpacked;
    GArray
        *ranges; /* UnitRange; libdw's own look-up needs .debug_aranges, which clang leaves out */
};

/* The name that objcopy has for the file's kind, if a section of it is in zstd; or NULL. */
static char *zstd_target(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    char *target = NULL;
    GElf_Chdr header;

    for (Elf_Scn *section = NULL; !target && (section = elf_nextscn(elf, section));) {
        if (gelf_getchdr(section, &header) && header.ch_type == COMPRESSED_WITH_ZSTD) {
            target =
                g_strdup_printf("elf%d-%s", gelf_getclass(elf) == ELFCLASS32 ? 32 : 64,
                                elf_getident(elf, NULL)[EI_DATA] == ELFDATA2MSB ? "big" : "little");
        }
    }
    elf_end(elf);
    close(fd);
    return target;
}

/* libelf knows zstd only from 0.189 on, and only if it was built with it. */
static Dwarf *unpack(Lines *lines, const char *path, const char *target)
{
    g_autofree char *copy = NULL;
    int fd = g_file_open_tmp("tcgprof-XXXXXX", &copy, NULL);
    const char *argv[] = {"objcopy", "-I", target, "--decompress-debug-sections",
                          "--",      path, copy,   NULL};

    if (fd >= 0) {
        g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                     NULL, NULL, NULL, NULL, NULL, NULL);
        lines->unpacked_fd = open(copy, O_RDONLY | O_CLOEXEC);
        lines->unpacked = dwarf_begin(lines->unpacked_fd, DWARF_C_READ);
        unlink(copy);
        close(fd);
    }
    return lines->unpacked;
}

static void index_units(Lines *lines, Dwarf *dwarf)
{
    UnitRange range;
    Dwarf_Addr base;

    for (Dwarf_CU *unit = NULL;
         dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &range.unit, NULL) == 0;) {
        for (ptrdiff_t at = 0;
             (at = dwarf_ranges(&range.unit, at, &base, &range.start, &range.end)) > 0;) {
            g_array_append_val(lines->ranges, range);
        }
    }
}

Lines *lines_open(const char *path, GError **error)
{
    static const Dwfl_Callbacks callbacks = {
        .find_debuginfo = dwfl_standard_find_debuginfo,
        .section_address = dwfl_offline_section_address,
    };
    g_autoptr(Lines) lines = g_new(Lines, 1);
    const char *debug_path = NULL;
    Dwarf_Addr bias;

    /* With this set, libdw would send the file's build id to those servers. */
    g_unsetenv("DEBUGINFOD_URLS");
    *lines =
        (Lines){dwfl_begin(&callbacks), -1, NULL, g_array_new(FALSE, FALSE, sizeof(UnitRange))};
    Dwfl_Module *module = dwfl_report_elf(lines->dwfl, path, path, -1, 0, true);
    dwfl_report_end(lines->dwfl, NULL, NULL);
    Dwarf *dwarf = dwfl_module_getdwarf(module, &bias);
    if (dwarf) {
        index_units(lines, dwarf);
    }
    if (lines->ranges->len > 0) {
        return g_steal_pointer(&lines);
    }
    dwfl_module_info(module, NULL, NULL, NULL, NULL, NULL, NULL, &debug_path);
    debug_path = debug_path ? debug_path : path;
    g_autofree char *target = zstd_target(debug_path);
    if (target && unpack(lines, debug_path, target)) {
        index_units(lines, lines->unpacked);
    }
    if (target && lines->ranges->len == 0) {
        fail(error,
             "the debug info of %s is compressed with zstd: install binutils 2.40 or later, or "
             "build with -gz=zlib",
             debug_path);
        return NULL;
    }
    return g_steal_pointer(&lines);
}

void lines_free(Lines *lines)
{
    dwarf_end(lines->unpacked);
    if (lines->unpacked_fd >= 0) {
        close(lines->unpacked_fd);
    }
    dwfl_end(lines->dwfl);
    g_array_unref(lines->ranges);
    g_free(lines);
}

char *lines_find(const Lines *lines, guint64 address, guint64 *line)
{
    FOREACH_ITEM (UnitRange, range, lines->ranges) {
        Dwarf_Line *entry = address >= range->start && address < range->end
                                ? dwarf_getsrc_die(&range->unit, address)
                                : NULL;
        const char *file = entry ? dwarf_linesrc(entry, NULL, NULL) : NULL;
        Dwarf_Attribute attribute;
        int number;
        if (file && dwarf_lineno(entry, &number) == 0 && number > 0) {
            const char *folder =
                dwarf_formstring(dwarf_attr(&range->unit, DW_AT_comp_dir, &attribute));
            *line = number;
            return *file == '/' || !folder ? g_strdup(file) : g_build_filename(folder, file, NULL);
        }
    }
    return NULL;
}
