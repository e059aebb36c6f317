/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/program.h"

#include "pub_tool_threadstate.h"

#include "base/names.h"
#include "base/notes.h"
#include "base/options.h"
#include "qemu/translator.h"
#include "symbols/objects.h"
#include "valgrind/address-space.h"
#include "valgrind/core.h"

/* Only tb_gen_code prints the first, and only user mode reads the second. */
#define TRANSLATOR_TEXT "Restarting code generation"
#define USER_MODE_TEXT "QEMU_LD_PREFIX"
#define SYSTEM_MODE_TEXT "QEMU emulator version"

#define LIBRARY_TRANSLATOR "tb_gen_code_"

enum {
    LONGEST_HELPER_NAME = 80,
    HELPER_INFO_WORDS = 4,
    HELPER_FLAGS_END = 0x100,
};

Program program;

/* Link-time addresses. */
static Range code;
static Range constants;
static XArray *data;

static XArray *targets; /* Unicorn's names for them */

/* It stands in "qemu-TARGET version 7.2.22 (...)" or "QEMU emulator version ...". */
static const HChar *find_version(Bytes bytes)
{
    static const HChar before[] = " version ";

    for (const UChar *at = bytes.data; (at = bytes_find(bytes, at, before)); at++) {
        const UChar *start = at;

        while (start > bytes.data && start[-1]) {
            start--;
        }

        const HChar *whole = elf_string(bytes, start - bytes.data);
        const HChar *version = (const HChar *)at + sizeof before - 1;

        if (whole && (starts_with(whole, "qemu-") || starts_with(whole, "QEMU emulator")) &&
            VG_(isdigit)(*version)) {
            return name_prefix(version, VG_(strcspn)(version, " \n"));
        }
    }
    return NULL;
}

static void note_data_sections(Elf *elf)
{
    static const HChar *const names[] = {".data.rel.ro", ".data"};
    ElfSection section;

    data = array_new("tcgprof.data", sizeof(Range));
    for (UInt i = 0; i < COUNT_OF(names); i++) {
        if (elf_find_section(elf, names[i], &section)) {
            VG_(addToXA)(data, &(Range){section.address, section.address + section.size});
        }
    }
}

static Bool has_text(const ElfSection *section, const HChar *text)
{
    return bytes_find(section->bytes, section->bytes.data, text) != NULL;
}

/* Its assertions hold its name. */
static void find_step_atomic(Elf *elf, const ElfSection *text, const ElfSection *rodata)
{
    static const HChar name[] = "cpu_exec_step_atomic";
    ElfSection symbols;
    const UChar *found = elf_find_section(elf, ".symtab", &symbols)
                             ? NULL
                             : bytes_find(rodata->bytes, rodata->bytes.data, name);

    program.step_atomic =
        found ? translator_find(elf, text, rodata->address + (found - rodata->bytes.data)) : 0;
    if (program.step_atomic) {
        objects_name_program_function(program.step_atomic, name_intern(name));
    }
}

static void recognise(Elf *elf)
{
    ElfSection text;
    ElfSection rodata;

    if (!elf_find_section(elf, ".text", &text) || !elf_find_section(elf, ".rodata", &rodata)) {
        return;
    }

    const UChar *message = bytes_find(rodata.bytes, rodata.bytes.data, TRANSLATOR_TEXT);
    Bool is_user_mode = has_text(&rodata, USER_MODE_TEXT);

    if (message) {
        program.translator =
            translator_find(elf, &text, rodata.address + (message - rodata.bytes.data));
    }
    if (!program.translator) {
        if (message || is_user_mode || has_text(&rodata, SYSTEM_MODE_TEXT)) {
            program.was_given_up = True;
            note_warning("the program looks like QEMU, but its tb_gen_code was not found, so there "
                         "are no guest functions and no phases. Use QEMU 7.2 or later, built with "
                         "TCG and with unwind tables.");
        }
        return;
    }
    program.mode = is_user_mode ? QEMU_USER : QEMU_SYSTEM;
    program.version = find_version(rodata.bytes);
    code = (Range){text.address, text.address + text.size};
    constants = (Range){rodata.address, rodata.address + rodata.size};
    note_data_sections(elf);
    objects_name_program_function(program.translator, name_intern("tb_gen_code"));
    find_step_atomic(elf, &text, &rodata);
}

Bool address_space_is_shared(const HChar *path)
{
    Bool is_user_mode = False;
    ElfSection rodata;
    Elf elf;

    if (elf_map(&elf, path)) {
        is_user_mode =
            elf_find_section(&elf, ".rodata", &rodata) && has_text(&rodata, USER_MODE_TEXT);
        elf_unmap(&elf);
    }
    return is_user_mode;
}

void program_read(void)
{
    Elf elf;

    if (elf_map(&elf, core_program_path())) {
        recognise(&elf);
        elf_unmap(&elf);
    }
}

