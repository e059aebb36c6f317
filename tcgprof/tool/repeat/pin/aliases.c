/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/pin/aliases.h"

#include "pub_tool_libcproc.h"
#include "pub_tool_vkiscnums.h"

#include "base/names.h"
#include "base/options.h"
#include "repeat/calls.h"
#include "valgrind/core.h"

/* Room for a path of the kernel's longest, with an alias's before it. */
#define PATH_BYTES (2 * VKI_PATH_MAX + 1)

static const HChar *real_of(const HChar *alias)
{
    return VG_(strstr)(alias, "=/") + 1;
}

static Bool ends_name(HChar character)
{
    return character == '/' || character == '\0';
}

const HChar *aliases_show(const HChar *real)
{
    const HChar *best = NULL;
    SizeT best_length = 0;

    for (Word i = 0; i < array_size(options.aliases); i++) {
        const HChar *alias = list_at(options.aliases, i);
        SizeT length = VG_(strlen)(real_of(alias));

        if (length > best_length && starts_with(real, real_of(alias)) && ends_name(real[length])) {
            best = alias;
            best_length = length;
        }
    }
    return best ? name_printf("%s%s", name_prefix(best, real_of(best) - 1 - best),
                              real + best_length)
                : real;
}

/* Fills in `real`, if `path` begins with at least the first folder of the alias. */
static Bool follow(const HChar *alias, const HChar *path, HChar *real)
{
    SizeT shown_length = real_of(alias) - 1 - alias;
    SizeT length = VG_(strlen)(real_of(alias));
    SizeT matched = 0;

    for (SizeT at = 1; at <= shown_length && path[at - 1] == alias[at - 1]; at++) {
        matched = (at == shown_length || alias[at] == '/') && ends_name(path[at]) ? at : matched;
    }
    if (!matched) {
        return False;
    }
    for (SizeT at = matched; at < shown_length; at++) {
        while (alias[at] == '/' && length > 0 && real_of(alias)[--length] != '/') {
        }
    }
    VG_(memcpy)(real, real_of(alias), MIN(length, VKI_PATH_MAX));
    VG_(snprintf)
    (real + MIN(length, VKI_PATH_MAX), VKI_PATH_MAX + 1, "%s",
     length || path[matched] ? path + matched : "/");
    return True;
}

/* NULL if no alias applies. The result lasts until the next call. */
static const HChar *find_real(const HChar *path)
{
    static HChar real[PATH_BYTES];

    for (Word i = 0; path && i < array_size(options.aliases); i++) {
        if (follow(list_at(options.aliases, i), path, real)) {
            return real;
        }
    }
    return NULL;
}

/* The size of the address is the next argument. */
static void convert_socket_address(Syscall *call, Int index)
{
    struct {
        UShort family;
        HChar path[PATH_BYTES];
    } address = {0};
    UInt size = MIN((UInt)call->args[index + 1], sizeof(struct vki_sockaddr_un));
    const void *given = call_input(call, index, size);

    VG_(memcpy)(&address, given, given ? size : 0);
    const HChar *real = address.family == VKI_AF_UNIX ? find_real(address.path) : NULL;
    if (real) {
        VG_(strcpy)(address.path, real);
        call->args[index + 1] = MIN(sizeof address.family + VG_(strlen)(real) + 1, VKI_PATH_MAX);
        call_replace(call, index, &address, call->args[index + 1]);
    }
}

static Bool give_directory(Syscall *call)
{
    HChar real[VKI_PATH_MAX];
    Long result = core_syscall(__NR_getcwd, (UWord)real, sizeof real, 0, 0, 0, 0);
    const HChar *shown = result > 0 ? aliases_show(real) : real;
    SizeT size = shown == real ? 0 : VG_(strlen)(shown) + 1;

    if (!size || size > call->args[1]) {
        return size && call_answer(call, -VKI_ERANGE);
    }
    if (!call_output(call, 0, size)) {
        return call_answer(call, -VKI_EFAULT);
    }
    VG_(memcpy)((void *)call->args[0], shown, size);
    return call_answer(call, (Long)size);
}

/* Only Valgrind knows the program's file. To the kernel, that link leads to the tool. */
static Bool is_own_exe(const HChar *path)
{
    return VG_STREQ(path, "/proc/self/exe") ||
           (starts_with(path, "/proc/") &&
            VG_STREQ(path, name_printf("/proc/%d/exe", VG_(getpid)())));
}

static Bool give_link(Syscall *call)
{
    Int index = call_index(call, ARG_LINK);
    const HChar *path = core_string(call->args[index - 1]);
    UWord folder = index > 1 ? call->args[0] : (UWord)VKI_AT_FDCWD;
    HChar target[VKI_PATH_MAX + 1] = "";

    if (!path || (Int)call->args[index + 1] <= 0) {
        return False;
    }
    core_syscall(__NR_readlinkat, folder, (UWord)path, (UWord)target, VKI_PATH_MAX, 0, 0);
    const HChar *real = is_own_exe(path) ? core_program_path() : target;
    const HChar *shown = aliases_show(real);
    SizeT size = MIN(VG_(strlen)(shown), (UInt)call->args[index + 1]);

    if (shown == real || !call_output(call, index, size)) {
        return False;
    }
    VG_(memcpy)((void *)call->args[index], shown, size);
    return call_answer(call, (Long)size);
}

Bool aliases_before_syscall(Syscall *call)
{
    const SyscallInfo *info = syscall_info(call);

    if (!options.aliases) {
        return False;
    }
    for (Int i = 0; i < (Int)COUNT_OF(info->args); i++) {
        const HChar *real =
            info->args[i] == ARG_PATH ? find_real(core_string(call->args[i])) : NULL;

        if (real) {
            call_replace_path(call, i, real);
        } else if (info->args[i] == ARG_ADDRESS) {
            convert_socket_address(call, i);
        }
    }
    return call->number == __NR_getcwd ? give_directory(call)
                                       : call_index(call, ARG_LINK) >= 0 && give_link(call);
}
