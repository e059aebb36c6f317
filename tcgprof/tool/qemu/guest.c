/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/guest.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcfile.h"

#include "base/names.h"
#include "base/notes.h"
#include "base/options.h"
#include "qemu/program.h"

/* A file that is mapped, as it was when it was read. */
typedef struct {
    ULong device;
    ULong inode;
    Long size;
    ULong changed_ns;
    GuestFile *file; /* NULL if it is no ELF file */
} Known;

static XArray *known_files;
static XArray *files;
static GuestFile *system_image;

void guest_start(void)
{
    options.guest_debug_dir = name_tidy_path(VG_(get_startup_wd)(), options.guest_debug_dir);
    if (!options.guest_image) {
        return;
    }
    system_image = guest_file_read(name_tidy_path(VG_(get_startup_wd)(), options.guest_image));
    if (!system_image) {
        options_refuse(name_printf("--guest-image=%s", options.guest_image),
                       "It cannot be read as an ELF file. Give the guest's image with its symbols, "
                       "such as vmlinux, and not a raw or compressed one.");
    }
    if (program.mode == QEMU_USER) {
        note_warning(
            "--guest-image is for system mode. In user mode the guest's own files name it.");
    }
    list_add(&files, system_image);
}

/* A file can be rewritten in place between one load and the next, so its time is part of its key.
 */
static GuestFile *file_of(const NSegment *segment)
{
    const HChar *path = VG_(am_get_filename)(segment);
    Known wanted = {.device = segment->dev, .inode = segment->ino};
    struct vg_stat status;
    Bool exists = path && !sr_isError(VG_(stat)(path, &status)) && status.ino == wanted.inode;

    if (exists) {
        wanted.size = status.size;
        wanted.changed_ns = status.mtime * 1000000000 + status.mtime_nsec;
    }
    for (Word i = array_size(known_files) - 1; i >= 0; i--) {
        const Known *known = VG_(indexXA)(known_files, i);

        if (known->device == wanted.device && known->inode == wanted.inode &&
            (!exists || (known->size == wanted.size && known->changed_ns == wanted.changed_ns))) {
            return known->file;
        }
    }
    wanted.file = exists ? guest_file_read(name_intern(path)) : NULL;
    if (wanted.file) {
        list_add(&files, wanted.file);
    }
    if (!known_files) {
        known_files = array_new("tcgprof.guest-files", sizeof wanted);
    }
    VG_(addToXA)(known_files, &wanted);
    return wanted.file;
}

/* The instructions of one TB are nearly always in one mapping. */
static GuestFile *locate_in_mapping(Addr host, Bool starts_tb, ULong *address)
{
    static NSegment segment;
    static GuestFile *file;

    if (starts_tb || host < segment.start || host > segment.end) {
        const NSegment *found = VG_(am_find_nsegment)(host);

        segment = found ? *found : (NSegment){0};
        file = found && found->kind == SkFileC ? file_of(found) : NULL;
    }
    return file && image_address(&file->image, segment.offset + (host - segment.start), address)
               ? file
               : NULL;
}

GuestPlace guest_locate(ULong pc, Addr base, Bool starts_tb)
{
    Bool is_user = program.mode == QEMU_USER;
    GuestPlace place = {.address = pc};
    GuestFile *file =
        is_user ? locate_in_mapping(pc + base, starts_tb, &place.address) : system_image;
    ULong entry;

    if (file) {
        place.function = guest_file_function(file, place.address, !is_user, &entry);
    }
    if (place.function) {
        place.file = file->name;
        place.machine = file->image.machine;
        place.is_entry = place.address == entry;
    } else {
        place.file = name_unknown();
        place.function = is_user ? guest_anonymous_function() : NULL;
    }
    return place;
}

Function *guest_anonymous_function(void)
{
    return function_in_jit(FUNCTION_TCG, name_unknown(), "jit:(anonymous)");
}

const XArray *guest_files(void)
{
    return files;
}
