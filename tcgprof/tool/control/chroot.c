/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "control/chroot.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_vkiscnums.h"

#include "base/names.h"
#include "base/options.h"
#include "control/binfmt.h"
#include "repeat/calls.h"
#include "repeat/syscalls.h"
#include "valgrind/core.h"
#include "valgrind/root.h"
#include "valgrind/vgdb.h"

/* The folder of the chroot that is being made, by its path in the present root. */
static const HChar *new_root;

static const HChar *without_links(Addr path)
{
    Long fd = core_syscall(__NR_openat, VKI_AT_FDCWD, path, VKI_O_RDONLY | VKI_O_NONBLOCK, 0, 0, 0);
    const HChar *real = name_intern(fd < 0 ? "" : descriptor_path((Int)fd));

    core_syscall(__NR_close, fd, 0, 0, 0, 0, 0);
    return VG_STREQ(real, "/") ? "" : real;
}

/* The core answers for some files in /proc/self by itself, even where there is no /proc. */
static Bool names_missing_proc_file(const Syscall *call)
{
    Addr path = call_value(call, ARG_PATH);

    return path && core_string(path) && starts_with((const HChar *)path, "/proc/self/") &&
           core_syscall(__NR_faccessat, VKI_AT_FDCWD, path, 0, 0, 0, 0) == -VKI_ENOENT &&
           root_is_changed();
}

Bool chroot_before_syscall(Syscall *call)
{
    if (call->number == __NR_chroot || call->number == __NR_pivot_root) {
        new_root = without_links(call->args[0]);
        binfmt_remember();
        vgdb_stop();
    }
    return names_missing_proc_file(call) && call_answer(call, -VKI_ENOENT);
}

void chroot_after_syscall(const Syscall *call)
{
    if (call->number == __NR_chroot && call->result == 0) {
        options.root_path = name_printf("%s%s", options.root_path, new_root);
    }
}

void chroot_hand_down(void)
{
    root_hand_down();
    binfmt_hand_down();
    options_pass_on(name_printf("--tcgprof-root-path=%s", options.root_path));
}
