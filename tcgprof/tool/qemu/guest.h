/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which file and function a guest address belongs to, at the time it is translated. */
#ifndef TCGPROF_QEMU_GUEST_H
#define TCGPROF_QEMU_GUEST_H

#include "qemu/guest-file.h"

typedef struct {
    Function *function; /* NULL in system mode where no symbol is known */
    const HChar *file;
    ULong address; /* the file's own, if there is a file */
    UInt machine;  /* the file's; 0 without one */
    Bool is_entry;
} GuestPlace;

/* Reads --guest-image, or refuses it. */
void guest_start(void);

/*
 * In user mode, `base` is the host address of guest address zero. Mappings are looked at afresh
 * for an instruction that starts a TB.
 */
GuestPlace guest_locate(ULong pc, Addr base, Bool starts_tb);

/*
 * In user mode, the file that is mapped at a host address, and its own address for that; or NULL.
 */
GuestFile *guest_file_at(Addr host, ULong *address);

/*
 * For kernel code: the address at which --guest-image names what is at `pc`, which can be physical.
 */
ULong guest_virtual(ULong pc);

/* For guest code that is in no file. */
Function *guest_anonymous_function(void);

/* GuestFile, for each that was read. */
const XArray *guest_files(void);

/* Forgets what has been counted for each. */
void guest_files_zero(void);
/*
 * QEMU copies the parts of a guest's mapping that fill no whole page of the host's, with pread.
 * This says that a range will hold such a copy, from that offset of an open file; or with -1, none.
 * Returns the file if it is an ELF file.
 */
const GuestFile *guest_file_copied(Range range, Int fd, ULong offset);

/* The program is mapping a file, which may be one that has changed since it was read. */
void guest_file_mapped(void);

#endif
