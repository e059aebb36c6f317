/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What a TB's flags say of the guest's CPU. They are known for x86 and Arm, and in part for RISC-V.
 */
#ifndef TCGPROF_QEMU_TARGET_H
#define TCGPROF_QEMU_TARGET_H

#include "qemu/layout.h"
#include "symbols/place.h"

/* A set of these is the levels that a function was translated for. */
enum {
    PRIVILEGE_KERNEL = 1,
    PRIVILEGE_USER = 2,
    PRIVILEGE_UNKNOWN = 4,
};

/* The instruction set, by the name that it has in a profile; "-" on other targets. */
const HChar *target_mode(const TbContents *contents);

/* Makes the offsets of a TB's instructions count bytes. AVR's insn_start counts words. */
void target_scale_offsets(TbContents *contents);

/* In system mode. */
UInt target_privilege(UInt flags);
void target_note_privilege(const Function *function, UInt privilege);
UInt target_privileges_of(const Function *function);

/* The mnemonic, if this is an instruction with which a guest says that it spins; else NULL. */
const HChar *target_spin_hint(const UChar *bytes, UInt length);

/* Whether an x86 guest has run 64-bit code. */
Bool target_has_long_mode(void);

#endif
