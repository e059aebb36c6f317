/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbols/image.h"

#include "base/names.h"
#include "symbols/unwind.h"
#include "valgrind/core.h"

typedef struct {
    Range offsets;
    ULong address;
} Segment;

typedef struct {
    Range bounds;
    Bool is_plt;
} CodeSection;

Bool elf_map(Elf *elf, const HChar *path)
{
    Bytes file;

    file.data = core_map_file(path, &file.size);
    if (file.data && !elf_open(elf, file)) {
        core_unmap_file(file.data, file.size);
        return False;
    }
    return file.data != NULL;
}

void elf_unmap(Elf *elf)
{
    core_unmap_file(elf->file.data, elf->file.size);
}

const HChar *elf_build_id_text(Elf *elf)
{
    Bytes id = elf_build_id(elf);
    HChar text[2 * 64 + 1] = "";

    for (SizeT i = 0; i < MIN(id.size, 64); i++) {
        VG_(sprintf)(text + 2 * i, "%02x", (UInt)id.data[i]);
    }
    return name_intern(text);
}

static ULong digest_code_from(Elf *elf, const UChar *from)
{
    ULong digest = HASH_START;

    for (UInt i = 0; i < elf->segment_count; i++) {
        ElfSegment segment = elf_segment(elf, i);
        Bytes bytes = segment.bytes;

        if (segment.loaded && segment.executable && bytes.data) {
            SizeT skipped = bytes.data < from ? MIN((SizeT)(from - bytes.data), bytes.size) : 0;

            digest = hash_bytes(digest, bytes.data + skipped, bytes.size - skipped);
        }
    }
    return digest;
}

ULong elf_code_digest(Elf *elf)
{
    return digest_code_from(elf, elf->file.data);
}

ULong elf_bare_code_digest(Elf *elf, ULong code_digest)
{
    const SizeT header_bytes = 64;
    const SizeT all_headers_bytes = 4096;
    const UChar *from = elf->file.data + MIN(header_bytes, elf->file.size);
    Bool holds_header = False;
    ElfSection note;

    for (UInt i = 0; i < elf->segment_count; i++) {
        ElfSegment segment = elf_segment(elf, i);

        holds_header |=
            segment.loaded && segment.executable && segment.bytes.data == elf->file.data;
    }
    /* Linkers put this note among the headers, before any code. */
    if (elf_find_section(elf, ".note.gnu.build-id", &note) && note.bytes.data > from &&
        note.bytes.data < elf->file.data + all_headers_bytes) {
        from = note.bytes.data + note.bytes.size;
    }
    return holds_header ? digest_code_from(elf, from) : code_digest;
}

const UChar *bytes_find(Bytes bytes, const UChar *from, const HChar *text)
{
    const ULong ones = 0x0101010101010101ULL;
    SizeT length = VG_(strlen)(text);
    const UChar *end = bytes.data + bytes.size;

    for (const UChar *at = from; at + length <= end; at++) {
        /* Skips eight places at once where none has the first two characters. */
        for (ULong first, second; at + length + sizeof first < end; at += sizeof first) {
            __builtin_memcpy(&first, at, sizeof first);
            __builtin_memcpy(&second, at + 1, sizeof second);
            ULong differences = (first ^ ones * (UChar)text[0]) | (second ^ ones * (UChar)text[1]);

            if ((differences - ones) & ~differences & ones << 7) {
                break;
            }
        }
        if (at[0] == (UChar)text[0] && at[1] == (UChar)text[1] &&
            VG_(memcmp)(at, text, length) == 0) {
            return at;
        }
    }
    return NULL;
}

static void add_unwind_entry(void *entries, ULong address, ULong size)
{
    Range entry = {address, address + size};

    if (entry.end > entry.start) {
        VG_(addToXA)(entries, &entry);
    }
}

void image_read(Image *image, const HChar *path, Elf *elf)
{
    *image = (Image){
        .path = name_intern(path),
        .machine = elf->machine,
        .is_big_endian = elf->big_endian,
        .segments = array_new("tcgprof.segments", sizeof(Segment)),
        .code_sections = array_new("tcgprof.sections", sizeof(CodeSection)),
        .unwind_entries = array_new("tcgprof.unwind", sizeof(Range)),
    };
    for (UInt i = 0; i < elf->segment_count; i++) {
        ElfSegment found = elf_segment(elf, i);
        Segment segment = {{found.offset, found.offset + found.bytes.size}, found.address};

        if (found.bytes.size > 0) {
            VG_(addToXA)(image->segments, &segment);
        }
    }
    for (UInt i = 0; i < elf->section_count; i++) {
        ElfSection found = elf_section(elf, i);
        CodeSection section = {{found.address, found.address + found.size},
                               starts_with(found.name, ".plt") || VG_STREQ(found.name, ".iplt") ||
                                   VG_STREQ(found.name, ".MIPS.stubs")};

        if (found.executable && found.size > 0) {
            VG_(addToXA)(image->code_sections, &section);
        }
    }
    unwind_each_function(elf, add_unwind_entry, image->unwind_entries);
    array_sort(image->segments, range_order);
    array_sort(image->code_sections, range_order);
    array_sort(image->unwind_entries, range_order);
}

Bool image_address(const Image *image, ULong offset, ULong *address)
{
    const Segment *segment = ranges_find(image->segments, offset);

    if (segment) {
        *address = segment->address + (offset - segment->offsets.start);
    }
    return segment != NULL;
}

Range image_function_bounds(const Image *image, ULong address, Bool *is_gap)
{
    const Range *entry = ranges_find(image->unwind_entries, address);
    const Range *section = ranges_find(image->code_sections, address);
    Range bounds = entry ? *entry : section ? *section : (Range){0, ~0ULL};

    *is_gap = !entry;
    ranges_clip_to_gap(image->unwind_entries, address, &bounds);
    ranges_clip_to_gap(image->code_sections, address, &bounds);
    return bounds;
}

Bool image_in_plt(const Image *image, ULong address, Range *bounds)
{
    const CodeSection *section = ranges_find(image->code_sections, address);

    if (section && section->is_plt) {
        *bounds = section->bounds;
    }
    return section && section->is_plt;
}
