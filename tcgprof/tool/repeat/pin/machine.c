/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/pin/machine.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_seqmatch.h"

#include "base/options.h"
#include "repeat/audit/kernel-files.h"
#include "repeat/audit/noise.h"
#include "repeat/calls.h"
#include "repeat/pin/ids.h"
#include "repeat/pin/maps.h"

enum {
    CPU_COUNT = 4,
    CPU_MASK = (1 << CPU_COUNT) - 1,
    MEMORY_KB = 16 << 20,
    FREE_KB = 12 << 20,
};

typedef enum {
    PIN_ALWAYS,
    PIN_AT_START, /* of QEMU, so that the guest still sees the truth */
    PIN_IF_FULL
} PinTime;

/* Appends the pinned text to `out`, given the real one, which it may overwrite. */
typedef void Rewriter(XArray *out, HChar *real);

typedef struct {
    const HChar *pattern;
    PinTime when;
    Rewriter *rewrite;
} PinnedFile;

/* libnuma wants only these lines. */
static void rewrite_status(XArray *out, HChar *real)
{
    Bool full = options.deterministic == DETERMINISTIC_FULL;
    HChar *rest;

    if (full) {
        VG_(xaprintf)(out, "Cpus_allowed:\t%x\n", (UInt)CPU_MASK);
    }
    for (HChar *line = VG_(strtok_r)(real, "\n", &rest); line;
         line = VG_(strtok_r)(NULL, "\n", &rest)) {
        if (starts_with(line, "Mems_allowed") || (!full && starts_with(line, "Cpus_allowed"))) {
            VG_(xaprintf)(out, "%s\n", line);
        }
    }
}

static void rewrite_node_memory(XArray *out, HChar *real)
{
    Long node = starts_with(real, "Node ") ? VG_(strtoll10)(real + VG_(strlen)("Node "), NULL) : 0;

    VG_(xaprintf)(out, "Node %lld MemTotal: %d kB\n", node, MEMORY_KB);
    VG_(xaprintf)(out, "Node %lld MemFree: %d kB\n", node, FREE_KB);
}

static void rewrite_memory(XArray *out, HChar *real)
{
    (void)real;
    VG_(xaprintf)
    (out, "MemTotal:       %d kB\nMemFree:        %d kB\nMemAvailable:   %d kB\n", MEMORY_KB,
     FREE_KB, FREE_KB);
    VG_(xaprintf)(out, "Buffers:               0 kB\nCached:                0 kB\n");
    VG_(xaprintf)(out, "SwapTotal:             0 kB\nSwapFree:              0 kB\n");
}

static void rewrite_cpu_list(XArray *out, HChar *real)
{
    (void)real;
    VG_(xaprintf)(out, "0-%d\n", CPU_COUNT - 1);
}

static const PinnedFile pinned_files[] = {
    {"/proc/self/maps", PIN_ALWAYS, maps_rewrite},
    {"/proc/self/task/*/maps", PIN_ALWAYS, maps_rewrite},
    {"/proc/self/status", PIN_AT_START, rewrite_status},
    {"/sys/devices/system/node/node*/meminfo", PIN_AT_START, rewrite_node_memory},
    {"/proc/meminfo", PIN_IF_FULL, rewrite_memory},
    {"/sys/devices/system/cpu/online", PIN_IF_FULL, rewrite_cpu_list},
    {"/sys/devices/system/cpu/possible", PIN_IF_FULL, rewrite_cpu_list},
    {"/sys/devices/system/cpu/present", PIN_IF_FULL, rewrite_cpu_list},
};

static const PinnedFile *find_pinned(const HChar *path)
{
    const Bool applies[] = {
        [PIN_ALWAYS] = True,
        [PIN_AT_START] = qemu_is_starting(),
        [PIN_IF_FULL] = options.deterministic == DETERMINISTIC_FULL,
    };

    for (UInt i = 0; options.deterministic != DETERMINISTIC_NO && i < COUNT_OF(pinned_files); i++) {
        if (applies[pinned_files[i].when] && VG_(string_match)(pinned_files[i].pattern, path)) {
            return &pinned_files[i];
        }
    }
    return NULL;
}

