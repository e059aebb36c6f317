/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/outer-path.h"

#include "base/names.h"
#include "base/options.h"
#include "valgrind/root.h"

static Bool is_outside_at(const HChar *path, const struct vg_stat *status)
{
    struct vg_stat outer;
    Side before = root_choose_side(SIDE_OUTSIDE);
    Bool exists = !sr_isError(VG_(stat)(path, &outer));

    root_choose_side(before);
    return exists && outer.dev == status->dev && outer.ino == status->ino;
}

/* The caller frees it. It ends in a zero. */
static XArray *read_mounts(void)
{
    XArray *text = array_new("tcgprof.mounts", 1);
    Int fd = VG_(fd_open)("/proc/thread-self/mountinfo", VKI_O_RDONLY, 0);
    HChar part[4096];

    for (Int size; fd >= 0 && (size = VG_(read)(fd, part, sizeof part)) > 0;) {
        VG_(addBytesToXA)(text, part, size);
    }
    VG_(close)(fd);
    VG_(addBytesToXA)(text, "", 1);
    return text;
}

/* The kernel writes blanks and backslashes in octal. The root folder becomes empty. */
static const HChar *folder_in(HChar *field)
{
    HChar *to = field;

    for (const HChar *from = field; *from; to++) {
        Bool is_octal = *from == '\\';

        *to = (HChar)(is_octal ? (from[1] & 3) << 6 | (from[2] & 7) << 3 | (from[3] & 7) : *from);
        from += is_octal ? 4 : 1;
    }
    *to = '\0';
    return VG_STREQ(field, "/") ? "" : field;
}

/*
 * A mount's line has, after three fields, the folder of its file system and where that is mounted.
 */
static const HChar *path_in_file_system(const HChar *path)
{
    XArray *text = read_mounts();
    const HChar *found = NULL;
    SizeT longest = 0;
    HChar *lines;
    HChar *rest;

    for (HChar *line = VG_(strtok_r)(VG_(indexXA)(text, 0), "\n", &lines); line;
         line = VG_(strtok_r)(NULL, "\n", &lines)) {
        HChar *fields[5] = {VG_(strtok_r)(line, " ", &rest)};

        for (UInt i = 1; i < COUNT_OF(fields); i++) {
            fields[i] = VG_(strtok_r)(NULL, " ", &rest);
        }
        const HChar *point = fields[4] ? folder_in(fields[4]) : "-";
        SizeT length = VG_(strlen)(point);
        if (length >= longest && starts_with(path, point) &&
            (path[length] == '/' || !path[length])) {
            longest = length;
            found = name_printf("%s%s", folder_in(fields[3]), path + length);
        }
    }
    array_free(text);
    return found;
}

const HChar *outer_path_of(const HChar *path, const struct vg_stat *status)
{
    const HChar *below_chroot = name_printf("%s%s", options.root_path, path);

    return is_outside_at(path, status)           ? NULL
           : is_outside_at(below_chroot, status) ? below_chroot
                                                 : path_in_file_system(path);
}
