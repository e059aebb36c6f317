/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "valgrind/core.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_clientstate.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_options.h"
#include "pub_tool_threadstate.h"
#include "valgrind.h"

#include "base/names.h"

#if __VALGRIND_MAJOR__ != 3 || __VALGRIND_MINOR__ < 19
#error "tcgprof needs Valgrind 3.19 or later"
#endif

/* The core's own declarations are not installed.  */
/* Above all that address-space.c and the core hand out, so that it moves nothing. */
#define SCRATCH_START (core_address_limit() / 16 * 13)

enum {
    CHECK_ALL_CODE = 2,
    HINT_FALLBACK_LLSC = 1 << 6,
    MOST_ADDRESS_BITS = 47,
    REGISTERS_OFFSET = 16, /* in a ThreadState */
};

extern void *VG_(get_ThreadState)(ThreadId tid);
extern SysRes VG_(do_syscall)(UWord number, UWord, UWord, UWord, UWord, UWord, UWord, UWord, UWord);
extern SysRes VG_(do_sys_sigaction)(Int number, const vki_sigaction_toK_t *action,
                                    vki_sigaction_fromK_t *old);
extern void VG_(discard_translations)(Addr start, ULong size, const HChar *who);
extern SysRes VG_(am_mmap_file_float_valgrind)(SizeT size, UInt protection, Int fd, Off64T offset);
extern SysRes VG_(am_mmap_anon_fixed_client)(Addr start, SizeT size, UInt protection);
extern SysRes VG_(am_shared_mmap_file_float_valgrind)(SizeT size, UInt protection, Int fd,
                                                      Off64T offset);
extern Bool VG_(extend_stack)(ThreadId tid, Addr address);
extern Int VG_(DebugInfo_syms_howmany)(const DebugInfo *info);
extern void VG_(DebugInfo_syms_getidx)(const DebugInfo *info, Int index, Addr *address, UInt *size,
                                       const HChar **name, const HChar ***other_names,
                                       Bool *is_code, Bool *is_indirect, Bool *is_global);
extern void VG_(demangle)(Bool cxx, Bool z, const HChar *name, const HChar **result);
extern const HChar *VG_(strerror)(UWord number);
extern Bool VG_(clo_read_inline_info);
extern Int VG_(clo_sanity_level);
extern UInt VG_(clo_sim_hints);
extern Int VG_(clo_smc_check);
extern Int VG_(fd_hard_limit);
extern Int VG_(cl_exec_fd);
extern const HChar *VG_(name_of_launcher);

static UInt address_bits;

void core_note_kernel_stack(Addr sp)
{
    address_bits = MIN(64 - __builtin_clzl(sp), MOST_ADDRESS_BITS);
}

Addr core_address_limit(void)
{
    return 1UL << address_bits;
}

void *core_registers(ThreadId tid)
{
    return (UChar *)VG_(get_ThreadState)(tid) + REGISTERS_OFFSET;
}

void core_name_all_functions(void)
{
    VG_(clo_show_below_main) = True;
}

Long core_syscall(UWord number, UWord a1, UWord a2, UWord a3, UWord a4, UWord a5, UWord a6)
{
    SysRes result = VG_(do_syscall)(number, a1, a2, a3, a4, a5, a6, 0, 0);

    return sr_isError(result) ? -(Long)sr_Err(result) : (Long)sr_Res(result);
}

vki_sigaction_fromK_t core_signal_action(Int signal_number)
{
    vki_sigaction_fromK_t action = {0};

    VG_(do_sys_sigaction)(signal_number, NULL, &action);
    return action;
}

void core_discard_code(Addr start, SizeT size)
{
    VG_(discard_translations)(start, size, "tcgprof");
}

void core_check_all_code(void)
{
    VG_(clo_smc_check) = CHECK_ALL_CODE;
}

void core_emulate_exclusives(void)
{
    VG_(clo_sim_hints) |= HINT_FALLBACK_LLSC;
}

Bool core_readable(Addr start, SizeT size)
{
    return start + size >= start && VG_(am_is_valid_for_client)(start, size, VKI_PROT_READ);
}

Bool core_writable(Addr start, SizeT size)
{
    return start + size >= start && VG_(am_is_valid_for_client)(start, size, VKI_PROT_WRITE);
}

const HChar *core_string(Addr address)
{
    for (Addr at = address;; at++) {
        if ((at == address || VG_IS_PAGE_ALIGNED(at)) && !core_readable(at, 1)) {
            return NULL;
        }
        if (*(const HChar *)at == '\0') {
            return (const HChar *)address;
        }
    }
}

const UChar *core_map_file(const HChar *path, SizeT *size)
{
    struct vg_stat status;
    Int fd = VG_(fd_open)(path, VKI_O_RDONLY | VKI_O_NONBLOCK, 0);
    const UChar *data = NULL;

    if (fd < 0) {
        return NULL;
    }
    if (VG_(fstat)(fd, &status) == 0 && VKI_S_ISREG(status.mode) && status.size > 0) {
        SysRes mapped = VG_(am_mmap_file_float_valgrind)(status.size, VKI_PROT_READ, fd, 0);

        data = sr_isError(mapped) ? NULL : (const UChar *)sr_Res(mapped);
        *size = status.size;
    }
    VG_(close)(fd);
    return data;
}

