/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "control/binfmt.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_vkiscnums.h"

#include "base/names.h"
#include "base/options.h"
#include "valgrind/core.h"
#include "valgrind/root.h"
#include "valgrind/threads.h"

/* The same folder that the program sees; "/proc/" itself would lead to the outer root's. */
#define FOLDER "/./proc/sys/fs/binfmt_misc"
#define OPTION "--tcgprof-binfmt"

enum {
    HANDLER_BYTES = 2048,
    EXECUTABLE = 1,
    WAIT_FOR_ANY_KIND = 0x40000000,
    MIPS_ABI_N32 = 0x20,
    ELF32_FLAGS_OFFSET = 36,
};

/* QEMU's names for user-mode targets, for little-endian and big-endian programs. */
static const struct {
    UShort machine;
    UChar word_bytes;
    const HChar *names[2];
} targets[] = {
    {2, 4, {NULL, "sparc"}},
    {3, 4, {"i386"}},
    {4, 4, {NULL, "m68k"}},
    {8, 4, {"mipsel", "mips"}},
    {8, 8, {"mips64el", "mips64"}},
    {15, 4, {NULL, "hppa"}},
    {18, 4, {NULL, "sparc32plus"}},
    {20, 4, {NULL, "ppc"}},
    {21, 8, {"ppc64le", "ppc64"}},
    {22, 8, {NULL, "s390x"}},
    {40, 4, {"arm", "armeb"}},
    {42, 4, {"sh4", "sh4eb"}},
    {43, 8, {NULL, "sparc64"}},
    {62, 8, {"x86_64"}},
    {92, 4, {NULL, "or1k"}},
    {94, 4, {"xtensa", "xtensaeb"}},
    {164, 4, {"hexagon"}},
    {183, 8, {"aarch64", "aarch64_be"}},
    {189, 4, {"microblazeel", "microblaze"}},
    {243, 4, {"riscv32"}},
    {243, 8, {"riscv64"}},
    {258, 8, {"loongarch64"}},
    {0x9026, 8, {"alpha"}},
};

static XArray *remembered; /* the text of each handler's file */

static const HChar *target_of(Elf *elf)
{
    if (elf->machine == ELF_MACHINE_MIPS && elf->word_bytes == 4 &&
        elf_number(elf, elf->file, ELF32_FLAGS_OFFSET, 4) & MIPS_ABI_N32) {
        return elf->big_endian ? "mipsn32" : "mipsn32el";
    }
    for (UInt i = 0; i < COUNT_OF(targets); i++) {
        if (targets[i].machine == elf->machine && targets[i].word_bytes == elf->word_bytes) {
            return targets[i].names[elf->big_endian];
        }
    }
    return NULL;
}

static Bool is_program(const HChar *path, Side side)
{
    struct vg_stat status;
    Side before = root_choose_side(side);
    Bool found = !sr_isError(VG_(stat)(path, &status)) && VKI_S_ISREG(status.mode) &&
                 core_syscall(__NR_faccessat, VKI_AT_FDCWD, (UWord)path, EXECUTABLE, 0, 0, 0) == 0;

    root_choose_side(before);
    return found;
}

Emulator binfmt_from_qemu_dir(Bytes file)
{
    const HChar *place = options_last_value("--qemu-dir");
    Elf elf;
    const HChar *target = place && elf_open(&elf, file) ? target_of(&elf) : NULL;

    if (!target) {
        return (Emulator){0};
    }
    const HChar *name = name_printf("qemu-%s", target);
    const HChar *paths[] = {name_printf("%s/%s", place, name),
                            name_printf("%s/%s-static", place, name), place};
    for (UInt i = 0; i < COUNT_OF(paths); i++) {
        if (is_program(paths[i], SIDE_OUTSIDE)) {
            return (Emulator){paths[i], name, .preserves_argv0 = True, .is_outside = True};
        }
    }
    return (Emulator){0};
}

static const HChar *read_handler(const HChar *name)
{
    HChar text[HANDLER_BYTES];
    Int fd = VG_(fd_open)(name_printf(FOLDER "/%s", name), VKI_O_RDONLY, 0);
    Int size = fd < 0 ? 0 : VG_(read)(fd, text, sizeof text);

    if (fd >= 0) {
        VG_(close)(fd);
    }
    return name_prefix(text, MAX(size, 0));
}

/* False if binfmt_misc is not mounted where the program is. */
static Bool read_handlers(XArray **handlers)
{
    const HChar *status = read_handler("status");
    Int fd = starts_with(status, "enabled") ? VG_(fd_open)(FOLDER, VKI_O_RDONLY, 0) : -1;
    struct vki_dirent64 entries[8];

    for (Int size; fd >= 0 && (size = VG_(getdents64)(fd, entries, sizeof entries)) > 0;) {
        for (Int at = 0; at < size;) {
            const struct vki_dirent64 *entry = (const void *)((const HChar *)entries + at);
            const HChar *text = read_handler(entry->d_name);

            if (starts_with(text, "enabled\ninterpreter ")) {
                list_add(handlers, text);
            }
            at += entry->d_reclen;
        }
    }
    if (fd >= 0) {
        VG_(close)(fd);
    }
    return status[0] != '\0';
}

