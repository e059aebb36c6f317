/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/guest-file.h"

#include "pub_tool_libcfile.h"

#include "base/names.h"
#include "base/notes.h"
#include "qemu/system-map.h"
#include "symbols/debug-file.h"
#include "symbols/memo.h"
#include "valgrind/core.h"

#define BZIMAGE_MAGIC_OFFSET 0x202

static ULong first_start(const XArray *ranges)
{
    return array_size(ranges) > 0 ? ((const Range *)VG_(indexXA)(ranges, 0))->start : 0;
}

/* They take a pass over all its code, so the processes of a run share them. */
static void find_digests(GuestFile *file, Elf *elf, const HChar *path)
{
    struct vg_stat status = {0};
    Bool is_known = !sr_isError(VG_(stat)(path, &status));
    ULong changed = hash_word(status.ctime, status.ctime_nsec);
    ULong identity = hash_word(hash_word(hash_word(changed, status.dev), status.ino), status.size);
    ULong *shared = is_known ? memo_find(identity, 2 * sizeof *shared) : NULL;

    if (shared && __atomic_load_n(&shared[1], __ATOMIC_ACQUIRE)) {
        file->digest = shared[0];
        file->bare_digest = shared[1];
        return;
    }
    file->digest = elf_code_digest(elf);
    file->bare_digest = elf_bare_code_digest(elf, file->digest);
    if (shared) {
        shared[0] = file->digest;
        __atomic_store_n(&shared[1], file->bare_digest, __ATOMIC_RELEASE);
    }
}

GuestFile *guest_file_read(const HChar *path)
{
    Elf elf;
    Elf debug;

    if (!elf_map(&elf, path)) {
        return NULL;
    }

    GuestFile *file = VG_(calloc)("tcgprof.guest-file", 1, sizeof *file);

    image_read(&file->image, path, &elf);
    /* Given the plain path, callgrind_annotate would open the file and print it as source. */
    file->name = name_printf("[guest]%s", path);
    file->size = elf.file.size;
    find_digests(file, &elf, path);
    symbols_add(&file->symbols, &elf, &elf);
    if (debug_file_map(&debug, &elf, path)) {
        symbols_add(&file->symbols, &debug, &elf);
        elf.damaged |= debug.damaged;
        elf_unmap(&debug);
    }
    if (elf.damaged) {
        note_warning("the guest file %s or its debug file is damaged, so some of its code has no "
                     "function's name. Build or install it again.",
                     path);
    }
    elf_unmap(&elf);
    symbols_sort(&file->symbols);
    symbols_find_namesakes(&file->symbols);
    file->code_start = first_start(file->image.code_sections);
    return file;
}

GuestFile *guest_file_read_map(const HChar *path, const HChar **trouble)
{
    GuestFile *file = VG_(calloc)("tcgprof.guest-file", 1, sizeof *file);
    Bytes text;

    text.data = core_map_file(path, &text.size);
    if (!text.data) {
        *trouble = "It is missing or empty, or cannot be read.";
        return NULL;
    }
    if (text.size > BZIMAGE_MAGIC_OFFSET + 4 &&
        VG_(memcmp)(text.data + BZIMAGE_MAGIC_OFFSET, "HdrS", 4) == 0) {
        *trouble = "It is a bzImage, which has no symbols. Give its vmlinux or System.map, or boot "
                   "it once with nokaslr and save /proc/kallsyms as root.";
    } else if (!system_map_read(&file->symbols, text)) {
        *trouble = "It cannot be read as an ELF file, and lists no function with an address. Give "
                   "vmlinux, a System.map, or a copy of /proc/kallsyms that root made.";
    }
    core_unmap_file(text.data, text.size);
    if (*trouble) {
        return NULL;
    }
    file->image.path = path;
    file->name = name_printf("[guest]%s", path);
    symbols_sort(&file->symbols);
    symbols_find_namesakes(&file->symbols);
    file->code_start = first_start(file->symbols.sized);
    return file;
}

/* Static functions of one name are told apart by what stays the same from build to build. */
static const HChar *name_of(const Symbol *symbol)
{
    const HChar *name = name_printf("jit:%s", core_demangle(symbol->name));

    if (!symbol->ambiguous) {
        return name;
    }

    const HChar *source = symbol->source[0] ? symbol->source : "static";

    return symbol->twin ? name_printf("%s (%s %u)", name, source, symbol->twin)
                        : name_printf("%s (%s)", name, source);
}

static Function *unnamed_function(const GuestFile *file, ULong start)
{
    static Function *last;
    static ULong last_start;

    if (!last || last->file != file->name || last_start != start) {
        last = function_in_jit(FUNCTION_TCG, file->name,
                               name_printf("jit:%s+0x%llx", path_base(file->image.path), start));
        last_start = start;
    }
    return last;
}

Function *guest_file_function(GuestFile *file, ULong address, Bool named_only, ULong *entry)
{
    Range bounds = {0, ~0ULL};
    Bool is_gap;
    Symbol *symbol = symbols_find(&file->symbols, &file->image, address, &bounds, &is_gap);

    if (!symbol) {
        *entry = bounds.start;
        return named_only ? NULL : unnamed_function(file, bounds.start);
    }
    if (!symbol->function) {
        symbol->function = function_in_jit(FUNCTION_TCG, file->name, name_of(symbol));
    }
    *entry = symbol->entry;
    return symbol->function;
}