static void note_library_function(void *has_interface, const ElfSymbol *symbol)
{
    *(Bool *)has_interface |= VG_STREQ(symbol->name, "uc_emu_start");
    if (starts_with(symbol->name, LIBRARY_TRANSLATOR) && !VG_(strchr)(symbol->name, '.') &&
        array_size(targets) < MOST_TARGETS) {
        list_add(&targets, name_intern(symbol->name + VG_(strlen)(LIBRARY_TRANSLATOR)));
    }
}

Bool program_read_library(const HChar *path, Elf *elf)
{
    Bool has_interface = False;

    if (program.mode != QEMU_NONE || program.library) {
        return False;
    }
    elf_each_function(elf, elf, note_library_function, &has_interface);
    if (!has_interface || !targets) {
        array_free(targets);
        targets = NULL;
        return False;
    }
    program.library = path;
    return True;
}

const HChar *program_tcg_object(void)
{
    return program.library ? program.library : core_program_path();
}

/* The index of the target whose name ends the first `length` bytes of a symbol, or -1. */
static Word target_of(const HChar *symbol, SizeT length)
{
    for (Word i = 0; i < array_size(targets); i++) {
        SizeT suffix = VG_(strlen)(list_at(targets, i));

        if (length > suffix && symbol[length - suffix - 1] == '_' &&
            starts_with(symbol + length - suffix, list_at(targets, i))) {
            return i;
        }
    }
    return -1;
}

SizeT program_stem(const HChar *symbol)
{
    SizeT length = VG_(strcspn)(symbol, ".");
    Word target = target_of(symbol, length);

    return target < 0 ? length : length - 1 - VG_(strlen)(list_at(targets, target));
}

Bool program_names(const HChar *symbol, const HChar *function)
{
    return starts_with(symbol, function) && program_stem(symbol) == VG_(strlen)(function);
}

void program_choose_target(const HChar *translator)
{
    program.target = MAX(0, target_of(translator, VG_(strlen)(translator)));
}

const HChar *program_target_name(void)
{
    return targets ? list_at(targets, program.target) : NULL;
}

const HChar *program_name(void)
{
    return program.guest ? program.guest : core_program_path();
}

static Bool is_identifier(const HChar *text)
{
    SizeT length = VG_(strspn)(text, "abcdefghijklmnopqrstuvwxyz"
                                     "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");

    return length > 0 && length <= LONGEST_HELPER_NAME && !text[length];
}

/*
 * In QEMU 8.0 the types come first: three bits for the result and for each argument. The flags
 * follow, and then how many registers the arguments take, which is one or two for each.
 */
static Bool is_types_then_flags(UWord word)
{
    UInt registers = word >> 40 & 0xff;
    UInt arguments = 0;

    for (UInt types = (UInt)word >> 3; types; types >>= 3) {
        arguments++;
    }
    return (UInt)word && registers >= arguments && registers <= 2 * arguments &&
           (word >> 48 & 0xff) <= 2 && (arguments || word >> 48);
}

/*
 * A TCGHelperInfo is a function, its name, and then its flags and types: in the third word up to
 * QEMU 8.0, and in the fourth later. Other tables of functions and names have pointers there.
 */
static Bool is_helper_info(const UWord *words, Addr bias)
{
    Bool is_flags_then_types = words[2] >> 32 && (UInt)words[2] < HELPER_FLAGS_END;
    Bool is_in_fourth = words[2] <= 1 && (UInt)words[3] &&
                        !range_holds(constants, words[3] - bias) &&
                        !range_holds(code, words[3] - bias);

    return range_holds(code, words[0] - bias) && range_holds(constants, words[1] - bias) &&
           (is_flags_then_types || is_types_then_flags(words[2]) || is_in_fourth) &&
           core_string(words[1]) && is_identifier((const HChar *)words[1]);
}

static void name_helpers(Addr bias)
{
    for (Word i = 0; i < array_size(data); i++) {
        const Range *section = VG_(indexXA)(data, i);
        const UWord *end = (const UWord *)(section->end + bias);

        if (!core_readable(section->start + bias, section->end - section->start)) {
            continue;
        }
        for (const UWord *words = (const UWord *)VG_ROUNDUP(section->start + bias, sizeof(UWord));
             words + HELPER_INFO_WORDS <= end; words++) {
            if (is_helper_info(words, bias)) {
                objects_name_program_function(words[0] - bias,
                                              name_printf("helper_%s", (const HChar *)words[1]));
            }
        }
    }
}

void program_start(Addr translator)
{
    Span span;

    if (objects_span(translator, &span)) {
        program.has_debug_info = span.function->file != name_unknown();
        name_helpers(span.bias);
    }
    if (program_has_soft_mmu() && options.guest_stacks && !options.guest_image) {
        note_warning(
            "without --guest-image=FILE, a system's guest has no stacks, and each entry to "
            "a function counts as a call");
    }
    program.started = True;
    program.first_thread = VG_(get_running_tid)();
}
