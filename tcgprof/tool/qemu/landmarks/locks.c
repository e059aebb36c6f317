/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What keeps the other vCPUs waiting: an atomic that stops them all, and the big lock. */
#include "pub_tool_threadstate.h"

#include "base/names.h"
#include "qemu/landmarks/kinds.h"
#include "qemu/program.h"

static ULong find_step_atomic(Elf *elf)
{
    (void)elf;
    return program.step_atomic;
}

static const Landmark exclusive_landmarks[] = {
    {"cpu_exec_step_atomic", "atomic that stops every thread", .find = find_step_atomic},
    {NULL},
};

CauseKind exclusive_kind = {
    .name = "exclusive",
    .landmarks = exclusive_landmarks,
    .not_in_unicorn = "an engine of Unicorn's has one vCPU.",
};

/* Where each thread last asked for the lock. */
static const HChar **place_of(ThreadId tid)
{
    static const HChar **places;

    places = places ? places : VG_(calloc)("tcgprof.lockers", VG_N_THREADS, sizeof *places);
    return &places[tid];
}

static void ask_for_lock(LandmarkCall *call)
{
    const HChar *file = (const HChar *)landmark_argument(call, 0);

    *place_of(call->tid) =
        name_printf("%s:%d", file + VG_(strspn)(file, "./"), (Int)landmark_argument(call, 1));
}

static void take_lock(LandmarkCall *call)
{
    call->label = *place_of(call->tid);
}

/* A wait on a condition gives the lock up too, but nothing runs in that thread meanwhile. */
static const Landmark lock_landmarks[] = {
    {"bql_lock_impl", .covers = COVERS_AFTERMATH, .reads_arguments = True, .entered = ask_for_lock,
     .left = take_lock},
    {"bql_unlock", .covers = COVERS_AFTERMATH},
    {NULL},
};

CauseKind big_lock_kind = {
    .name = "big-lock",
    .landmarks = lock_landmarks,
    .since = "9.0",
    .not_in_unicorn = "Unicorn has no big lock.",
    .not_in_user_mode = "user mode has no big lock.",
};
