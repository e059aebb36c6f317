/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/guest.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_rangemap.h"

#include "base/names.h"
#include "base/notes.h"
#include "base/options.h"
#include "qemu/outer-path.h"
#include "qemu/program.h"
#include "symbols/perf-map.h"
#include "valgrind/root.h"
#include "valgrind/core.h"

/* Under nokaslr, Linux on x86-64 has its code here, and at this much less in physical memory. */
#define X86_LINUX_TEXT 0xffffffff81000000ULL
#define X86_LINUX_MAP 0xffffffff80000000ULL

/* A file that is mapped, as it was when it was read. */
typedef struct {
    ULong device;
    ULong inode;
    Long size;
    ULong changed_ns;
    GuestFile *file;  /* NULL if it is no ELF file */
    ULong checked_at; /* the value of `mappings` when it was last found to be unchanged */
} Known;

/* A part of a file that was read into the guest's memory. */
typedef struct {
    GuestFile *file;
    Addr bias; /* its address, less its offset */
} Copy;

static RangeMap *copies; /* to a Copy, or to 0 */
static XArray *known_files;
static ULong mappings; /* how many files the program has mapped */
static XArray *files;
static GuestFile *system_image;
static ULong system_bias; /* where it is loaded, less where it was linked */
static Bool is_x86_linux;

/* Takes "@0xADDRESS" off the end of `option`, unless a file has that whole name. */
static const HChar *split_load_address(const HChar *option, ULong *address, Bool *has_address)
{
    const HChar *at = VG_(strrchr)(option, '@');
    struct vg_stat status;
    HChar *end = NULL;

    *address = at && starts_with(at, "@0x") ? VG_(strtoull16)(at + 1, &end) : 0;
    *has_address = end && !*end && sr_isError(VG_(stat)(option, &status));
    return *has_address ? name_prefix(option, at - option) : option;
}

static void read_system_image(void)
{
    const HChar *option = name_printf("--guest-image=%s", options.guest_image);
    ULong address;
    Bool has_address;
    const HChar *path = name_tidy_path(
        VG_(get_startup_wd)(), split_load_address(options.guest_image, &address, &has_address));
    const HChar *trouble = NULL;

    system_image = guest_file_read(path);
    if (system_image) {
        list_add(&files, system_image);
    } else {
        system_image = guest_file_read_map(path, &trouble);
    }
    if (trouble) {
        options_refuse(option, trouble);
    }
    system_bias = has_address ? address - system_image->code_start : 0;
    is_x86_linux = system_image->code_start + system_bias == X86_LINUX_TEXT;
}

void guest_start(void)
{
    options.guest_debug_dir = name_tidy_path(VG_(get_startup_wd)(), options.guest_debug_dir);
    if (!options.guest_image) {
        return;
    }
    Side before = root_choose_side(SIDE_OUTSIDE);
    read_system_image();
    root_choose_side(before);
    if (program.mode == QEMU_USER) {
        note_warning(
            "--guest-image is for system mode. In user mode the guest's own files name it.");
    }
}

void guest_file_mapped(void)
{
    mappings++;
}

/*
 * A file can be rewritten in place between one load and the next, so its time is part of its key.
 */
static GuestFile *check_file(const HChar *path, ULong device, ULong inode)
{
    Known wanted = {.device = device, .inode = inode, .checked_at = mappings};
    struct vg_stat status;
    Bool exists = path && !sr_isError(VG_(stat)(path, &status)) && status.ino == wanted.inode;

    if (exists) {
        wanted.size = status.size;
        wanted.changed_ns = status.mtime * 1000000000 + status.mtime_nsec;
    }
    for (Word i = array_size(known_files) - 1; i >= 0; i--) {
        Known *known = VG_(indexXA)(known_files, i);

        if (known->device == wanted.device && known->inode == wanted.inode &&
            (!exists || (known->size == wanted.size && known->changed_ns == wanted.changed_ns))) {
            known->checked_at = mappings;
            return known->file;
        }
    }
    wanted.file = exists ? guest_file_read(name_intern(path)) : NULL;
    if (wanted.file) {
        wanted.file->outer_path = outer_path_of(wanted.file->image.path, &status);
        list_add(&files, wanted.file);
    }
    if (!known_files) {
        known_files = array_new("tcgprof.guest-files", sizeof wanted);
    }
    VG_(addToXA)(known_files, &wanted);
    return wanted.file;
}

