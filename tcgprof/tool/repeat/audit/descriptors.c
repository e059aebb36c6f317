/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/audit/descriptors.h"

#include "pub_tool_libcfile.h"

#include "repeat/audit/kernel-files.h"
#include "repeat/calls.h"

/* The minor numbers of the kernel's memory devices. */
enum {
    MEMORY_DEVICES = 1,
    DEVICE_RANDOM = 8,
    DEVICE_URANDOM = 9,
};

/* A DescriptorKind by descriptor. Higher ones are examined each time. */
static UChar sources[4096];

static void set_source(UWord fd, DescriptorKind source)
{
    if ((UInt)fd < COUNT_OF(sources)) {
        sources[(UInt)fd] = source;
    }
}

static DescriptorKind known_source(UWord fd)
{
    return (UInt)fd < COUNT_OF(sources) ? sources[(UInt)fd] : SOURCE_UNKNOWN;
}

static DescriptorKind examine(Int fd)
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
        const HChar *path = kernel_file_path(fd);

        return path && !kernel_file_is_steady(path) ? SOURCE_MACHINE : SOURCE_FILE;
    }
    return SOURCE_OUTSIDE;
}

DescriptorKind descriptor_source(Int fd)
{
    DescriptorKind source = known_source(fd);

    if (source == SOURCE_UNKNOWN) {
        source = examine(fd);
        set_source(fd, source);
    }
    return source;
}

DescriptorKind descriptor_read_by(const Syscall *call)
{
    Int index = call_index(call, ARG_SOURCE);

    return index < 0 ? SOURCE_UNKNOWN : descriptor_source((Int)call->args[index]);
}

/* Whether the call may have passed descriptors to another process. */
static Bool sends_rights(const Syscall *call)
{
    const struct vki_msghdr *message = (const void *)call_value(call, ARG_MESSAGE);

    return message && call_index(call, ARG_SINK) >= 0 &&
           (call_index(call, ARG_COUNT) >= 0 || message->msg_controllen > 0) &&
           descriptor_source((Int)call_value(call, ARG_SINK)) == SOURCE_OUTSIDE;
}

void descriptors_after_syscall(const Syscall *call)
{
    const Int *pair = (const Int *)call_value(call, ARG_PAIR);
    DescriptorKind copied = known_source(call->args[0]);
    UInt closed = call_value(call, ARG_CLOSED);
    UInt last = MIN(MAX(closed, (UInt)call_value(call, ARG_LAST)), COUNT_OF(sources));

    if (call->result < 0) {
        return;
    }
    while (call_index(call, ARG_CLOSED) >= 0 && closed <= last) {
        set_source(closed++, SOURCE_UNKNOWN);
    }
    if (pair) {
        set_source(pair[0], SOURCE_INSIDE);
        set_source(pair[1], SOURCE_INSIDE);
    } else if (syscall_info(call)->returns == RETURNS_COPY) {
        set_source(call->result, copied);
    } else if (syscall_info(call)->returns == RETURNS_PRIVATE) {
        set_source(call->result, SOURCE_INSIDE);
    } else if (call_index(call, ARG_WATCHED) >= 0 &&
               descriptor_source((Int)call_value(call, ARG_WATCHED)) != SOURCE_INSIDE) {
        set_source(call->args[0], SOURCE_OUTSIDE);
    } else if (sends_rights(call)) {
        descriptors_shared();
    }
}

void descriptor_is_inside(Int fd)
{
    set_source(fd, SOURCE_INSIDE);
}

void descriptors_shared(void)
{
    for (UInt fd = 0; fd < COUNT_OF(sources); fd++) {
        if (sources[fd] == SOURCE_INSIDE) {
            sources[fd] = SOURCE_OUTSIDE;
        }
    }
}
