/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbols/unwind.h"

enum {
    ENCODING_FORMAT = 0x0f,
    ENCODING_SIGNED = 0x08,
    ENCODING_BASE = 0x70,
    ENCODING_PC_RELATIVE = 0x10,
    ENCODING_UNKNOWN = 0xff,
    LONGEST_AUGMENTATION = 8,
};

typedef struct {
    Elf *elf;
    const ElfSection *section;
    ULong offset;
} Cursor;

static ULong take(Cursor *cursor, UInt width)
{
    cursor->offset += width;
    return elf_number(cursor->elf, cursor->section->bytes, cursor->offset - width, width);
}

static void skip_leb128(Cursor *cursor)
{
    for (UInt i = 0; i < 10 && (take(cursor, 1) & 0x80); i++) {
    }
}

static ULong word_mask(const Elf *elf)
{
    return elf->word_bytes == 8 ? ~0ULL : 0xffffffffULL;
}

static ULong take_encoded(Cursor *cursor, UInt encoding)
{
    static const UChar widths[8] = {[2] = 2, [3] = 4, [4] = 8};
    ULong here = cursor->section->address + cursor->offset;
    UInt width = widths[encoding & 7] ? widths[encoding & 7] : cursor->elf->word_bytes;
    ULong value = take(cursor, width);

    if (encoding & ENCODING_SIGNED) {
        ULong sign = 1ULL << (width * 8 - 1);

        value = (value ^ sign) - sign;
    }
    if ((encoding & ENCODING_BASE) == ENCODING_PC_RELATIVE) {
        value += here;
    }
    return value & word_mask(cursor->elf);
}

/* How the entries that share the common entry at `cursor` encode their addresses. */
static UInt address_encoding(Cursor cursor)
{
    HChar augmentation[LONGEST_AUGMENTATION + 1] = {0};

    cursor.offset += 9;
    for (UInt i = 0; (augmentation[i] = (HChar)take(&cursor, 1)) != 0; i++) {
        if (i == LONGEST_AUGMENTATION) {
            return ENCODING_UNKNOWN;
        }
    }
    if (augmentation[0] != 'z') {
        return 0;
    }
    /* The two alignment factors, the return register and the length of what follows. */
    for (UInt i = 0; i < 4; i++) {
        skip_leb128(&cursor);
    }
    for (const HChar *letter = augmentation + 1; *letter; letter++) {
        if (*letter == 'R') {
            return take(&cursor, 1);
        }
        if (*letter == 'P') {
            take_encoded(&cursor, take(&cursor, 1));
        } else if (*letter == 'L') {
            take(&cursor, 1);
        }
    }
    return 0;
}

static void each_in_eh_frame(Elf *elf, const ElfSection *section, UnwindVisitor *visit, void *data)
{
    ULong last_common = ~0ULL;
    UInt encoding = ENCODING_UNKNOWN;

    for (ULong offset = 0; offset + 8 <= section->bytes.size;) {
        Cursor cursor = {elf, section, offset};
        ULong length = take(&cursor, 4);
        ULong distance = take(&cursor, 4);

        if (length == 0 || length == 0xffffffff) {
            return;
        }
        if (distance != 0) {
            if (offset + 4 - distance != last_common) {
                last_common = offset + 4 - distance;
                encoding = address_encoding((Cursor){elf, section, last_common});
            }
            if ((encoding & ENCODING_BASE) <= ENCODING_PC_RELATIVE) {
                ULong address = take_encoded(&cursor, encoding);
                ULong size = take_encoded(&cursor, encoding & ENCODING_FORMAT);

                visit(data, address, size);
            }
        }
        offset += 4 + length;
    }
}

/* Each entry starts with a 31-bit offset to a function, which runs up to the next entry's. */
static void each_in_arm_index(Elf *elf, const ElfSection *section, UnwindVisitor *visit, void *data)
{
    ULong previous = 0;

    for (ULong offset = 0; offset + 8 <= section->bytes.size; offset += 8) {
        ULong relative = elf_number(elf, section->bytes, offset, 4) & 0x7fffffff;
        ULong address = (section->address + offset + (relative ^ 0x40000000) - 0x40000000) &
                        word_mask(elf) & ~1ULL;

        if (offset > 0 && address > previous) {
            visit(data, previous, address - previous);
        }
        previous = address;
    }
}

void unwind_each_function(Elf *elf, UnwindVisitor *visit, void *data)
{
    ElfSection section;

    if (elf_find_section(elf, ".eh_frame", &section)) {
        each_in_eh_frame(elf, &section, visit, data);
    }
    if (elf_find_section(elf, ".ARM.exidx", &section)) {
        each_in_arm_index(elf, &section, visit, data);
    }
}
