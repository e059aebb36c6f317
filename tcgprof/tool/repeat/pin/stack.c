/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/pin/stack.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_clientstate.h"

#include "base/names.h"
#include "base/options.h"
#include "host/host.h"
#include "qemu/program.h"
#include "repeat/audit/setup.h"
#include "repeat/pin/aliases.h"
#include "repeat/pin/random.h"
#include "valgrind/core.h"
#include "valgrind/exec.h"
#include "valgrind/root.h"

/* Types in the auxiliary vector. */
enum {
    AUX_END = 0,
    AUX_IGNORE = 1,
    AUX_PLATFORM = 15,
    AUX_BASE_PLATFORM = 24,
    AUX_RANDOM = 25,
    AUX_PROGRAM_NAME = 31,
    AUX_RANDOM_BYTES = 16,
};

/* Debian's valgrind is a script that sets these two, and adds a folder to LD_LIBRARY_PATH. */
#define WRAPPER_OLD_FLAG "GLIBCPP_FORCE_NEW=1"
#define WRAPPER_FLAG "GLIBCXX_FORCE_NEW=1"
#define WRAPPER_FOLDER "/usr/lib/debug"

/* A word of the new stack. With `size`, it will point to a copy of that many bytes at `value`. */
typedef struct {
    UWord value;
    SizeT size;
} StackWord;

static Addr top;
static UWord set_entries[AUX_PROGRAM_NAME][2]; /* by type; one that is not set has the type 0 */
static Bool has_set_entries;

void stack_set_auxiliary(UWord type, UWord value)
{
    tl_assert(type < COUNT_OF(set_entries));
    set_entries[type][0] = type;
    set_entries[type][1] = value;
    has_set_entries = True;
}

static void add_word(XArray *slots, UWord value)
{
    VG_(addToXA)(slots, &(StackWord){value, 0});
}

static void add_string(XArray *slots, const HChar *text)
{
    VG_(addToXA)(slots, &(StackWord){(UWord)text, VG_(strlen)(text) + 1});
}

static HChar **after_list(HChar **list)
{
    while (*list) {
        list++;
    }
    return list + 1;
}

static Bool has_setting(HChar **environment, const HChar *setting)
{
    while (*environment && !VG_STREQ(*environment, setting)) {
        environment++;
    }
    return *environment != NULL;
}

/* Valgrind puts its own libraries first. NULL if there are no others. */
static const HChar *without_preloads(const HChar *list)
{
    while (*list) {
        SizeT length = VG_(strcspn)(list, ":");

        if (length && !starts_with(path_base(name_prefix(list, length)), "vgpreload_")) {
            return name_printf("LD_PRELOAD=%s", list);
        }
        list += length + (list[length] == ':');
    }
    return NULL;
}

/* The setting as it was before Valgrind, or NULL if there was none. */
static const HChar *original_setting(const HChar *setting, Bool wrapped)
{
    if (starts_with(setting, "LD_PRELOAD=")) {
        return without_preloads(VG_(strchr)(setting, '=') + 1);
    }
    if (starts_with(setting, "VALGRIND_LIB=")) {
        return NULL;
    }
    if (!wrapped) {
        return setting;
    }
    if (VG_STREQ(setting, WRAPPER_OLD_FLAG) || VG_STREQ(setting, WRAPPER_FLAG) ||
        VG_STREQ(setting, "LD_LIBRARY_PATH=" WRAPPER_FOLDER)) {
        return NULL;
    }
    if (starts_with(setting, "LD_LIBRARY_PATH=") && ends_with(setting, ":" WRAPPER_FOLDER)) {
        return name_prefix(setting, VG_(strlen)(setting) - VG_(strlen)(":" WRAPPER_FOLDER));
    }
    return setting;
}

static Bool hides_valgrind(void)
{
    return program.mode != QEMU_NONE || options.deterministic == DETERMINISTIC_FULL ||
           options.channel >= 0 || root_is_changed();
}

/* For a script, the file's name comes after its interpreter's. */
static void add_arguments(XArray *slots, HChar **arguments)
{
    for (HChar **argument = arguments; *argument; argument++) {
        Bool names_file = VG_STREQ(*argument, VG_(args_the_exename));

        add_string(slots, !names_file                              ? *argument
                          : argument == arguments && options.argv0 ? options.argv0
                                                                   : aliases_show(*argument));
    }
    add_word(slots, 0);
}

