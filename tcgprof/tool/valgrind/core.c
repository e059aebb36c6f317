#include "base/core.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_clientstate.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_machine.h"
#include "pub_tool_options.h"
#include "pub_tool_threadstate.h"
#include "valgrind.h"

#include "base/amd64/host.h"
#include "base/amd64/kernel.h"
#include "base/core-threads.h"
#include "base/names.h"

#if __VALGRIND_MAJOR__ != 3 || __VALGRIND_MINOR__ < 19
#error "tcgprof needs Valgrind 3.19 or later"
#endif

/* The core's own declarations are not installed. These hold from 3.19 to 3.27. */
enum {
    CHECK_ALL_CODE = 2,
    REGISTERS_OFFSET = 16, /* in a ThreadState */
};

extern void *VG_(get_ThreadState)(ThreadId tid);
extern SysRes VG_(do_syscall)(UWord number, UWord, UWord, UWord, UWord, UWord, UWord, UWord, UWord);
extern SysRes VG_(do_sys_sigaction)(Int number, const vki_sigaction_toK_t *action,
                                    vki_sigaction_fromK_t *old);
extern void VG_(discard_translations)(Addr start, ULong size, const HChar *who);
extern SysRes VG_(am_mmap_file_float_valgrind)(SizeT size, UInt protection, Int fd, Off64T offset);
extern Int VG_(DebugInfo_syms_howmany)(const DebugInfo *info);
extern void VG_(DebugInfo_syms_getidx)(const DebugInfo *info, Int index, Addr *address, UInt *size,
                                       const HChar **name, const HChar ***other_names,
                                       Bool *is_code, Bool *is_indirect, Bool *is_global);
extern void VG_(demangle)(Bool cxx, Bool z, const HChar *name, const HChar **result);
extern const HChar *VG_(strerror)(UWord number);
extern Bool VG_(clo_read_inline_info);
extern Int VG_(clo_smc_check);
extern Int VG_(cl_exec_fd);
extern Int VG_(cl_auxv_fd);
extern UWord *VG_(client_auxv);
extern const HChar *VG_(name_of_launcher);

/* Declares the core's function as real_NAME, and ours, which takes its calls, as wrap_NAME. */
#define WRAP(name, ...)                                             \
    void real_##name(__VA_ARGS__) __asm__("__real_vgPlain_" #name); \
    void wrap_##name(__VA_ARGS__) __asm__("__wrap_vgPlain_" #name)

WRAP(client_syscall, ThreadId tid, UInt reason);
WRAP(poll_signals, ThreadId tid);
WRAP(nuke_all_threads_except, ThreadId tid, Int reason);
WRAP(client_exit, Int status);
WRAP(kill_self, Int signal_number);
WRAP(exit, Int status);

Int real_scheduler(ThreadId tid) __asm__("__real_vgPlain_scheduler");
Int wrap_scheduler(ThreadId tid) __asm__("__wrap_vgPlain_scheduler");

typedef struct {
    Bool running;
    Bool altered;
    Addr next_instruction;
    Syscall call; /* as the program made it */
} InFlight;

static CoreHooks hooks;
static InFlight *in_flight; /* by thread */

void core_set_hooks(const CoreHooks *new_hooks)
{
    hooks = *new_hooks;
    in_flight = VG_(calloc)("tcgprof.syscalls", VG_N_THREADS, sizeof *in_flight);
}

void *core_registers(ThreadId tid)
{
    void *registers = (UChar *)VG_(get_ThreadState)(tid) + REGISTERS_OFFSET;

    tl_assert(host_get(registers, HOST_SP) == VG_(get_SP)(tid));
    return registers;
}

static void put_arguments(void *registers, const Syscall *call)
{
    for (UInt i = 0; i < COUNT_OF(call->args); i++) {
        host_set(registers, host_syscall_arguments[i], call->args[i]);
    }
}

void core_finish_syscall(ThreadId tid)
{
    InFlight *flight = &in_flight[tid];

    if (!flight->running) {
        return;
    }
    flight->running = False;

    void *registers = core_registers(tid);
    Bool restarts = host_get(registers, HOST_IP) != flight->next_instruction;

    if (flight->altered) {
        put_arguments(registers, &flight->call);
    }
    if (restarts) {
        host_set(registers, HOST_RESULT, flight->call.number);
        return;
    }
    flight->call.result = (Long)host_get(registers, HOST_RESULT);
    hooks.after_syscall(&flight->call);
    host_set(registers, HOST_RESULT, flight->call.result);
}

