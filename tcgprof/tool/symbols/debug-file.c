/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbols/debug-file.h"

#include "base/names.h"
#include "base/options.h"

static UInt crc32(Bytes bytes)
{
    static UInt table[256];
    UInt crc = ~0U;

    for (UInt i = 0; !table[255] && i < COUNT_OF(table); i++) {
        UInt value = i;

        for (UInt bit = 0; bit < 8; bit++) {
            value = value >> 1 ^ (value & 1 ? 0xedb88320 : 0);
        }
        table[i] = value;
    }
    for (SizeT i = 0; i < bytes.size; i++) {
        crc = crc >> 8 ^ table[(UChar)(crc ^ bytes.data[i])];
    }
    return ~crc;
}

/* A debug file left from another build would give wrong names. */
static Bool map_matching(Elf *debug, const HChar *path, const HChar *build_id, UInt checksum)
{
    if (!elf_map(debug, path)) {
        return False;
    }
    if (build_id[0] ? elf_build_id_text(debug) == build_id : crc32(debug->file) == checksum) {
        return True;
    }
    elf_unmap(debug);
    return False;
}

Bool debug_file_map(Elf *debug, Elf *elf, const HChar *path)
{
    const HChar *root = options.guest_debug_dir;
    const HChar *id = elf_build_id_text(elf);
    UInt checksum = 0;

    if (id[0] &&
        map_matching(debug, name_printf("%s/.build-id/%c%c/%s.debug", root, id[0], id[1], id + 2),
                     id, 0)) {
        return True;
    }

    const HChar *link = elf_debug_link(elf, &checksum);

    if (!link) {
        return False;
    }

    const HChar *folder = name_prefix(path, path_base(path) - path);
    const HChar *candidates[] = {
        name_printf("%s%s", folder, link),
        name_printf("%s.debug/%s", folder, link),
        name_printf("%s/%s%s", root, folder, link),
        name_printf("%s/%s", root, link),
    };

    for (UInt i = 0; i < COUNT_OF(candidates); i++) {
        if (!VG_STREQ(candidates[i], path) && map_matching(debug, candidates[i], id, checksum)) {
            return True;
        }
    }
    return False;
}
