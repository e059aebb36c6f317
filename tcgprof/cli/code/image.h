/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An ELF file that a profile names, of any target, and its code. */
#ifndef TCGPROF_CODE_IMAGE_H
#define TCGPROF_CODE_IMAGE_H

#include <gelf.h>

#include "format/profile.h"

typedef struct Image {
    char *path;
    GMappedFile *file;
    Elf *elf;
    GElf_Ehdr header;
    GArray *code; /* GElf_Phdr: the executable segments, each of which lies within the file */
} Image;

Image *image_open(const char *path, GError **error);

/* Also fails unless the file is as it was when `profile` was recorded. */
Image *image_open_guest(const Profile *profile, const char *path, GError **error);

void image_free(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)

/* The code at a link-time address, with `length` cut to what there is; or NULL. */
const guint8 *image_code(const Image *image, guint64 address, gsize *length);

/* In hexadecimal, or NULL. The caller frees it. */
char *image_build_id(const Image *image);

#endif