void wrap_client_syscall(ThreadId tid, UInt reason)
{
    void *registers = core_registers(tid);
    Syscall call = {.tid = tid, .number = host_get(registers, HOST_RESULT)};

    for (UInt i = 0; i < COUNT_OF(call.args); i++) {
        call.args[i] = host_get(registers, host_syscall_arguments[i]);
    }

    InFlight flight = {
        /* A return from a signal handler replaces every register, and has no result. */
        .running = call.number != __NR_rt_sigreturn,
        .next_instruction = host_get(registers, HOST_IP),
        .call = call,
    };

    if (hooks.before_syscall(&call)) {
        if (call.result == CORE_RESTART) {
            host_set(registers, HOST_IP, flight.next_instruction - HOST_SYSCALL_BYTES);
        } else {
            host_set(registers, HOST_RESULT, call.result);
        }
        if (core_has_slept(tid) || call.result == -VKI_EINTR || call.result == CORE_RESTART) {
            real_poll_signals(tid);
        }
        return;
    }
    flight.altered = VG_(memcmp)(call.args, flight.call.args, sizeof call.args) != 0;
    in_flight[tid] = flight;
    put_arguments(registers, &call);
    host_set(registers, HOST_RESULT, call.number);
    real_client_syscall(tid, reason);
    core_finish_syscall(tid);
    hooks.safe_point(tid);
    if (core_has_slept(tid)) {
        real_poll_signals(tid);
    }
}

/* A new thread can wait here, where vgdb can already find it. */
Int wrap_scheduler(ThreadId tid)
{
    hooks.safe_point(tid);
    return real_scheduler(tid);
}

/* The core polls after each time slice, and after a call that was interrupted or sent a signal. */
void wrap_poll_signals(ThreadId tid)
{
    core_finish_syscall(tid);
    hooks.safe_point(tid);
    real_poll_signals(tid);
}

void wrap_nuke_all_threads_except(ThreadId tid, Int reason)
{
    real_nuke_all_threads_except(tid, reason);
    hooks.threads_ending();
}

void wrap_client_exit(Int status)
{
    real_client_exit(hooks.exiting ? hooks.exiting(status) : status);
}

void wrap_kill_self(Int signal_number)
{
    if (hooks.dying) {
        hooks.dying(signal_number);
    }
    real_kill_self(signal_number);
}

void wrap_exit(Int status)
{
    if (hooks.failing) {
        hooks.failing(status);
    }
    real_exit(status);
}

Bool real_report_signal(vki_siginfo_t *info,
                        ThreadId tid) __asm__("__real_vgPlain_gdbserver_report_signal");
Bool wrap_report_signal(vki_siginfo_t *info,
                        ThreadId tid) __asm__("__wrap_vgPlain_gdbserver_report_signal");

/* The core asks this before it acts on any signal. It takes one that kills for a harmless one. */
Bool wrap_report_signal(vki_siginfo_t *info, ThreadId tid)
{
    if (info->si_signo == VKI_SIGSTKFLT &&
        core_signal_action(VKI_SIGSTKFLT).ksa_handler == VKI_SIG_DFL) {
        wrap_kill_self(VKI_SIGSTKFLT);
    }
    return real_report_signal(info, tid);
}

void core_name_all_functions(void)
{
    VG_(clo_show_below_main) = True;
}

void core_exit(Int status)
{
    real_exit(status);
    __builtin_unreachable();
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

const HChar *core_launcher(void)
{
    return VG_(name_of_launcher) ? VG_(name_of_launcher) : "";
}

const HChar *core_version(void)
{
    return name_printf("%d.%d", __VALGRIND_MAJOR__, __VALGRIND_MINOR__);
}

const HChar *core_program_path(void)
{
    static const HChar *path;

    if (!path) {
        HChar target[VKI_PATH_MAX];
        const HChar *link = name_printf("/proc/self/fd/%d", VG_(cl_exec_fd));
        SSizeT length = VG_(readlink)(link, target, sizeof target);

        path = length > 0 ? name_prefix(target, length) : name_intern(VG_(args_the_exename));
    }
    return path;
}

void core_move_environment(HChar **environment, UWord *auxiliary_vector)
{
    SizeT words = 2;

    while (auxiliary_vector[words - 2] != 0) {
        words += 2;
    }
    /* The core serves /proc/self/auxv from a copy. */
    core_syscall(__NR_pwrite64, VG_(cl_auxv_fd), (UWord)auxiliary_vector, words * sizeof(UWord), 0,
                 0, 0);
    VG_(client_envp) = environment;
    VG_(client_auxv) = auxiliary_vector;
}
