/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "valgrind/root.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_vkiscnums.h"

#include "base/names.h"
#include "base/options.h"
#include "valgrind/core.h"
#include "valgrind/wrap.h"

#define SYSCALL_OPENAT2 437

#define ROOT_OPTION "--tcgprof-root="

enum {
    OPEN_PATH = 010000000,
    OPEN_CLOSE_ON_EXEC = 02000000,
    RESOLVE_IN_ROOT = 0x10,
};

/* The calls with a path that the core and the tool make. */
static const struct {
    UWord number;
    UWord with_folder; /* the same call, with a descriptor before each path */
    Bool follows_link; /* at the end of the path */
} calls[] = {
    {__NR_open, __NR_openat, True},      {__NR_stat, __NR_newfstatat, True},
    {__NR_access, __NR_faccessat, True}, {__NR_statx, __NR_statx, True},
    {__NR_execve, __NR_execveat, True},  {__NR_readlink, __NR_readlinkat, False},
    {__NR_unlink, __NR_unlinkat, False}, {__NR_renameat, __NR_renameat, False},
};

WRAP(Addr, am_startup, Addr sp);

static Int outer_root = -1;
static Side chosen;
static Bool knows_segments;

/* The core reads /proc/self/maps before it reads its options. */
Addr wrap_am_startup(Addr sp)
{
    for (const HChar *const *word = (const HChar *const *)sp + 2; *word && **word == '-'; word++) {
        if (starts_with(*word, ROOT_OPTION)) {
            outer_root = (Int)VG_(strtoll10)(*word + VG_(strlen)(ROOT_OPTION), NULL);
        }
    }
    core_note_kernel_stack(sp);

    Addr stack_end = real_am_startup(sp);
    knows_segments = True;
    return stack_end;
}

void root_start(void)
{
    Int fd = outer_root >= 0 ? outer_root : VG_(fd_open)("/", OPEN_PATH, 0);

    outer_root = fd < 0 ? -1 : core_hide_descriptor(fd);
}

void root_hand_down(void)
{
    if (outer_root >= 0) {
        core_keep_across_exec(outer_root);
        options_pass_on(name_printf(ROOT_OPTION "%d", outer_root));
    }
}

Side root_choose_side(Side side)
{
    Side before = chosen;

    chosen = side;
    return before;
}

Side root_side(void)
{
    return chosen;
}

Bool root_is_changed(void)
{
    struct vg_stat inner;
    struct vg_stat outer;
    Side before = root_choose_side(SIDE_INSIDE);
    Bool is_known = !sr_isError(VG_(stat)("/", &inner)) && VG_(fstat)(outer_root, &outer) == 0;

    root_choose_side(before);
    return is_known && (inner.dev != outer.dev || inner.ino != outer.ino);
}

static Bool leads_outside(UWord path)
{
    const NSegment *segment = knows_segments ? VG_(am_find_nsegment)(path) : NULL;
    Bool is_ours = !knows_segments || (segment && segment->kind & (SkAnonV | SkFileV));

    return is_ours && starts_with((const HChar *)path, chosen == SIDE_OUTSIDE ? "/" : "/proc/");
}

static const HChar *below_root(UWord path)
{
    const HChar *rest = (const HChar *)path + VG_(strspn)((const HChar *)path, "/");

    return *rest ? rest : ".";
}

/* An absolute link on the way would lead back inside. /proc has none, but has links that this
 * refuses. */
static Int follow_outside(UWord path)
{
    const ULong how[] = {OPEN_PATH | OPEN_CLOSE_ON_EXEC, 0, RESOLVE_IN_ROOT};

    Long fd = starts_with((const HChar *)path, "/proc/")
                  ? -1
                  : core_syscall(SYSCALL_OPENAT2, outer_root, path, (UWord)how, sizeof how, 0, 0);

    return (Int)MAX(fd, -1);
}

Int root_redirect(UWord *number, UWord args[6])
{
    static HChar link[32];
    UInt row = 0;

    while (row < COUNT_OF(calls) && calls[row].number != *number &&
           calls[row].with_folder != *number) {
        row++;
    }
    if (outer_root < 0 || row == COUNT_OF(calls) ||
        !leads_outside(args[*number == calls[row].with_folder])) {
        return -1;
    }
    if (*number != calls[row].with_folder) {
        VG_(memmove)(args + 1, args, 5 * sizeof *args);
        *number = calls[row].with_folder;
    }

    Int found = calls[row].follows_link ? follow_outside(args[1]) : -1;
    if (found >= 0) {
        VG_(sprintf)(link, "/proc/thread-self/fd/%d", found);
    }
    args[0] = outer_root;
    args[1] = (UWord)below_root(found >= 0 ? (UWord)link : args[1]);
    if (*number == __NR_renameat && leads_outside(args[3])) {
        args[2] = outer_root;
        args[3] = (UWord)below_root(args[3]);
    }
    return found;
}
