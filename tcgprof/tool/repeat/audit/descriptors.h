/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is behind each of the program's file descriptors, found when it is first needed. */
#ifndef TCGPROF_REPEAT_AUDIT_DESCRIPTORS_H
#define TCGPROF_REPEAT_AUDIT_DESCRIPTORS_H

#include "host/syscall.h"

typedef enum {
    SOURCE_UNKNOWN,
    SOURCE_FILE,    /* or a device that behaves as one */
    SOURCE_MACHINE, /* a file of the kernel's that changes from run to run */
    SOURCE_RANDOM,  /* /dev/random or /dev/urandom */
    SOURCE_INSIDE,  /* a pipe, socket pair or eventfd that only this process has */
    SOURCE_OUTSIDE, /* any other pipe, socket or device */
} DescriptorKind;

DescriptorKind descriptor_source(Int fd);

/* SOURCE_UNKNOWN if the call reads from none. */
DescriptorKind descriptor_read_by(const Syscall *call);

void descriptors_after_syscall(const Syscall *call);

/* The tool has put a pipe of its own there. */
void descriptor_is_inside(Int fd);

/* From now on another process has them too. */
void descriptors_shared(void);

#endif
