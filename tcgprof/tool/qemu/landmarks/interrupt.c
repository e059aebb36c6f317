/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Interrupts and exceptions that are delivered to the guest. Each target has its own way. */
#include "base/names.h"
#include "qemu/landmarks/kinds.h"

static const HChar *const x86_exceptions[] = {
    "#DE", "#DB", "NMI", "#BP", "#OF", "#BR", "#UD", "#NM", "#DF", NULL,
    "#TS", "#NP", "#SS", "#GP", "#PF", NULL,  "#MF", "#AC", "#MC", "#XM",
};

/* By the EXCP_ macros of target/arm/cpu.h, which debug info does not hold. */
static const HChar *const arm_exceptions[] = {
    [1] = "UDEF", [2] = "SWI",   [3] = "PREFETCH_ABORT", [4] = "DATA_ABORT", [5] = "IRQ",
    [6] = "FIQ",  [7] = "BKPT",  [8] = "EXCEPTION_EXIT", [11] = "HVC",       [12] = "HYP_TRAP",
    [13] = "SMC", [14] = "VIRQ", [15] = "VFIQ",          [16] = "SEMIHOST",
};

static void name_x86(LandmarkCall *call)
{
    UInt vector = landmark_argument(call, 1);
    Bool is_software = (UInt)landmark_argument(call, 2) != 0;
    Bool is_hardware = (UInt)landmark_argument(call, 5) != 0;
    const HChar *name = vector < COUNT_OF(x86_exceptions) ? x86_exceptions[vector] : NULL;

    call->label = is_hardware   ? name_printf("IRQ vector 0x%02x", vector)
                  : is_software ? name_printf("int 0x%02x", vector)
                  : name        ? name_printf("exception 0x%02x %s", vector, name)
                                : name_printf("exception 0x%02x", vector);
}

static void name_arm(LandmarkCall *call)
{
    UInt index = landmark_member(call, MEMBER_EXCEPTION_INDEX, landmark_argument(call, 0));
    const HChar *name = index < COUNT_OF(arm_exceptions) ? arm_exceptions[index] : NULL;

    call->label =
        name ? name_printf("exception %u %s", index, name) : name_printf("exception %u", index);
}

static const Landmark landmarks[] = {
    {"do_interrupt_all", .is_optional = True, .reads_arguments = True, .entered = name_x86,
     .needed_with = "x86_cpu_do_interrupt"},
    {"arm_cpu_do_interrupt", .is_optional = True, .reads_arguments = True, .entered = name_arm},
    {"arm_v7m_cpu_do_interrupt", .is_optional = True, .reads_arguments = True, .entered = name_arm},
    {NULL},
};

CauseKind interrupt_kind = {
    .name = "interrupt",
    .landmarks = landmarks,
    .not_in_unicorn = "Unicorn gives exceptions to its hooks.",
    .not_in_user_mode = "user mode has no interrupts.",
    .none_found =
        "this QEMU has no symbol do_interrupt_all or arm_cpu_do_interrupt. Use a build for "
        "x86 or Arm that is not stripped.",
};