/* The caller frees the list. */
static XArray *handlers_now(void)
{
    XArray *handlers = NULL;
    Side before = root_choose_side(SIDE_INSIDE);
    Bool is_mounted = read_handlers(&handlers);

    root_choose_side(before);
    return is_mounted   ? handlers
           : remembered ? VG_(cloneXA)("tcgprof.list", remembered)
                        : options_values(OPTION);
}

void binfmt_remember(void)
{
    XArray *handlers = handlers_now();

    array_free(remembered);
    remembered = handlers;
}

void binfmt_hand_down(void)
{
    for (Word i = 0; i < array_size(remembered); i++) {
        options_pass_on(name_printf(OPTION "=%s", (const HChar *)list_at(remembered, i)));
    }
}

void binfmt_start(void)
{
    remembered = options_values(OPTION);
}

/* The rest of the line that begins with `name`; empty if there is none. */
static const HChar *field(const HChar *handler, const HChar *name)
{
    const HChar *line = VG_(strstr)(handler, name_printf("\n%s", name));
    const HChar *value = line ? line + 1 + VG_(strlen)(name) : "";

    return name_prefix(value, VG_(strcspn)(value, "\n"));
}

static UInt hex_byte(const HChar *digits)
{
    return VG_(strtoull16)(name_prefix(digits, 2), NULL);
}

static Bool matches(const HChar *handler, const HChar *path, Bytes file)
{
    const HChar *magic = field(handler, "magic ");
    const HChar *mask = field(handler, "mask ");
    SizeT offset = VG_(strtoull10)(field(handler, "offset "), NULL);

    if (!magic[0]) {
        return VG_STREQ(VG_(strrchr)(path, '.'), field(handler, "extension "));
    }
    for (SizeT i = 0; magic[2 * i]; i++) {
        UInt byte = offset + i < file.size ? file.data[offset + i] : 0;

        if ((byte ^ hex_byte(magic + 2 * i)) & (mask[0] ? hex_byte(mask + 2 * i) : 0xff)) {
            return False;
        }
    }
    return True;
}

Emulator binfmt_from_kernel(const HChar *path, Bytes file)
{
    XArray *handlers = handlers_now();
    Emulator emulator = {0};

    for (Word i = 0; i < array_size(handlers) && !emulator.path; i++) {
        const HChar *handler = list_at(handlers, i);
        const HChar *interpreter = field(handler, "interpreter ");
        const HChar *flags = field(handler, "flags: ");

        if (matches(handler, path, file)) {
            emulator = (Emulator){
                interpreter,
                interpreter,
                .preserves_argv0 = VG_(strchr)(flags, 'P') != NULL,
                .opens_program = VG_(strchr)(flags, 'O') != NULL,
                .gains_privileges = VG_(strchr)(flags, 'C') != NULL,
                .is_outside = VG_(strchr)(flags, 'F') && is_program(interpreter, SIDE_OUTSIDE),
            };
        }
    }
    array_free(handlers);
    return emulator;
}

/* The status of a child that has ended or stopped. */
static Int status_of(Long child)
{
    Int status = -1;

    if (child > 0) {
        core_syscall(__NR_wait4, child, (UWord)&status, WAIT_FOR_ANY_KIND, 0, 0, 0);
    }
    return status;
}

/* A traced process stops once its execve has worked, before its first instruction. */
static Bool stops_after_exec(const HChar *path)
{
    Long child = core_syscall(__NR_clone, 0, 0, 0, 0, 0, 0);

    if (child == 0) {
        const HChar *arguments[] = {path, NULL};
        const ULong trap = SIGNAL_BIT(VKI_SIGTRAP);

        core_syscall(__NR_rt_sigprocmask, VKI_SIG_UNBLOCK, (UWord)&trap, 0, sizeof trap, 0, 0);
        if (core_syscall(__NR_ptrace, VKI_PTRACE_TRACEME, 0, 0, 0, 0, 0) == 0) {
            core_syscall(__NR_execve, (UWord)path, (UWord)arguments, (UWord)(arguments + 1), 0, 0,
                         0);
        }
        core_syscall(__NR_exit, 1, 0, 0, 0, 0, 0);
    }
    Bool has_stopped = (status_of(child) & 0xff) == 0x7f;
    if (has_stopped) {
        core_syscall(__NR_kill, child, VKI_SIGKILL, 0, 0, 0, 0);
        status_of(child);
    }
    return has_stopped;
}

/* An execve makes its process send SIGCHLD. So a child that sends none stands between us. */
Bool binfmt_kernel_runs(const HChar *path)
{
    Long child = core_syscall(__NR_clone, 0, 0, 0, 0, 0, 0);

    if (child == 0) {
        core_syscall(__NR_exit, !stops_after_exec(path), 0, 0, 0, 0, 0);
    }
    return status_of(child) == 0;
}