static void add_environment(XArray *slots, HChar **environment)
{
    Bool wrapped =
        has_setting(environment, WRAPPER_OLD_FLAG) && has_setting(environment, WRAPPER_FLAG);

    for (; *environment; environment++) {
        const HChar *setting =
            hides_valgrind() ? original_setting(*environment, wrapped) : *environment;

        if (setting) {
            add_string(slots, setting);
        }
    }
    add_word(slots, 0);
}

static void add_auxiliary_vector(XArray *slots, const UWord *entry)
{
    for (; entry[0] != AUX_END; entry += 2) {
        if (entry[0] < COUNT_OF(set_entries) && set_entries[entry[0]][0]) {
            continue;
        }
        add_word(slots, entry[0]);
        switch (entry[0]) {
        case AUX_PLATFORM:
        case AUX_BASE_PLATFORM:
        case AUX_PROGRAM_NAME:
            add_string(slots, aliases_show((const HChar *)entry[1]));
            break;
        case AUX_RANDOM:
            if (options.deterministic == DETERMINISTIC_FULL) {
                random_fill((void *)entry[1], AUX_RANDOM_BYTES);
            }
            VG_(addToXA)(slots, &(StackWord){entry[1], AUX_RANDOM_BYTES});
            break;
        default:
            /* An entry that Valgrind has blanked keeps its value, which can be a random address. */
            add_word(slots, entry[0] == AUX_IGNORE ? 0 : entry[1]);
        }
    }
    for (UInt type = 0; type < COUNT_OF(set_entries); type++) {
        if (set_entries[type][0]) {
            add_word(slots, type);
            add_word(slots, set_entries[type][1]);
        }
    }
    add_word(slots, AUX_END);
    add_word(slots, 0);
}

/* Replaces everything from `old_sp` to the top of the stack, and returns the new stack pointer. */
static Addr lay_out(const XArray *slots, Addr old_sp)
{
    Addr data = top - sizeof(UWord);

    for (Word i = 0; i < array_size(slots); i++) {
        data -= ((const StackWord *)VG_(indexXA)(slots, i))->size;
    }

    Addr sp = VG_ROUNDDN(data - array_size(slots) * sizeof(UWord), 16);
    Addr bottom = MIN(sp, old_sp);
    UChar *image = VG_(calloc)("tcgprof.stack", top - bottom, 1);
    UWord *words = (UWord *)(image + (sp - bottom));

    for (Word i = 0; i < array_size(slots); i++) {
        const StackWord *slot = VG_(indexXA)(slots, i);

        words[i] = slot->size ? data : slot->value;
        VG_(memcpy)(image + (data - bottom), (const void *)slot->value, slot->size);
        data += slot->size;
    }
    core_grow_stack(bottom);
    VG_(memcpy)((void *)bottom, image, top - bottom);
    VG_(free)(image);
    return sp;
}

static HChar **arguments_at(Addr sp)
{
    return (HChar **)sp + 1;
}

static Addr rebuild(Addr sp)
{
    XArray *slots = array_new("tcgprof.stack", sizeof(StackWord));
    HChar **environment = after_list(arguments_at(sp));

    add_word(slots, *(const UWord *)sp);
    add_arguments(slots, arguments_at(sp));
    add_environment(slots, environment);
    add_auxiliary_vector(slots, (const UWord *)after_list(environment));
    sp = lay_out(slots, sp);
    array_free(slots);

    environment = after_list(arguments_at(sp));
    core_move_start(arguments_at(sp), environment, (UWord *)after_list(environment));
    return sp;
}

Addr stack_top(void)
{
    return top;
}

void stack_prepare(ThreadId tid)
{
    Addr sp = VG_(get_SP)(tid);

    top = VG_(am_find_nsegment)(sp)->end + 1;
    if (hides_valgrind() || has_set_entries || options.aliases ||
        (options.argv0 && !VG_STREQ(options.argv0, VG_(args_the_exename)))) {
        sp = rebuild(sp);
        host_set_sp(tid, sp);
    }
    setup_note_start(arguments_at(sp), after_list(arguments_at(sp)));
}
