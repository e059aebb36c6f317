/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/audit/setup.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcfile.h"

#include "base/names.h"
#include "base/options.h"
#include "base/version.h"
#include "host/host.h"
#include "qemu/program.h"
#include "repeat/audit/verdict.h"
#include "repeat/calls.h"
#include "repeat/pin/aliases.h"
#include "symbols/image.h"

/* Read at the start: a file may be built again meanwhile, and /proc/self ends with the first
 * thread. */
static const HChar *program_build;
static const HChar *tool_build;
static ULong argument_bytes;
static ULong environment_digest;
static const HChar *variables;

/* Zero unless the program asked for it, as only then can it matter. */
static ULong directory_bytes;

/* The kind of each standard stream that the program has examined, as libc does to buffer it. */
static const HChar *const stream_names[] = {"stdin", "stdout", "stderr"};
static const HChar *stream_kinds[COUNT_OF(stream_names)];

/* By their numbers in Linux: the limits that change what a program does with memory and files. */
static const HChar *const limit_names[] = {
    [2] = "data", [3] = "stack", [7] = "files", [9] = "address space"};

/* The soft limit that the program was first told of each, or NULL if it never asked. */
static const HChar *limits[COUNT_OF(limit_names)];

static const HChar *describe_build(const HChar *version, const HChar *path)
{
    const HChar *build = "no build id";
    Elf elf;

    if (elf_map(&elf, path)) {
        const HChar *id = elf_build_id_text(&elf);

        build = id[0] ? name_printf("build %s", id)
                      : name_printf("code %016llx", elf_code_digest(&elf));
        elf_unmap(&elf);
    }
    return version ? name_printf("%s, %s", version, build) : build;
}

static ULong digest_setting(ULong digest, const HChar *setting)
{
    SizeT length = VG_(strlen)(setting);

    /* These two name folders that move, and only their lengths are likely to matter. */
    if (starts_with(setting, "TMPDIR=") || starts_with(setting, "VALGRIND_LIB=")) {
        return hash_word(digest, length);
    }
    return hash_bytes(digest, setting, length + 1);
}

/* By name, and then by value, as a name can be set twice. */
static Int order_settings(const void *first, const void *second)
{
    const HChar *a = *(const HChar *const *)first;
    const HChar *b = *(const HChar *const *)second;
    SizeT a_length = VG_(strcspn)(a, "=");
    SizeT b_length = VG_(strcspn)(b, "=");
    Int order = VG_(memcmp)(a, b, MIN(a_length, b_length));

    if (order || a_length != b_length) {
        return order ? order : ORDER(a_length, b_length);
    }
    return VG_(strcmp)(a, b);
}

static void add_variable(XArray *text, const HChar *setting)
{
    for (const HChar *at = setting; *at && *at != '='; at++) {
        if (*at > ' ' && *at <= '~' && *at != '%' && *at != '\\') {
            VG_(addBytesToXA)(text, at, 1);
        } else {
            VG_(xaprintf)(text, "%%%02X", (UInt)(UChar)*at);
        }
    }
    VG_(xaprintf)(text, "=0x%08x", (UInt)hash_word(digest_setting(HASH_START, setting), 0));
}

static const HChar *describe_variables(HChar **environment)
{
    XArray *text = array_new("tcgprof.setup", 1);
    XArray *settings = NULL;

    for (; *environment; environment++) {
        list_add(&settings, *environment);
    }
    array_sort(settings, order_settings);
    for (Word i = 0; i < array_size(settings); i++) {
        VG_(addBytesToXA)(text, " ", i > 0);
        add_variable(text, list_at(settings, i));
    }
    VG_(addBytesToXA)(text, "", 1);

    const HChar *result = name_intern(settings ? VG_(indexXA)(text, 0) : "none");

    array_free(settings);
    array_free(text);
    return result;
}

void setup_note_start(HChar **arguments, HChar **environment)
{
    program_build = describe_build(program.version, core_program_path());
    tool_build = describe_build(TCGPROF_VERSION, "/proc/self/exe");
    for (; *arguments; arguments++) {
        argument_bytes += VG_(strlen)(*arguments) + 1;
    }
    variables = describe_variables(environment);
    environment_digest = HASH_START;
    for (; *environment; environment++) {
        environment_digest = digest_setting(environment_digest, *environment);
    }
}

