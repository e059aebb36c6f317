/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "valgrind/vgdb.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_vkiscnums.h"
#include "pub_tool_gdbserver.h"

#include "base/names.h"
#include "base/options.h"
#include "valgrind/core.h"
#include "valgrind/exec.h"
#include "valgrind/root.h"
#include "valgrind/wrap.h"

/* The core's own declarations are not installed. */
enum {
    VGDB_NO = 0,
    WRITABLE = 2,
};
extern Int VG_(clo_vgdb);
extern const HChar *VG_(clo_vgdb_prefix);
WRAP_SYMBOL("", void, remote_open, const HChar *prefix);

static Bool hides_tracing;

void wrap_remote_open(const HChar *prefix)
{
    HChar **programs = VG_(client_envp);

    if (options.vgdb_user) {
        VG_(client_envp) = (HChar *[]){(HChar *)name_printf("USER=%s", options.vgdb_user),
                                       (HChar *)name_printf("HOST=%s", options.vgdb_host), NULL};
        real_remote_open(prefix);
        VG_(client_envp) = programs;
    } else {
        real_remote_open(prefix);
    }
}

static Bool has_room(const HChar *prefix)
{
    const HChar *folder = name_prefix(prefix, path_base(prefix) - prefix);
    struct vki_statfs disk;

    return core_syscall(__NR_faccessat, VKI_AT_FDCWD, (UWord)folder, WRITABLE, 0, 0, 0) == 0 &&
           core_syscall(__NR_statfs, (UWord)folder, (UWord)&disk, 0, 0, 0, 0) == 0 &&
           disk.f_bavail > 0 && (disk.f_files == 0 || disk.f_ffree >= 3);
}

void vgdb_start(Bool is_wanted)
{
    if (root_is_changed() ||
        (options.vgdb_user && !(is_wanted && has_room(VG_(clo_vgdb_prefix))))) {
        VG_(clo_vgdb) = VGDB_NO;
    }
}

void vgdb_stop(void)
{
    if (VG_(clo_vgdb) != VGDB_NO) {
        VG_(gdbserver)(0);
    }
    VG_(clo_vgdb) = VGDB_NO;
}

/* The core's own hook comes after ours, and opens a gdbserver if children are traced. */
void vgdb_forked_child(void)
{
    hides_tracing = options.vgdb_user && core_trace_children(False);
}

void vgdb_after_syscall(void)
{
    if (hides_tracing) {
        core_trace_children(True);
    }
    hides_tracing = False;
}
