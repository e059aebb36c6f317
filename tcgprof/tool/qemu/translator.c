/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/translator.h"

#include "host/scan.h"
#include "symbols/unwind.h"
#include "host/host.h"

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

static Code code_in(const ElfSection *text)
{
    return (Code){text->bytes.data, {text->address, text->address + text->bytes.size}};
}

ULong translator_find_call(const ElfSection *text, ULong function)
{
    return scan_call(code_in(text), function);
}

/* The function that jumps into `part`. A scan can be misled, so `part` must also jump back. */
static ULong owner_of(Elf *elf, Code code, Range part)
{
    for (Range rest = code.bounds; (rest.start = scan_jump(code, rest, part));
         rest.start += HOST_INSN_ALIGNMENT) {
        Range owner =
            range_holds(part, rest.start) ? (Range){0, 0} : function_around(elf, rest.start);

        if (owner.start && scan_jump(code, part, owner)) {
            return owner.start;
        }
    }
    return 0;
}

/* With -fprofile-use, the message is printed by tb_gen_code.cold, which nothing calls. */
ULong translator_find(Elf *elf, const ElfSection *text, ULong message)
{
    Code code = code_in(text);
    ULong use = scan_reference(code, message);
    Range function = use ? function_around(elf, use) : (Range){0, 0};

    if (!function.start || scan_call(code, function.start)) {
        return function.start;
    }
    ULong owner = owner_of(elf, code, function);

    return owner && scan_call(code, owner) ? owner : 0;
}
