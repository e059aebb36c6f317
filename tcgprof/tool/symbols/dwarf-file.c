/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbols/dwarf-file.h"

#include "base/names.h"
#include "base/notes.h"
#include "valgrind/debug-info.h"

enum {
    ELF_COMPRESSION_HEADER_BYTES = 24,
    GNU_COMPRESSION_HEADER_BYTES = 12,
    MOST_COMPRESSION_RATIO = 1032, /* zlib's; it bounds what a damaged size can ask for */
};

static const HChar *const section_names[DEBUG_SECTIONS] = {
    "info", "abbrev", "line", "str", "line_str", "str_offsets", "addr", "ranges", "rnglists",
};

static Bool find_section(Elf *elf, DebugSection which, ElfSection *section)
{
    return elf_find_section(elf, name_printf(".debug_%s", section_names[which]), section) ||
           elf_find_section(elf, name_printf(".zdebug_%s", section_names[which]), section);
}

DwarfFile *dwarf_open(const HChar *path)
{
    ElfSection section;
    Elf elf;

    if (!elf_map(&elf, path)) {
        return NULL;
    }
    if (!find_section(&elf, DEBUG_LINE, &section) && !find_section(&elf, DEBUG_STR, &section)) {
        elf_unmap(&elf);
        return NULL;
    }

    DwarfFile *file = VG_(calloc)("tcgprof.dwarf-file", 1, sizeof *file);

    file->path = path;
    file->elf = elf;
    if (elf_find_section(&elf, ".text", &section)) {
        file->text = (Range){section.address, section.address + section.size};
    }
    return file;
}

static Bool is_first_warning(DwarfFile *file)
{
    Bool is_first = !file->warned;

    file->warned = True;
    return is_first;
}

DwarfFile *dwarf_shared_file(DwarfFile *file)
{
    ElfSection link;

    if (!file->sought_shared && elf_find_section(&file->elf, ".gnu_debugaltlink", &link) &&
        elf_string(link.bytes, 0)) {
        const HChar *folder = name_prefix(file->path, path_base(file->path) - file->path);
        const HChar *path = name_tidy_path(folder, elf_string(link.bytes, 0));

        file->shared = dwarf_open(path);
        if (!file->shared && is_first_warning(file)) {
            note_warning("a part of the debug info of %s is in %s, which cannot be read, so some "
                         "names are missing. Install that file.",
                         file->path, path);
        }
    }
    file->sought_shared = True;
    return file->shared;
}

void dwarf_fail(DwarfCursor *cursor)
{
    cursor->at = cursor->end;
    if (is_first_warning(cursor->file)) {
        note_warning("the debug info of %s is damaged or of an unknown kind, so some of its code "
                     "has no source lines. Build it again, with -gdwarf-5 or -gdwarf-4.",
                     cursor->file->path);
    }
}

static Bytes decompress(DwarfFile *file, const ElfSection *section)
{
    DwarfCursor cursor = {file, section->bytes.data, section->bytes.data + section->bytes.size};
    UInt compression = COMPRESSION_ZLIB;
    ULong size;

    if (section->compressed) {
        compression = elf_number(&file->elf, section->bytes, 0, 4);
        size = elf_number(&file->elf, section->bytes, 8, 8);
        dwarf_skip(&cursor, ELF_COMPRESSION_HEADER_BYTES);
    } else {
        size = __builtin_bswap64(elf_number(&file->elf, section->bytes, 4, 8));
        dwarf_skip(&cursor, GNU_COMPRESSION_HEADER_BYTES);
    }
    if (!core_knows_compression(compression) && is_first_warning(file)) {
        note_warning("this Valgrind cannot decompress the debug info of %s, so its code has no "
                     "source lines. Run objcopy --decompress-debug-sections on it.",
                     file->path);
    }
    if (size / MOST_COMPRESSION_RATIO < section->bytes.size) {
        UChar *data = VG_(malloc)("tcgprof.dwarf-section", size + 1);

        if (core_decompress(compression, cursor.at, cursor.end - cursor.at, data, size)) {
            return (Bytes){data, size};
        }
        VG_(free)(data);
    }
    dwarf_fail(&cursor);
    return (Bytes){NULL, 0};
}

Bytes dwarf_section(DwarfFile *file, DebugSection section)
{
    ElfSection found;

    if (!file->loaded[section] && find_section(&file->elf, section, &found)) {
        file->sections[section] =
            found.compressed || found.name[1] == 'z' ? decompress(file, &found) : found.bytes;
    }
    file->loaded[section] = True;
    return file->sections[section];
}

DwarfCursor dwarf_cursor(DwarfFile *file, DebugSection section, ULong offset)
{
    Bytes bytes = dwarf_section(file, section);
    DwarfCursor cursor = {file, bytes.data, bytes.data + bytes.size};

    dwarf_skip(&cursor, offset);
    return cursor;
}

DwarfCursor dwarf_take_block(DwarfCursor *cursor, UChar *offset_bytes)
{
    ULong size = dwarf_take(cursor, 4);

    *offset_bytes = size == 0xffffffff ? 8 : 4;
    if (*offset_bytes == 8) {
        size = dwarf_take(cursor, 8);
    }

    const UChar *start = cursor->at;

    return dwarf_skip(cursor, size) ? (DwarfCursor){cursor->file, start, cursor->at} : *cursor;
}

const HChar *dwarf_take_string(DwarfCursor *cursor)
{
    const UChar *start = cursor->at;

    while (dwarf_has_more(cursor)) {
        if (*cursor->at++ == 0) {
            return (const HChar *)start;
        }
    }
    dwarf_fail(cursor);
    return "";
}

ULong dwarf_take_long_leb128(DwarfCursor *cursor, Bool is_signed)
{
    ULong number = 0;

    for (UInt shift = 0; dwarf_has_more(cursor); shift += 7) {
        UChar byte = *cursor->at++;

        number |= shift < 64 ? (ULong)(byte & 0x7f) << shift : 0;
        if (byte < 0x80) {
            return is_signed && byte & 0x40 && shift + 7 < 64 ? number | ~0ULL << (shift + 7)
                                                              : number;
        }
    }
    dwarf_fail(cursor);
    return 0;
}
