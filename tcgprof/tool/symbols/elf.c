/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbols/elf.h"

enum {
    SEGMENT_LOAD = 1,
    SECTION_SYMBOLS = 2,
    SECTION_NOTE = 7,
    SECTION_NO_BITS = 8,
    SECTION_DYNAMIC_SYMBOLS = 11,
    SYMBOL_NO_TYPE = 0,
    SYMBOL_OBJECT = 1,
    SYMBOL_FUNCTION = 2,
    SYMBOL_FILE = 4,
    SYMBOL_INDIRECT_FUNCTION = 10,
    SYMBOL_MILLICODE = 13,
    NOTE_BUILD_ID = 3,
    ALPHA_LOADS_GP = 0x88,
};

/* Where a field lies in 32-bit and in 64-bit files. */
typedef struct {
    UChar offset32, width32, offset64, width64;
} Field;

static const Field header_machine = {18, 2, 18, 2};
static const Field header_segments = {28, 4, 32, 8};
static const Field header_sections = {32, 4, 40, 8};
static const Field header_segment_count = {44, 2, 56, 2};
static const Field header_section_count = {48, 2, 60, 2};
static const Field header_names_index = {50, 2, 62, 2};
static const Field segment_type = {0, 4, 0, 4};
static const Field segment_flags = {24, 4, 4, 4};
static const Field segment_offset = {4, 4, 8, 8};
static const Field segment_address = {8, 4, 16, 8};
static const Field segment_size = {16, 4, 32, 8};
static const Field section_name = {0, 4, 0, 4};
static const Field section_type = {4, 4, 4, 4};
static const Field section_flags = {8, 4, 8, 8};
static const Field section_address = {12, 4, 16, 8};
static const Field section_offset = {16, 4, 24, 8};
static const Field section_size = {20, 4, 32, 8};
static const Field section_link = {24, 4, 40, 4};
static const Field symbol_name = {0, 4, 0, 4};
static const Field symbol_value = {4, 4, 8, 8};
static const Field symbol_size = {8, 4, 16, 8};
static const Field symbol_info = {12, 1, 4, 1};
static const Field symbol_other = {13, 1, 5, 1};
static const Field symbol_section = {14, 2, 6, 2};

Bytes elf_slice(Elf *elf, Bytes bytes, ULong offset, ULong size)
{
    if (size == 0) {
        return (Bytes){NULL, 0};
    }
    if (offset > bytes.size || size > bytes.size - offset) {
        elf->damaged = True;
        return (Bytes){NULL, 0};
    }
    return (Bytes){bytes.data + offset, size};
}

ULong elf_number(Elf *elf, Bytes bytes, ULong offset, UInt width)
{
    Bytes digits = elf_slice(elf, bytes, offset, width);
    ULong number = 0;

    /* The host is little-endian. */
    if (digits.size && !elf->big_endian && bytes.size - offset >= sizeof number) {
        __builtin_memcpy(&number, digits.data, sizeof number);
        return width < sizeof number ? number & ((1ULL << 8 * width) - 1) : number;
    }
    for (SizeT i = 0; i < digits.size; i++) {
        number = number << 8 | digits.data[elf->big_endian ? i : digits.size - 1 - i];
    }
    return number;
}

static ULong field(Elf *elf, Bytes record, Field where)
{
    return elf->word_bytes == 8 ? elf_number(elf, record, where.offset64, where.width64)
                                : elf_number(elf, record, where.offset32, where.width32);
}

static ULong segment_entry_bytes(const Elf *elf)
{
    return elf->word_bytes == 8 ? 56 : 32;
}

static ULong section_entry_bytes(const Elf *elf)
{
    return elf->word_bytes == 8 ? 64 : 40;
}

static Bytes table_entry(Elf *elf, Bytes table, ULong index, ULong entry_bytes)
{
    return elf_slice(elf, table, index * entry_bytes, entry_bytes);
}

