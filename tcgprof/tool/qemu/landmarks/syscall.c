/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The guest's system calls, under the names that QEMU's own -strace gives them. */
#include "base/names.h"
#include "host/host.h"
#include "qemu/landmarks/kinds.h"
#include "qemu/translator.h"
#include "symbols/objects.h"
#include "valgrind/core.h"

/* Only print_syscall has this, and only do_syscall calls that. */
#define STRACE_TEXT "Unknown syscall %d\n"

/* Every guest ABI has this call. */
#define COMMON_NAME "exit_group"

/* As struct syscallname is laid out. */
typedef struct {
    UWord number;
    Addr name;
    Addr format;
    Addr printers[2];
} StraceRow;

/* Run-time addresses. */
static Range code;
static Range constants;

static VgHashTable *names;

typedef struct {
    VgHashNode node; /* keyed by its number */
    const HChar *name;
} SyscallName;

static ULong find_do_syscall(Elf *elf)
{
    ElfSection text;
    ElfSection rodata;
    Image image;
    Bool is_gap;

    if (!elf_find_section(elf, ".text", &text) || !elf_find_section(elf, ".rodata", &rodata)) {
        return 0;
    }

    const UChar *message = bytes_find(rodata.bytes, rodata.bytes.data, STRACE_TEXT);
    ULong printer =
        message ? translator_find(elf, &text, rodata.address + (message - rodata.bytes.data)) : 0;
    ULong call = printer ? translator_find_call(&text, printer) : 0;

    if (!call) {
        return 0;
    }
    image_read(&image, core_program_path(), elf);

    ULong start = image_function_bounds(&image, call, &is_gap).start;

    return !is_gap && translator_find_call(&text, start) ? start : 0;
}

static Bool is_null_or_in(Range range, Addr address)
{
    return !address || range_holds(range, address);
}

static Bool is_row(const StraceRow *row, Range section)
{
    return (Addr)row >= section.start && (Addr)(row + 1) <= section.end && !(row->number >> 32) &&
           range_holds(constants, row->name) && is_null_or_in(constants, row->format) &&
           is_null_or_in(code, row->printers[0]) && is_null_or_in(code, row->printers[1]);
}

/* The first name for a number holds, as in print_syscall. */
static void add_name(UInt number, const HChar *name)
{
    if (!VG_(HT_lookup)(names, number)) {
        SyscallName *known = VG_(perm_malloc)(sizeof *known, vg_alignof(SyscallName));

        *known = (SyscallName){{NULL, number}, name_intern(name)};
        VG_(HT_add_node)(names, known);
    }
}

static Bool read_table(Range section)
{
    for (Addr at = VG_ROUNDUP(section.start, sizeof(UWord)); at < section.end; at += sizeof at) {
        const StraceRow *row = (const StraceRow *)at;

        if (is_row(row, section) && VG_STREQ((const HChar *)row->name, COMMON_NAME)) {
            while (is_row(row - 1, section)) {
                row--;
            }
            for (; is_row(row, section); row++) {
                add_name(row->number, (const HChar *)row->name);
            }
            return True;
        }
    }
    return False;
}

static Range loaded_section(Elf *elf, const HChar *name, Addr bias)
{
    ElfSection section;

    return elf_find_section(elf, name, &section) &&
                   core_readable(section.address + bias, section.size)
               ? (Range){section.address + bias, section.address + bias + section.size}
               : (Range){0, 0};
}

/* From memory, since the file's pointers are not relocated. `inside` is in QEMU's code. */
static void read_names(Addr inside)
{
    Span span;
    Elf elf;

    names = VG_(HT_construct)("tcgprof.syscall-names");
    if (objects_span(inside, &span) && elf_map(&elf, core_program_path())) {
        code = loaded_section(&elf, ".text", span.bias);
        constants = loaded_section(&elf, ".rodata", span.bias);
        if (!read_table(loaded_section(&elf, ".data.rel.ro", span.bias))) {
            read_table(constants);
        }
        elf_unmap(&elf);
    }
}

static void name_syscall(LandmarkCall *call)
{
    UInt number = landmark_argument(call, 1);

    /* The search has ended in cpu_loop, into which one of the two was inlined. */
    if (phase_of_call(call->phase, call->caller, call->function) != PHASE_SYSCALL) {
        call->kind->lack = "do_syscall was not found. Build QEMU without link-time optimisation.";
        return;
    }
    if (!names) {
        read_names(host_return_address(call->tid));
    }

    const SyscallName *known = VG_(HT_lookup)(names, number);

    call->label = known ? known->name : name_printf("syscall %d", (Int)number);
}

static const Landmark landmarks[] = {
    {"do_syscall", .reads_arguments = True, .entered = name_syscall, .find = find_do_syscall},
    {NULL},
};

CauseKind syscall_kind = {
    .name = "syscall",
    .landmarks = landmarks,
    .not_in_unicorn = "Unicorn gives system calls to its hooks.",
    .not_in_system_mode = "in system mode the guest's own kernel takes its system calls.",
};
