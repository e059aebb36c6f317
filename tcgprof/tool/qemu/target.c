/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/target.h"

#include "qemu/program.h"
#include "symbols/image.h"
#include "valgrind/core.h"

/* x86's HF_ bits, and Arm's TBFLAG_ANY and TBFLAG_AM32, as they are from 7.2 to 11.1. */
enum {
    HF_CPL_MASK = 3,
    HF_CS32_MASK = 1 << 4,
    HF_CS64_MASK = 1 << 15,
    TBFLAG_MMUIDX_SHIFT = 4,
    TBFLAG_MMUIDX_MASK = 15,
    TBFLAG_THUMB = 1 << 23, /* in cs_base */
    RISCV_MODE_MASK = 3,    /* of the MMU index, which the flags begin with */
};

/* In Unicorn, all of Arm's are in the flags. */
enum {
    UNICORN_THUMB = 1 << 8,
    UNICORN_AARCH64_STATE_BIT = 31,
};

typedef struct {
    const HChar *text; /* only QEMUs for this target hold it */
    Bool is_x86;
    Bool is_arm;
    Bool is_riscv;
    Bool counts_words;
    UInt e20_0; /* the ARMMMUIdx of EL0 under a kernel in EL2; under one in EL1 it is 0 */
} Family;

static const Family families[] = {
    {"GCSCR_EL1", .is_arm = True, .e20_0 = 5}, /* guarded control stacks moved the indexes */
    {"CPACR", .is_arm = True, .e20_0 = 1},
    {"qemu64", .is_x86 = True},
    {"zihintpause", .is_riscv = True},
    {"avr6-avr-cpu", .counts_words = True},
    {NULL},
};

typedef struct {
    VgHashNode node; /* keyed by the function */
    UInt privileges;
} Privileges;

static VgHashTable *privileges;
static Bool has_long_mode;

static const Family *unicorn_family(const HChar *target)
{
    static const Family x86 = {.is_x86 = True};
    static const Family arm = {.is_arm = True};

    return VG_STREQ(target, "x86_64") ? &x86
           : VG_STREQ(target, "arm") || VG_STREQ(target, "aarch64")
               ? &arm
               : &families[COUNT_OF(families) - 1];
}

static Bool is_aarch64(UInt flags)
{
    return flags >> (program.library ? UNICORN_AARCH64_STATE_BIT : 0) & 1;
}

static const Family *family(void)
{
    static const Family *found;
    ElfSection rodata;
    Elf elf;

    if (program.library) {
        return unicorn_family(program_target_name());
    }
    if (found) {
        return found;
    }
    found = &families[COUNT_OF(families) - 1];
    if (!elf_map(&elf, core_program_path())) {
        return found;
    }
    if (elf_find_section(&elf, ".rodata", &rodata)) {
        found = families;
        while (found->text && !bytes_find(rodata.bytes, rodata.bytes.data, found->text)) {
            found++;
        }
    }
    elf_unmap(&elf);
    return found;
}

void target_scale_offsets(TbContents *contents)
{
    for (UInt i = 0; family()->counts_words && i < contents->insn_count; i++) {
        contents->insns[i].guest_offset *= 2;
    }
}

const HChar *target_mode(const TbContents *contents)
{
    if (family()->is_x86) {
        return contents->flags & HF_CS64_MASK   ? "x86-64"
               : contents->flags & HF_CS32_MASK ? "i386"
                                                : "i8086";
    }
    if (family()->is_arm) {
        Bool is_thumb = program.library ? (contents->flags & UNICORN_THUMB) != 0
                                        : (contents->cs_base & TBFLAG_THUMB) != 0;

        return is_aarch64(contents->flags) ? "aarch64" : is_thumb ? "thumb" : "arm";
    }
    return "-";
}

UInt target_privilege(UInt flags)
{
    UInt mmu_index = flags >> TBFLAG_MMUIDX_SHIFT & TBFLAG_MMUIDX_MASK;

    if (family()->is_x86) {
        has_long_mode |= (flags & HF_CS64_MASK) != 0;
        return (flags & HF_CPL_MASK) == HF_CPL_MASK ? PRIVILEGE_USER : PRIVILEGE_KERNEL;
    }
    if (program.library) {
        return PRIVILEGE_UNKNOWN;
    }
    if (family()->is_riscv) {
        return flags & RISCV_MODE_MASK ? PRIVILEGE_KERNEL : PRIVILEGE_USER;
    }
    if (family()->is_arm && is_aarch64(flags)) {
        return mmu_index == 0 || mmu_index == family()->e20_0 ? PRIVILEGE_USER : PRIVILEGE_KERNEL;
    }
    /* In 32-bit state, the other indexes mean one thing on a Cortex-A and another on a Cortex-M. */
    return family()->is_arm && mmu_index == 0 ? PRIVILEGE_USER : PRIVILEGE_UNKNOWN;
}

void target_note_privilege(const Function *function, UInt privilege)
{
    privileges = privileges ? privileges : VG_(HT_construct)("tcgprof.privileges");

    Privileges *known = VG_(HT_lookup)(privileges, (UWord)function);

    if (!known) {
        known = VG_(perm_malloc)(sizeof *known, vg_alignof(Privileges));
        *known = (Privileges){.node.key = (UWord)function};
        VG_(HT_add_node)(privileges, known);
    }
    known->privileges |= privilege;
}

UInt target_privileges_of(const Function *function)
{
    const Privileges *known = privileges ? VG_(HT_lookup)(privileges, (UWord)function) : NULL;

    return known ? known->privileges : 0;
}

const HChar *target_spin_hint(const UChar *bytes, UInt length)
{
    UInt word = 0;

    if (length != 2 && length != 4) {
        return NULL;
    }
    for (UInt i = length; i-- > 0;) {
        word = word << 8 | bytes[i];
    }
    switch (word) {
    case 0x90f3:
        return family()->is_x86 ? "pause" : NULL;
    case 0x0100000f:
        return family()->is_riscv ? "pause" : NULL;
    case 0xd503203f: /* A64, A32 and Thumb */
    case 0xe320f001:
    case 0xbf10:
        return family()->is_arm ? "yield" : NULL;
    case 0xd503205f:
    case 0xe320f002:
    case 0xbf20:
        return family()->is_arm ? "wfe" : NULL;
    default:
        return NULL;
    }
}

Bool target_has_long_mode(void)
{
    return has_long_mode;
}