Bool elf_open(Elf *elf, Bytes file)
{
    *elf = (Elf){.file = file, .big_endian = True};
    if (file.size < 52 || elf_number(elf, file, 0, 4) != 0x7f454c46) {
        return False;
    }
    elf->word_bytes = file.data[4] == 2 ? 8 : 4;
    elf->big_endian = file.data[5] == 2;
    elf->machine = field(elf, file, header_machine);
    elf->segments = elf_slice(elf, file, field(elf, file, header_segments),
                              field(elf, file, header_segment_count) * segment_entry_bytes(elf));
    elf->sections = elf_slice(elf, file, field(elf, file, header_sections),
                              field(elf, file, header_section_count) * section_entry_bytes(elf));
    elf->segment_count = elf->segments.size / segment_entry_bytes(elf);
    elf->section_count = elf->sections.size / section_entry_bytes(elf);
    if (elf->section_count > 0) {
        elf->section_names = elf_section(elf, field(elf, file, header_names_index)).bytes;
    }
    return True;
}

const HChar *elf_string(Bytes bytes, ULong offset)
{
    for (ULong end = offset; end < bytes.size; end++) {
        if (bytes.data[end] == 0) {
            return (const HChar *)bytes.data + offset;
        }
    }
    return NULL;
}

ElfSegment elf_segment(Elf *elf, UInt index)
{
    Bytes entry = table_entry(elf, elf->segments, index, segment_entry_bytes(elf));
    ElfSegment segment = {
        .loaded = field(elf, entry, segment_type) == SEGMENT_LOAD,
        .executable = (field(elf, entry, segment_flags) & 1) != 0,
        .offset = field(elf, entry, segment_offset),
        .address = field(elf, entry, segment_address),
    };

    if (segment.loaded) {
        segment.bytes = elf_slice(elf, elf->file, segment.offset, field(elf, entry, segment_size));
    }
    return segment;
}

ElfSection elf_section(Elf *elf, UInt index)
{
    Bytes entry = table_entry(elf, elf->sections, index, section_entry_bytes(elf));
    const HChar *name = elf_string(elf->section_names, field(elf, entry, section_name));
    ElfSection section = {
        .name = name ? name : "",
        .type = field(elf, entry, section_type),
        .link = field(elf, entry, section_link),
        .executable = (field(elf, entry, section_flags) & 4) != 0,
        .compressed = (field(elf, entry, section_flags) & 0x800) != 0,
        .address = field(elf, entry, section_address),
        .size = field(elf, entry, section_size),
    };

    if (section.type != SECTION_NO_BITS) {
        section.bytes = elf_slice(elf, elf->file, field(elf, entry, section_offset), section.size);
    }
    return section;
}

static Bool same_text(const HChar *a, const HChar *b)
{
    while (*a && *a == *b) {
        a++;
        b++;
    }
    return *a == *b;
}

Bool elf_find_section(Elf *elf, const HChar *name, ElfSection *section)
{
    for (UInt i = 0; i < elf->section_count; i++) {
        *section = elf_section(elf, i);
        if (same_text(section->name, name)) {
            return True;
        }
    }
    return False;
}

Bytes elf_bytes_at(Elf *elf, ULong address)
{
    for (UInt i = 0; i < elf->segment_count; i++) {
        ElfSegment segment = elf_segment(elf, i);
        ULong skip = address - segment.address;

        if (skip < segment.bytes.size) {
            return (Bytes){segment.bytes.data + skip, segment.bytes.size - skip};
        }
    }
    return (Bytes){NULL, 0};
}

/* Turns a symbol's value into the address of its code. False if it has none. */
static Bool locate_code(Elf *program, const ElfSection *section, UInt other, ElfSymbol *symbol)
{
    UInt machine = program->machine;

    if (machine == ELF_MACHINE_PPC64 && same_text(section->name, ".opd")) {
        Bytes descriptor = elf_bytes_at(program, symbol->address);

        if (descriptor.size < 8) {
            return False;
        }
        symbol->address = elf_number(program, descriptor, 0, 8);
        symbol->section_end = symbol->address + elf_bytes_at(program, symbol->address).size;
    } else if (!section->executable) {
        return False;
    }
    if (machine == ELF_MACHINE_ARM || machine == ELF_MACHINE_MIPS) {
        symbol->address &= ~1ULL;
    }
    /* Local calls skip the instructions that set up the pointer to the function's data. */
    symbol->entry = symbol->address;
    if (machine == ELF_MACHINE_PPC64) {
        symbol->entry += ((1U << (other >> 5)) >> 2) << 2;
    } else if (machine == ELF_MACHINE_ALPHA && (other & ALPHA_LOADS_GP) == ALPHA_LOADS_GP) {
        symbol->entry += 8;
    }
    return True;
}

