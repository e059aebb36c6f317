/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/audit/descriptors.h"

#include "pub_tool_libcfile.h"

/* The minor numbers of the kernel's memory devices. */
enum {
    MEMORY_DEVICES = 1,
    DEVICE_RANDOM = 8,
    DEVICE_URANDOM = 9,
};

/* A Source by descriptor. Higher ones are examined each time. */
static UChar sources[4096];

static void set_source(UWord fd, Source source)
{
    if ((UInt)fd < COUNT_OF(sources)) {
        sources[(UInt)fd] = source;
    }
}

static Source known_source(UWord fd)
{
    return (UInt)fd < COUNT_OF(sources) ? sources[(UInt)fd] : SOURCE_UNKNOWN;
}

static Source examine(Int fd)
{
    struct vg_stat status;

    if (VG_(fstat)(fd, &status) != 0) {
        return SOURCE_UNKNOWN;
    }
    if (VKI_S_ISCHR(status.mode) && status.rdev >> 8 == MEMORY_DEVICES) {
        UInt minor = status.rdev & 0xff;

        return minor == DEVICE_RANDOM || minor == DEVICE_URANDOM ? SOURCE_RANDOM : SOURCE_FILE;
    }
    if (VKI_S_ISREG(status.mode) || VKI_S_ISDIR(status.mode) || VKI_S_ISBLK(status.mode)) {
        return SOURCE_FILE;
    }
    return SOURCE_OUTSIDE;
}

Source descriptor_source(Int fd)
{
    Source source = known_source(fd);

    if (source == SOURCE_UNKNOWN) {
        source = examine(fd);
        set_source(fd, source);
    }
    return source;
}

static void set_pair(UWord address)
{
    set_source(((const Int *)address)[0], SOURCE_INSIDE);
    set_source(((const Int *)address)[1], SOURCE_INSIDE);
}

void descriptors_after_syscall(const Syscall *call)
{
    if (call->result < 0) {
        return;
    }
    switch (call->number) {
    case __NR_close:
        set_source(call->args[0], SOURCE_UNKNOWN);
        break;
    case __NR_close_range:
        for (UInt fd = call->args[0]; fd <= (UInt)call->args[1] && fd < COUNT_OF(sources); fd++) {
            set_source(fd, SOURCE_UNKNOWN);
        }
        break;
    case __NR_dup:
    case __NR_dup2:
    case __NR_dup3:
        set_source(call->result, known_source(call->args[0]));
        break;
    case __NR_pipe:
    case __NR_pipe2:
        set_pair(call->args[0]);
        break;
    case __NR_socketpair:
        set_pair(call->args[3]);
        break;
    case __NR_eventfd:
    case __NR_eventfd2:
    case __NR_epoll_create:
    case __NR_epoll_create1:
        set_source(call->result, SOURCE_INSIDE);
        break;
    case __NR_epoll_ctl:
        if (descriptor_source((Int)call->args[2]) != SOURCE_INSIDE) {
            set_source(call->args[0], SOURCE_OUTSIDE);
        }
        break;
    default:
        break;
    }
}

void descriptors_forked(void)
{
    for (UInt fd = 0; fd < COUNT_OF(sources); fd++) {
        if (sources[fd] == SOURCE_INSIDE) {
            sources[fd] = SOURCE_OUTSIDE;
        }
    }
}
