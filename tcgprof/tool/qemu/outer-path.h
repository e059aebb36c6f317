/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Where reports can find a guest's file that the program saw in a chroot, or through a bind mount.
 */
#ifndef TCGPROF_QEMU_OUTER_PATH_H
#define TCGPROF_QEMU_OUTER_PATH_H

#include "base/support.h"
#include "pub_tool_libcfile.h"

/*
 * Its path in the outer root or else, if that is not known, its path within its file system. NULL
 * if `path` leads to it in the outer root too.
 */
const HChar *outer_path_of(const HChar *path, const struct vg_stat *status);

#endif
