/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The constants of an arm64 host. host/host.h says what each one means. */
#ifndef TCGPROF_HOST_THIS_HOST_H
#define TCGPROF_HOST_THIS_HOST_H

#include "pub_tool_basics.h"

#include "libvex_guest_arm64.h"

#define HOST_NAME "arm64"
#define HOST_MACHINE 183
#define HOST_UNDECODED_EXTENSION "SVE"
#define HOST_INSN_ALIGNMENT 4
#define HOST_RETURN_ADDRESS_BYTES 0
#define HOST_PLT_ENTRY_BYTES 16

#define HOST_REGISTER(name) ((Int)offsetof(VexGuestARM64State, guest_##name))
#define HOST_STATE_BYTES ((Int)sizeof(VexGuestARM64State))
#define HOST_IP HOST_REGISTER(PC)
#define HOST_SP HOST_REGISTER(XSP)
#define HOST_RESULT HOST_REGISTER(X0)

#define HOST_SYSCALL_BYTES 4
#define HOST_SYSCALL_NUMBER HOST_REGISTER(X8)
#define HOST_SYSCALL_ARGUMENTS                                                                     \
    HOST_REGISTER(X0), HOST_REGISTER(X1), HOST_REGISTER(X2), HOST_REGISTER(X3), HOST_REGISTER(X4), \
        HOST_REGISTER(X5)
#define HOST_CLONE_PARENT_TID 2
#define HOST_CLONE_CHILD_TID 4

/* The older calls, which this kernel lacks. It will never use these numbers. */
/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*): these are the kernel's names. */
enum {
    __NR_access = 1024,
    __NR_alarm,
    __NR_arch_prctl,
    __NR_chmod,
    __NR_chown,
    __NR_creat,
    __NR_dup2,
    __NR_epoll_create,
    __NR_epoll_wait,
    __NR_eventfd,
    __NR_fork,
    __NR_futimesat,
    __NR_getdents,
    __NR_getpgrp,
    __NR_inotify_init,
    __NR_lchown,
    __NR_link,
    __NR_lstat,
    __NR_mkdir,
    __NR_mknod,
    __NR_open,
    __NR_pause,
    __NR_pipe,
    __NR_poll,
    __NR_readlink,
    __NR_rename,
    __NR_rmdir,
    __NR_select,
    __NR_signalfd,
    __NR_stat,
    __NR_symlink,
    __NR_time,
    __NR_unlink,
    __NR_utime,
    __NR_utimes,
    __NR_vfork,
    HOST_SYSCALL_LIMIT
};
/* NOLINTEND(*-reserved-identifier,cert-dcl*) */

#define HOST_INSN_MEMBERS UInt word;

/* x0 to x30, and then sp. */
static inline ULong *host_general_registers(void *registers)
{
    return &((VexGuestARM64State *)registers)->guest_X0;
}

#endif
