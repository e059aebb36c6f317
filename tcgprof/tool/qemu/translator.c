/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/translator.h"

#include "host/host.h"
#include "symbols/unwind.h"

/* These take a 32-bit distance from their end. The conditional ones follow a 0x0f. */
enum {
    OPCODE_CALL = 0xe8,
    OPCODE_JUMP = 0xe9,
    OPCODE_CONDITIONAL = 0x80,
    OPCODE_AND_DISTANCE_BYTES = 5,
};

typedef struct {
    ULong inside;
    Range bounds;
} Enclosing;

static void keep_if_enclosing(void *state, ULong address, ULong size)
{
    Enclosing *enclosing = state;

    if (enclosing->inside - address < size) {
        enclosing->bounds = (Range){address, address + size};
    }
}

static Range function_around(Elf *elf, ULong address)
{
    Enclosing enclosing = {address, {0, 0}};

    unwind_each_function(elf, keep_if_enclosing, &enclosing);
    return enclosing.bounds;
}

static ULong target_at(const ElfSection *text, SizeT offset)
{
    Int distance;

    __builtin_memcpy(&distance, text->bytes.data + offset + 1, sizeof distance);
    return text->address + offset + OPCODE_AND_DISTANCE_BYTES + distance;
}

ULong translator_find_call(const ElfSection *text, ULong function)
{
    for (SizeT at = 0; at + OPCODE_AND_DISTANCE_BYTES <= text->bytes.size; at++) {
        if (target_at(text, at) == function && text->bytes.data[at] == OPCODE_CALL) {
            return text->address + at;
        }
    }
    return 0;
}

static Bool is_jump(const UChar *opcode)
{
    return *opcode == OPCODE_JUMP || ((*opcode & 0xf0) == OPCODE_CONDITIONAL && opcode[-1] == 0x0f);
}

/* The function that jumps into `part`. The bytes are not decoded, so it must also jump back. */
static ULong owner_of(Elf *elf, const ElfSection *text, Range part)
{
    Range inside = {part.start - text->address, part.end - text->address};
    Range all = {1, text->bytes.size - OPCODE_AND_DISTANCE_BYTES};

    range_narrow(&inside, all);
    for (SizeT at = all.start; at < all.end; at++) {
        if (range_holds(inside, at) || !range_holds(part, target_at(text, at)) ||
            !is_jump(text->bytes.data + at)) {
            continue;
        }

        Range owner = function_around(elf, text->address + at);

        for (SizeT back = inside.start; back < inside.end; back++) {
            if (is_jump(text->bytes.data + back) && range_holds(owner, target_at(text, back))) {
                return owner.start;
            }
        }
    }
    return 0;
}

/* With -fprofile-use, the message is printed by tb_gen_code.cold, which nothing calls. */
ULong translator_find(Elf *elf, const ElfSection *text, ULong message)
{
    ULong use = host_find_reference(text->bytes.data, text->bytes.size, text->address, message);
    Range function = use ? function_around(elf, use) : (Range){0, 0};

    if (!function.start || translator_find_call(text, function.start)) {
        return function.start;
    }

    ULong owner = owner_of(elf, text, function);

    return owner && translator_find_call(text, owner) ? owner : 0;
}