static Bool names_code(UInt type, const HChar *name)
{
    if (type == SYMBOL_NO_TYPE) {
        /* Mapping symbols and assemblers' local labels are not functions. */
        return name[0] != '$' && name[0] != '.';
    }
    return type == SYMBOL_FUNCTION || type == SYMBOL_INDIRECT_FUNCTION || type == SYMBOL_MILLICODE;
}

/* Visits variables if there is no `program`, and else code. */
static void each_in_table(Elf *elf, Elf *program, const ElfSection *table, ElfSymbolVisitor *visit,
                          void *data)
{
    Bytes names = elf_section(elf, table->link).bytes;
    ULong entry_bytes = elf->word_bytes == 8 ? 24 : 16;
    const HChar *source = "";

    for (ULong i = 0; i < table->bytes.size / entry_bytes; i++) {
        Bytes entry = table_entry(elf, table->bytes, i, entry_bytes);
        const HChar *name = elf_string(names, field(elf, entry, symbol_name));
        UInt info = field(elf, entry, symbol_info);
        UInt section_index = field(elf, entry, symbol_section);

        if (!name) {
            elf->damaged = True;
            return;
        }
        if ((info & 15) == SYMBOL_FILE) {
            source = name;
        }
        if (!name[0] || !(program ? names_code(info & 15, name) : (info & 15) == SYMBOL_OBJECT) ||
            section_index == 0 || section_index >= elf->section_count) {
            continue;
        }

        ElfSection section = elf_section(elf, section_index);
        ElfSymbol symbol = {
            .name = name,
            .source = info >> 4 == 0 ? source : "",
            .address = field(elf, entry, symbol_value),
            .size = field(elf, entry, symbol_size),
            .section_end = section.address + section.size,
            .local = info >> 4 == 0,
        };

        if (!program || locate_code(program, &section, field(elf, entry, symbol_other), &symbol)) {
            visit(data, &symbol);
        }
    }
}

void elf_each_function(Elf *elf, Elf *program, ElfSymbolVisitor *visit, void *data)
{
    /* A file has at most one table of each type. Reading no more bounds the work on a bad one. */
    UInt seen_types = 0;

    for (UInt i = 0; i < elf->section_count; i++) {
        ElfSection table = elf_section(elf, i);

        if ((table.type == SECTION_SYMBOLS || table.type == SECTION_DYNAMIC_SYMBOLS) &&
            !(seen_types & 1U << table.type)) {
            seen_types |= 1U << table.type;
            each_in_table(elf, program, &table, visit, data);
        }
    }
}

void elf_each_variable(Elf *elf, ElfSymbolVisitor *visit, void *data)
{
    elf_each_function(elf, NULL, visit, data);
}

Bytes elf_build_id(Elf *elf)
{
    ElfSection note;

    if (!elf_find_section(elf, ".note.gnu.build-id", &note) || note.type != SECTION_NOTE ||
        elf_number(elf, note.bytes, 8, 4) != NOTE_BUILD_ID) {
        return (Bytes){NULL, 0};
    }
    return elf_slice(elf, note.bytes, 16, elf_number(elf, note.bytes, 4, 4));
}

const HChar *elf_debug_link(Elf *elf, UInt *checksum)
{
    ElfSection link;

    if (!elf_find_section(elf, ".gnu_debuglink", &link) || link.bytes.size < 8) {
        return NULL;
    }
    *checksum = elf_number(elf, link.bytes, link.bytes.size - 4, 4);
    return elf_string(link.bytes, 0);
}