static const HChar *kind_of_stream(Int fd)
{
    struct vg_stat status;
    struct vki_termios settings;

    if (VG_(fstat)(fd, &status) != 0) {
        return "closed";
    }
    if (!VKI_S_ISCHR(status.mode)) {
        return "file or pipe";
    }
    return core_syscall(__NR_ioctl, fd, VKI_TCGETS, (UWord)&settings, 0, 0, 0) ? "device"
                                                                               : "terminal";
}

/* Those that were never examined have no value. */
static const HChar *describe_examined(const HChar *const *names, const HChar *const *values,
                                      UInt count)
{
    const HChar *text = NULL;

    for (UInt i = 0; i < count; i++) {
        if (values[i]) {
            text =
                name_printf("%s%s%s %s", text ? text : "", text ? ", " : "", names[i], values[i]);
        }
    }
    return text ? text : "none examined";
}

static void note_limit(const Syscall *call, Int resource_index, Int result_index)
{
    UInt resource = call->args[resource_index];
    const struct vki_rlimit *limit = call_input(call, result_index, sizeof *limit);

    if (call->result == 0 && limit && resource < COUNT_OF(limits) && limit_names[resource] &&
        !limits[resource]) {
        limits[resource] =
            limit->rlim_cur == ~0UL ? "unlimited" : name_printf("%lu", limit->rlim_cur);
    }
}

void setup_after_syscall(const Syscall *call)
{
    Bool examines = call_index(call, ARG_EXAMINED) >= 0;
    UInt fd = call_value(call, ARG_EXAMINED);

    if (examines && fd < COUNT_OF(stream_kinds) && !stream_kinds[fd]) {
        stream_kinds[fd] = kind_of_stream((Int)fd);
    }
    if (call->number == __NR_getrlimit) {
        note_limit(call, 0, 1);
    } else if (call->number == __NR_prlimit64 && call->args[0] == 0) {
        note_limit(call, 1, 3);
    }
    if (call->number == __NR_getcwd && call->result > 0 && !directory_bytes) {
        directory_bytes = call->result - 1;
    }
}

/* A guest's libc is never mapped executable, so this finds the host's. */
static const HChar *find_libc(void)
{
    Addr one;
    Int needed = VG_(am_get_segment_starts)(SkFileC, &one, 1);
    Int room = VG_ROUNDUP(needed < 0 ? -needed : 1, 64) + 64;
    Addr *starts = VG_(calloc)("tcgprof.segments", room, sizeof *starts);
    Int count = VG_(am_get_segment_starts)(SkFileC, starts, room);
    const HChar *found = NULL;

    for (Int i = 0; i < count && !found; i++) {
        const NSegment *segment = VG_(am_find_nsegment)(starts[i]);
        const HChar *path = VG_(am_get_filename)(segment);
        const HChar *name = path ? path_base(path) : "";

        if (segment->hasX && (starts_with(name, "libc.so") || starts_with(name, "libc-") ||
                              starts_with(name, "ld-musl"))) {
            found = name_intern(path);
        }
    }
    VG_(free)(starts);
    return found;
}

void verdict_each_setup(SetupVisitor *visit, void *data)
{
    const HChar *libc = find_libc();
    const HChar *directory =
        directory_bytes ? name_printf(", working directory %llu", directory_bytes) : "";

    visit(data, "program",
          program.library && program.started ? describe_build("in Unicorn", program.library)
                                             : program_build);
    visit(data, "tool", tool_build);
    visit(data, "host", HOST_NAME);
    visit(data, "valgrind", core_version());
    visit(data, "libc", libc ? describe_build(NULL, libc) : "none loaded");
    visit(data, "cpu", host_describe_cpu());
    visit(data, "options", options_describe());
    visit(data, "path-lengths",
          name_printf("program %lu, arguments %llu%s",
                      VG_(strlen)(aliases_show(core_program_path())), argument_bytes, directory));
    visit(data, "streams", describe_examined(stream_names, stream_kinds, COUNT_OF(stream_kinds)));
    visit(data, "limits", describe_examined(limit_names, limits, COUNT_OF(limits)));
    visit(data, "environment", name_printf("%016llx", environment_digest));
    visit(data, "variables", variables);
}