void core_unmap_file(const UChar *data, SizeT size)
{
    VG_(am_munmap_valgrind)((Addr)data, VG_PGROUNDUP(size));
}

static Range symbol_at_index(const DebugInfo *info, Int index, Bool *is_code)
{
    Addr address;
    UInt size;

    VG_(DebugInfo_syms_getidx)(info, index, &address, &size, NULL, NULL, is_code, NULL, NULL);
    return (Range){address, address + size};
}

Bool core_symbol_bounds(const DebugInfo *info, Addr address, Range *bounds)
{
    Int low = 0;
    Int high = info ? VG_(DebugInfo_syms_howmany)(info) : 0;

    *bounds = (Range){0, ~0ULL};
    while (low < high) {
        Int middle = low + (high - low) / 2;
        Bool is_code;
        Range symbol = symbol_at_index(info, middle, &is_code);

        if (address < symbol.start) {
            bounds->end = symbol.start;
            high = middle;
        } else if (address >= symbol.end) {
            bounds->start = symbol.end;
            low = middle + 1;
        } else {
            *bounds = symbol;
            return is_code;
        }
    }
    return False;
}

const HChar *core_demangle(const HChar *name)
{
    const HChar *result;

    VG_(demangle)(True, False, name, &result);
    return result;
}

const HChar *core_error_text(Long result)
{
    /* The core's own list lacks these. */
    static const HChar *const texts[] = {
        [VKI_EFBIG] = "File too large",        [VKI_ENOSPC] = "No space left on device",
        [VKI_EROFS] = "Read-only file system", [VKI_EPIPE] = "Broken pipe",
        [36] = "File name too long",           [122] = "Disk quota exceeded",
    };
    UWord number = -result;

    return number < COUNT_OF(texts) && texts[number] ? texts[number] : VG_(strerror)(number);
}

Bool core_reads_inline_info(void)
{
    return VG_(clo_read_inline_info);
}

Bool core_checks_itself(void)
{
    return VG_(clo_sanity_level) > 1;
}

const HChar *core_launcher(void)
{
    return VG_(name_of_launcher) ? VG_(name_of_launcher) : "";
}

const HChar *core_version(void)
{
    return name_printf("%d.%d", __VALGRIND_MAJOR__, __VALGRIND_MINOR__);
}

const HChar *descriptor_path(Int fd)
{
    static HChar path[VKI_PATH_MAX];
    HChar link[64] = "/proc/thread-self/cwd";

    /* /proc/self has no descriptors once the first thread has ended. */
    if (fd != VKI_AT_FDCWD) {
        VG_(sprintf)(link, "/proc/thread-self/fd/%d", fd);
    }
    SSizeT length = VG_(readlink)(link, path, sizeof path - 1);
    path[MAX(length, 0)] = '\0';
    return path;
}

const HChar *core_program_path(void)
{
    static const HChar *path;

    if (!path) {
        const HChar *target = descriptor_path(VG_(cl_exec_fd));

        path = name_intern(target[0] ? target : VG_(args_the_exename));
    }
    return path;
}

Int core_private_copy(Int fd)
{
    Long copy = core_syscall(__NR_fcntl, fd, VKI_F_DUPFD_CLOEXEC, VG_(fd_hard_limit), 0, 0, 0);

    return copy < 0 ? -1 : (Int)copy;
}

Int core_hide_descriptor(Int fd)
{
    Int copy = core_private_copy(fd);

    VG_(close)(fd);
    return copy;
}

Bool core_hides_descriptor(Int fd)
{
    return fd >= VG_(fd_hard_limit);
}

void core_keep_across_exec(Int fd)
{
    core_syscall(__NR_fcntl, fd, VKI_F_SETFD, 0, 0, 0, 0);
}

UChar *core_scratch(ThreadId tid)
{
    Addr start = SCRATCH_START + tid * VG_PGROUNDUP(CORE_SCRATCH_BYTES);

    if (!core_writable(start, CORE_SCRATCH_BYTES)) {
        SysRes mapped = VG_(am_mmap_anon_fixed_client)(start, VG_PGROUNDUP(CORE_SCRATCH_BYTES),
                                                       VKI_PROT_READ | VKI_PROT_WRITE);

        tl_assert(!sr_isError(mapped));
    }
    return (UChar *)start;
}

void core_grow_stack(Addr bottom)
{
    Bool reaches = core_writable(bottom, 1) || VG_(extend_stack)(1, bottom);

    tl_assert(reaches);
}

void *core_map_shared(Int fd, SizeT size)
{
    SysRes mapped =
        VG_(am_shared_mmap_file_float_valgrind)(size, VKI_PROT_READ | VKI_PROT_WRITE, fd, 0);

    return sr_isError(mapped) ? NULL : (void *)sr_Res(mapped);
}
