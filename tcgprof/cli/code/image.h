/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An ELF file that a profile names, of any target, and its code. */
#ifndef TCGPROF_CODE_IMAGE_H
#define TCGPROF_CODE_IMAGE_H

#include <elfutils/libdwfl.h>
#include <gelf.h>

#include "format/profile.h"

typedef struct Image {
    char *path;
    GMappedFile *file;
    Elf *elf;
    GElf_Ehdr header;
    GArray *code; /* GElf_Phdr: the executable segments, each of which lies within the file */
    const char *dialect; /* an option that objdump needs for it, or NULL */
} Image;

Image *image_open(const char *path, GError **error);

/* Where a guest's file is now, given the path by which the run knew it. The caller frees it. */
char *image_locate_guest(const Profile *profile, const char *path);
/* Opens that, and fails unless the file is as it was when `profile` was recorded. */
Image *image_open_guest(const Profile *profile, const char *path, GError **error);

/* The same for a host object. The profile has the program's build id; a library is trusted. */
Image *image_open_host(const Profile *profile, const char *path, GError **error);

/* Stands for a little-endian machine, where there is no file. It has no code. */
Image *image_of_machine(guint machine, const char *dialect);

/* The ELF machine of a host, by the name that a profile gives it; EM_NONE if it is not known. */
guint image_machine_of_host(const char *host);

/* Whether `path` was an ELF file in the run, and not a perf map, a System.map or NAME_UNKNOWN. */
gboolean image_is_guest_file(const Profile *profile, const char *path);

/* As a profile would record it. */
GuestFile image_describe(const Image *image);

void image_free(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)

/* The code at a link-time address, with `length` cut to what there is; or NULL. */
const guint8 *image_code(const Image *image, guint64 address, gsize *length);

/* In hexadecimal, or NULL. The caller frees it. */
char *image_build_id(const Image *image);

/* A file with its debug file, if this machine has one. It must stay where it was opened. */
typedef struct DebugInfo {
    Dwfl *dwfl;
    Dwfl_Module *module; /* or NULL */
    Dwfl_Callbacks callbacks;
    char *search_path;
} DebugInfo;

/* `debug_dir` is searched besides the system's, unless it is NULL. */
void debug_info_open(DebugInfo *info, const char *path, const char *debug_dir);
void debug_info_close(DebugInfo *info);

#endif
