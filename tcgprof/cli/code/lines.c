/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "code/lines.h"

#include <dwarf.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/error.h"
#include "code/image.h"

#define COMPRESSED_WITH_ZSTD 2 /* ELFCOMPRESS_ZSTD, which older headers lack */

/* Debug info is not trusted to be a tree of a sensible depth. */
#define MAX_DEPTH 500

typedef struct Unit {
    Dwarf_Die die;
    Dwarf_Die contents; /* the same, or under -gsplit-dwarf the one in the .dwo file */
    GArray *scopes;     /* Scope, by start and then outermost first; NULL until it is needed */
} Unit;

/* Code that one compilation unit holds. */
typedef struct UnitRange {
    Scope bounds;
    Unit *unit;
} UnitRange;

struct Lines {
    DebugInfo info;
    int unpacked_fd; /* these two are of a decompressed copy, if one was needed */
    Dwarf *unpacked;
    GPtrArray *units;
    GArray *ranges;    /* UnitRange; libdw's look-up needs .debug_aranges, which clang omits */
    GHashTable *paths; /* libdw's relative name for a file -> its whole path */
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

static int compare_starts(gconstpointer a, gconstpointer b)
{
    return count_order(((const Scope *)a)->start, ((const Scope *)b)->start);
}

/* These two take arrays of anything that begins with a Scope. */
static Scope *scope_at(GArray *scopes, guint index)
{
    return (Scope *)(scopes->data + (gsize)index * g_array_get_element_size(scopes));
}

/* GLib's sort is stable, so an outer scope stays before those that it holds. */
static void sort_scopes(GArray *scopes)
{
    guint64 reach = 0;

    g_array_sort(scopes, compare_starts);
    for (guint i = 0; i < scopes->len; i++) {
        reach = MAX(reach, scope_at(scopes, i)->end);
        scope_at(scopes, i)->reach = reach;
    }
}

/* Of those that hold `address`, the one that starts last. */
static Scope *find_scope(GArray *scopes, guint64 address, gboolean with_inlined)
{
    guint after = 0;

    for (guint end = scopes->len; after < end;) {
        guint middle = after + (end - after) / 2;
        if (scope_at(scopes, middle)->start <= address) {
            after = middle + 1;
        } else {
            end = middle;
        }
    }
    while (after-- > 0 && scope_at(scopes, after)->reach > address) {
        Scope *scope = scope_at(scopes, after);
        if (address < scope->end && (with_inlined || !scope->is_inlined)) {
            return scope;
        }
    }
    return NULL;
}

static void unit_free(gpointer unit)
{
    g_clear_pointer(&((Unit *)unit)->scopes, g_array_unref);
    g_free(unit);
}

static void index_units(Lines *lines, Dwarf *dwarf)
{
    Unit unit = {0};
    Dwarf_Addr base;

    for (Dwarf_CU *next = NULL;
         dwarf_get_units(dwarf, next, &next, NULL, NULL, &unit.die, &unit.contents) == 0;) {
        unit.contents = unit.contents.addr ? unit.contents : unit.die;
        UnitRange range = {.unit = g_memdup2(&unit, sizeof(unit))};
        g_ptr_array_add(lines->units, range.unit);
        for (ptrdiff_t at = 0; (at = dwarf_ranges(&unit.die, at, &base, &range.bounds.start,
                                                  &range.bounds.end)) > 0;) {
            g_array_append_val(lines->ranges, range);
        }
    }
    sort_scopes(lines->ranges);
}

Lines *lines_open(const char *path, const char *debug_dir, GError **error)
{
    g_autoptr(Lines) lines = g_new(Lines, 1);
    const char *debug_path = NULL;
    Dwarf_Addr bias;

    *lines = (Lines){
        .unpacked_fd = -1,
        .units = g_ptr_array_new_with_free_func(unit_free),
        .ranges = g_array_new(FALSE, FALSE, sizeof(UnitRange)),
        .paths = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    };
    debug_info_open(&lines->info, path, debug_dir);
    Dwarf *dwarf = dwfl_module_getdwarf(lines->info.module, &bias);
    if (dwarf) {
        index_units(lines, dwarf);
    }
    if (lines->ranges->len > 0) {
        return g_steal_pointer(&lines);
    }
    dwfl_module_info(lines->info.module, NULL, NULL, NULL, NULL, NULL, NULL, &debug_path);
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
    debug_info_close(&lines->info);
    g_ptr_array_unref(lines->units);
    g_array_unref(lines->ranges);
    g_hash_table_unref(lines->paths);
    g_free(lines);
}

gboolean lines_are_empty(const Lines *lines)
{
    return lines->ranges->len == 0;
}

static Unit *unit_at(const Lines *lines, guint64 address)
{
    const UnitRange *range = (const UnitRange *)find_scope(lines->ranges, address, TRUE);

    return range ? range->unit : NULL;
}

static const char *whole_path(const Lines *lines, Unit *unit, const char *file)
{
    Dwarf_Attribute attribute;
    char *path = g_hash_table_lookup(lines->paths, file);

    if (file && !path) {
        const char *folder = dwarf_formstring(dwarf_attr(&unit->die, DW_AT_comp_dir, &attribute));
        path = *file == '/' || !folder ? g_strdup(file) : g_build_filename(folder, file, NULL);
        g_hash_table_insert(lines->paths, (gpointer)file, path);
    }
    return path;
}

const char *lines_at(const Lines *lines, guint64 address, guint64 *line)
{
    Unit *unit = unit_at(lines, address);
    Dwarf_Line *entry = unit ? dwarf_getsrc_die(&unit->die, address) : NULL;
    int number;

    if (!entry || dwarf_lineno(entry, &number) != 0 || number <= 0) {
        return NULL;
    }
    *line = number;
    return whole_path(lines, unit, dwarf_linesrc(entry, NULL, NULL));
}

/* dwarf_decl_file() takes file 0 for none, though DWARF 5 counts from it and clang uses it. */
static const char *declared_in(Dwarf_Die *die)
{
    Dwarf_Attribute attribute;
    Dwarf_Word index;
    Dwarf_Die unit;
    Dwarf_Files *files;

    return dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_file, &attribute), &index) == 0 &&
                   dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) &&
                   dwarf_getsrcfiles(&unit, &files, NULL) == 0
               ? dwarf_filesrc(files, index, NULL, NULL)
               : NULL;
}