/* Leaves the descriptor's position as it is. */
static XArray *read_text(Int fd)
{
    XArray *text = array_new("tcgprof.machine", 1);
    HChar buffer[4096];
    Long size;

    while ((size = core_syscall(__NR_pread64, fd, (UWord)buffer, sizeof buffer, array_size(text), 0,
                                0)) > 0) {
        VG_(addBytesToXA)(text, buffer, size);
    }
    VG_(addBytesToXA)(text, "", 1);
    return text;
}

static void replace_file(Int fd, const XArray *text)
{
    const UWord close_on_exec = 02000000;
    UWord flags = core_syscall(__NR_fcntl, fd, VKI_F_GETFD, 0, 0, 0, 0) ? close_on_exec : 0;
    Word size = array_size(text);
    Long copy = core_syscall(__NR_memfd_create, (UWord) "tcgprof", 0, 0, 0, 0, 0);

    if (copy < 0) {
        return;
    }
    if (size > 0 &&
        core_syscall(__NR_pwrite64, copy, (UWord)VG_(indexXA)(text, 0), size, 0, 0, 0) == size) {
        core_syscall(__NR_dup3, copy, fd, flags, 0, 0, 0);
    }
    VG_(close)((Int)copy);
}

void machine_pin_file(Int fd)
{
    const HChar *path = kernel_file_path(fd);
    const PinnedFile *file = path ? find_pinned(path) : NULL;

    if (!file) {
        return;
    }

    XArray *real = read_text(fd);
    XArray *text = array_new("tcgprof.machine", 1);

    /* A descriptor that cannot be read, as with O_PATH, stays as it is. */
    if (array_size(real) > 1) {
        file->rewrite(text, VG_(indexXA)(real, 0));
        replace_file(fd, text);
    }
    array_free(text);
    array_free(real);
}

Bool machine_before_syscall(Syscall *call)
{

    if (call->number != __NR_sched_getaffinity && call->number != __NR_sched_setaffinity) {
        return False;
    }
    /* The kernel is left to refuse a process that does not exist. */
    if (core_syscall(__NR_sched_getscheduler, ids_to_real((Int)call->args[0]), 0, 0, 0, 0, 0) < 0) {
        return False;
    }
    if (call->number == __NR_sched_setaffinity) {
        /* The CPUs that it names need not exist. */
        return call_input(call, 2, 1) &&
               call_answer(call, *(const UChar *)call->args[2] & CPU_MASK ? 0 : -VKI_EINVAL);
    }
    if (!call_output(call, 2, sizeof(UWord)) || (UInt)call->args[1] < sizeof(UWord)) {
        return False;
    }
    *(UWord *)call->args[2] = CPU_MASK;
    return call_answer(call, sizeof(UWord));
}

void machine_after_syscall(Syscall *call)
{
    struct vki_statfs *system = (struct vki_statfs *)call_value(call, ARG_STATFS);

    if (system && call->result == 0) {
        system->f_bfree = system->f_bavail = system->f_blocks / 2;
        system->f_ffree = system->f_files / 2;
    }
    if (call->number == __NR_sysinfo && call->result == 0) {
        struct vki_sysinfo *info = (struct vki_sysinfo *)call->args[0];

        *info = (struct vki_sysinfo){.uptime = info->uptime,
                                     .totalram = MEMORY_KB * 1024UL,
                                     .freeram = FREE_KB * 1024UL,
                                     .procs = 1,
                                     .mem_unit = 1};
    }
    /* The number of the CPU, and of its node. */
    for (UInt i = 0; call->number == __NR_getcpu && call->result == 0 && i < 2; i++) {
        if (call->args[i]) {
            *(UInt *)call->args[i] = 0;
        }
    }
}