static GuestFile *file_of(const HChar *path, ULong device, ULong inode)
{
    for (Word i = array_size(known_files) - 1; i >= 0; i--) {
        const Known *known = VG_(indexXA)(known_files, i);

        if (known->device == device && known->inode == inode && known->checked_at == mappings) {
            return known->file;
        }
    }

    Side before = root_choose_side(SIDE_INSIDE);
    GuestFile *file = check_file(path, device, inode);
    root_choose_side(before);
    return file;
}

const GuestFile *guest_file_copied(Range range, Int fd, ULong offset)
{
    struct vg_stat status;
    GuestFile *file = fd >= 0 && VG_(fstat)(fd, &status) == 0
                          ? file_of(name_intern(descriptor_path(fd)), status.dev, status.ino)
                          : NULL;
    Copy *copy = file ? VG_(perm_malloc)(sizeof *copy, vg_alignof(Copy)) : NULL;

    if (copy) {
        *copy = (Copy){file, range.start - offset};
        copies = copies ? copies : VG_(newRangeMap)(VG_(malloc), "tcgprof.copies", VG_(free), 0);
    }
    if (copies && range.start < range.end) {
        VG_(bindRangeMap)(copies, range.start, range.end - 1, (UWord)copy);
    }
    return file;
}

static GuestFile *locate_in_copy(Addr host, ULong *address)
{
    UWord first;
    UWord last;
    UWord value;

    VG_(lookupRangeMap)(&first, &last, &value, copies, host);

    const Copy *copy = (const Copy *)value;

    return copy && image_address(&copy->file->image, host - copy->bias, address) ? copy->file
                                                                                 : NULL;
}

/* The instructions of one TB are nearly always in one mapping. */
static GuestFile *locate_in_mapping(Addr host, Bool starts_tb, ULong *address)
{
    static NSegment segment;
    static GuestFile *file;

    if (starts_tb || host < segment.start || host > segment.end) {
        const NSegment *found = VG_(am_find_nsegment)(host);

        segment = found ? *found : (NSegment){0};
        file = found && found->kind == SkFileC
                   ? file_of(VG_(am_get_filename)(found), found->dev, found->ino)
                   : NULL;
    }
    if (!file && copies) {
        return locate_in_copy(host, address);
    }
    return file && image_address(&file->image, segment.offset + (host - segment.start), address)
               ? file
               : NULL;
}

GuestFile *guest_file_at(Addr host, ULong *address)
{
    return locate_in_mapping(host, False, address);
}

static GuestPlace locate_generated(ULong pc)
{
    Range bounds = {0, ~0ULL};
    Function *named = perf_map_function(FUNCTION_TCG, pc, &bounds);
    Function *function = named ? named : guest_anonymous_function();

    return (GuestPlace){function, function->file, pc, .is_entry = named && pc == bounds.start};
}

GuestPlace guest_locate(ULong pc, Addr base, Bool starts_tb)
{
    Bool is_user = program.mode == QEMU_USER;
    GuestPlace place = {.address = is_user ? pc : pc - system_bias};
    GuestFile *file =
        is_user ? locate_in_mapping(pc + base, starts_tb, &place.address) : system_image;
    ULong entry;

    if (file) {
        place.function = guest_file_function(file, place.address, !is_user, &entry);
    }
    if (file && place.function) {
        place.file = file->name;
        place.machine = file->image.machine;
        place.is_entry = place.address == entry;
        return place;
    }
    return is_user ? locate_generated(pc) : (GuestPlace){.file = name_unknown(), .address = pc};
}

/* QEMU reuses a TB wherever its code is mapped, so one made early in a boot runs all through it. */
ULong guest_virtual(ULong pc)
{
    Bool may_be_physical =
        is_x86_linux && range_holds((Range){X86_LINUX_TEXT - X86_LINUX_MAP, -X86_LINUX_MAP}, pc);

    return may_be_physical && guest_locate(pc + X86_LINUX_MAP, 0, True).function
               ? pc + X86_LINUX_MAP
               : pc;
}

Function *guest_anonymous_function(void)
{
    return function_in_jit(FUNCTION_TCG, name_unknown(), "jit:(anonymous)");
}

const XArray *guest_files(void)
{
    return files;
}

void guest_files_zero(void)
{
    for (Word i = 0; i < array_size(files); i++) {
        GuestFile *file = list_at(files, i);

        file->repeated_tbs = file->repeated_ir = 0;
    }
}