/* That of the first declaration, since the copies of a constructor each have one of their own. */
static const char *linkage_name(Dwarf_Die die)
{
    Dwarf_Attribute attribute;

    for (guint depth = 0; depth < MAX_DEPTH &&
                          (dwarf_attr(&die, DW_AT_abstract_origin, &attribute) ||
                           dwarf_attr(&die, DW_AT_specification, &attribute)) &&
                          dwarf_formref_die(&attribute, &die);
         depth++) {
    }
    return dwarf_formstring(dwarf_attr(&die, DW_AT_linkage_name, &attribute));
}

static void add_ranges(const Lines *lines, Unit *unit, Dwarf_Die *die)
{
    Scope scope = {.is_inlined = dwarf_tag(die) == DW_TAG_inlined_subroutine};
    Dwarf_Addr base;
    int line;

    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &scope.start, &scope.end)) > 0;) {
        if (!scope.name) {
            scope.name = dwarf_diename(die);
            scope.linkage_name = linkage_name(*die);
            scope.file = whole_path(lines, unit, declared_in(die));
            scope.line = scope.file && dwarf_decl_line(die, &line) == 0 ? MAX(line, 0) : 0;
        }
        if (scope.name && scope.start < scope.end) {
            g_array_append_val(unit->scopes, scope);
        }
    }
}

static GArray *scopes_of(const Lines *lines, Unit *unit)
{
    Dwarf_Die path[MAX_DEPTH + 1];

    if (unit->scopes) {
        return unit->scopes;
    }
    unit->scopes = g_array_new(FALSE, FALSE, sizeof(Scope));
    for (int depth = dwarf_child(&unit->contents, path) == 0 ? 0 : -1; depth >= 0;) {
        int tag = dwarf_tag(&path[depth]);
        gboolean is_function = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine;

        if (is_function) {
            add_ranges(lines, unit, &path[depth]);
        }
        if (depth < MAX_DEPTH && tag != DW_TAG_enumeration_type &&
            dwarf_child(&path[depth], &path[depth + 1]) == 0) {
            depth++;
            continue;
        }
        while (depth >= 0 && dwarf_siblingof(&path[depth], &path[depth]) != 0) {
            depth--;
        }
    }
    sort_scopes(unit->scopes);
    return unit->scopes;
}

const Scope *lines_scope(const Lines *lines, guint64 address, gboolean with_inlined)
{
    Unit *unit = unit_at(lines, address);

    return unit ? find_scope(scopes_of(lines, unit), address, with_inlined) : NULL;
}

GPtrArray *lines_all_scopes(const Lines *lines)
{
    GPtrArray *all = g_ptr_array_new();

    FOREACH (Unit, unit, lines->units) {
        GArray *scopes = scopes_of(lines, unit);
        FOREACH_ITEM (Scope, scope, scopes) {
            g_ptr_array_add(all, scope);
        }
    }
    return all;
}
