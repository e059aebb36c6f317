/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/direct/cpu.h"

#include "pub_tool_threadstate.h"
#include "pub_tool_machine.h"
#include "pub_tool_vkiscnums.h"

#include "count/cache.h"
#include "count/predictor.h"
#include "count/thread.h"
#include "host/host.h"
#include "valgrind/core.h"
#include "valgrind/signals.h"

enum {
    ARITHMETIC_FLAGS = 0x8d5,
    OVERFLOW_BIT = 11,
    DEFAULT_MXCSR = 0x1f80,
    ROUNDING_SHIFT = 13,
};

/* What the kernel has been told for a thread. The tool itself uses neither segment. */
typedef struct {
    Bool is_prepared;
    Addr fs;
    Addr gs;
} Segments;

Cpu cpu;
const void *(*cpu_on_brief_stop)(void);

static Segments *segments;
static const void *(*stopped)(void);

extern const UChar stop[], stop_holding_scratch[], stop_holding_slots[], stop_holding_both[];
void enter(const void *code);

const void *const cpu_stops[] = {stop, stop_holding_scratch, stop_holding_slots, stop_holding_both};

#define GENERAL(instruction)                                                                       \
    ".set n, 0\n.irp r, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, " \
    "r15\n"                                                                                        \
    ".if n != 10 && n != 11\n" instruction "\n.endif\n.set n, n + 1\n.endr\n"
#define VECTORS(instruction) \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n" instruction "\n.endr\n"
#define LABEL(name) ".globl " #name "\n" #name ":\n"

/* A stop is a call on the tool's stack, so the processor still predicts the program's returns. */
__attribute__((used)) static void define_ways_in_and_out(void)
{
    /* clang-format off */
    __asm__(
        ".pushsection .text.cpu, \"ax\"\n"
        LABEL(cpu_stop_returned)
        "mov %%r10, %%rcx\n"
        "mov %%rsp, %%r10\n"
        LABEL(cpu_stop_returning)
        "mov %%r10, %%rsp\n"
        "movl $0, %[stop]\n"
        "jmp stop\n"

        LABEL(cpu_stop_direct_call)
        "mov %%r11, %[spilled]\n"
        LABEL(cpu_stop_indirect_call)
        "mov %[spilled], %%rcx\n"
        LABEL(cpu_stop_missed_call)
        "mov (%%rsp), %%r11\n"
        "call cpu_stop_called\n"
        "ud2\n"
        LABEL(cpu_stop_called)
        "mov %%r10, %%rsp\n"
        "mov %[go], %%r10\n"
        "jmp stop\n"

        LABEL(cpu_stop_briefly)
        "mov %%r11, %[slots]\n"
        "mov %%rsp, %%r10\n"
        "mov %[tool_sp], %%rsp\n"
        ".irp r, rax, rcx, rdx, rsi, rdi, r8, r9, r10; push %%\\r; .endr\n"
        "call *%[brief]\n"
        "mov %%rax, %%r10\n"
        ".irp r, r11, r9, r8, rdi, rsi, rdx, rcx, rax; pop %%\\r; .endr\n"
        "mov %%r11, %%rsp\n"
        "mov %[slots], %%r11\n"
        "test %%r10, %%r10\n"
        "jz stop\n"
        "jmp *%%r10\n"

        LABEL(cpu_simulate_caches)
        "push %%rax; lahf; seto %%al\n"
        ".irp r, rax, rcx, rdx, rsi, rdi, r8, r9, r11; push %%\\r; .endr\n"
        "mov %%r10, %%rsi; mov %%r11, %%rdx\n"
        "movzwl %c[position](%%r10), %%eax; sub %%rax, %%r10; mov %%r10, %%rdi\n"
        "call cache_simulate\n"
        ".irp r, r11, r9, r8, rdi, rsi, rdx, rcx, rax; pop %%\\r; .endr\n"
        "add $127, %%al; sahf; pop %%rax\n"
        "ret\n"

        LABEL(cpu_stop_spilled)
        "mov %[spilled], %%rcx\n"
        "jmp stop\n"

        LABEL(stop_holding_both)
        "mov %%r10, %[borrowed_10]\n"
        LABEL(stop_holding_slots)
        "mov %%r11, %[borrowed_11]\n"
        LABEL(cpu_stop_without_slots)
        "mov %[slots], %%r11\n"
        "jmp stop\n"
        LABEL(stop_holding_scratch)
        "mov %%r10, %[borrowed_10]\n"
        LABEL(stop)
        "mov %%r11, %[slots]\n"
        "mov %%r10, %[scratch]\n"
        "mov %[general], %%r10\n"
        GENERAL("mov %%\\r, 8 * n(%%r10)")
        "mov %[tool_sp], %%rsp\n"
        "lahf; seto %%al; mov %%ax, %[flags]\n"
        "cld\n"
        "mov %[borrowed_10], %%rax; mov %%rax, 80(%%r10)\n"
        "mov %[borrowed_11], %%rax; mov %%rax, 88(%%r10)\n"
        "movq %%mm0, %[steps]; movq %%mm1, %[progress]; movq %%mm3, %[history]\n"
        "movq %%mm5, %[top]\n"
        "emms\n"
        "mov %[vectors], %%rax\n"
        VECTORS("vmovdqu %%ymm\\n, 32 * \\n(%%rax)")
        "vzeroupper\n"
        "call *%[stopped]\n"
        "test %%rax, %%rax\n"
        "jnz 1f\n"
        "pop %%rax; pop %%r15; pop %%r14; pop %%r13; pop %%r12; pop %%rbp; pop %%rbx\n"
        "ret\n"

        LABEL(enter)
        "push %%rbx; push %%rbp; push %%r12; push %%r13; push %%r14; push %%r15; push %%rax\n"
        "mov %%rsp, %[tool_sp]\n"
        "mov %%rdi, %%rax\n"
        "1: mov %%rax, %[go]\n"
        /* On some processors SSE is slow once an upper half has been loaded, even with zero. */
        "mov %[vectors], %%rax\n"
        "vpxor %%xmm0, %%xmm0, %%xmm0\n"
        VECTORS("vpor 32 * \\n + 16(%%rax), %%xmm0, %%xmm0")
        "vptest %%xmm0, %%xmm0\n"
        "jnz 3f\n"
        VECTORS("vmovdqu 32 * \\n(%%rax), %%xmm\\n")
        "2: movq %[steps], %%mm0; movq %[progress], %%mm1; movq %[history], %%mm3\n"
        "movq %[top], %%mm5\n"
        "cmpb $0, %[goes_down]\n"
        "je 4f\n"
        "std\n"
        "4: movzwl %[flags], %%eax; add $127, %%al; sahf\n"
        "mov %[general], %%r10\n"
        GENERAL("mov 8 * n(%%r10), %%\\r")
        "mov %[slots], %%r11\n"
        "jmp *%[go]\n"
        "3:\n"
        VECTORS("vmovdqu 32 * \\n(%%rax), %%ymm\\n")
        "jmp 2b\n"
        ".popsection"
        :
        : [borrowed_10] "m"(cpu.borrowed[0]), [borrowed_11] "m"(cpu.borrowed[1]),
          [spilled] "m"(cpu.spilled[0]), [scratch] "m"(cpu.scratch), [go] "m"(cpu.go),
          [general] "m"(cpu.general), [vectors] "m"(cpu.vectors), [tool_sp] "m"(cpu.tool_sp),
          [steps] "m"(cpu.steps), [progress] "m"(cpu.progress), [stop] "m"(cpu.stop),
          [flags] "m"(cpu.flags), [goes_down] "m"(cpu.goes_down), [slots] "m"(thread_regs.slots),
          [top] "m"(thread_regs.top), [history] "m"(predictor.history), [stopped] "m"(stopped),
          [brief] "m"(cpu_on_brief_stop), [position] "i"(offsetof(CacheAccess, position)));
    /* clang-format on */
}

const HChar *cpu_lack(void)
{
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx") ? NULL : "this processor or kernel lacks AVX";
}

void cpu_thread_starts(ThreadId tid)
{
    if (!segments) {
        segments = VG_(calloc)("tcgprof.segments", VG_N_THREADS, sizeof *segments);
    }
    segments[tid] = (Segments){False, ~0UL, ~0UL};
}

static void set_segment(UWord which, Addr *current, Addr wanted)
{
    if (*current != wanted) {
        *current = wanted;
        core_syscall(__NR_arch_prctl, which, wanted, 0, 0, 0, 0);
    }
}

static void set_mxcsr(UInt value)
{
    __asm__ volatile("ldmxcsr %0" : : "m"(value));
}

/*
 * Of MXCSR, VEX keeps the rounding alone. The other bits are in the shadow of that register, which
 * the core copies to a new thread and saves in a signal's frame. They are kept as their difference
 * from the default, since a shadow starts as zero.
 */
static void keep_mxcsr(ThreadId tid, UInt value)
{
    UInt others = (value ^ DEFAULT_MXCSR) & ~(3U << ROUNDING_SHIFT);

    host_set(core_registers(tid), HOST_REGISTER(SSEROUND), value >> ROUNDING_SHIFT & 3);
    VG_(set_shadow_regs_area)(tid, 1, HOST_REGISTER(SSEROUND), sizeof others, (UChar *)&others);
}

static UInt kept_mxcsr(ThreadId tid)
{
    UInt rounding = host_get(core_registers(tid), HOST_REGISTER(SSEROUND)) & 3;
    UInt others;

    VG_(get_shadow_regs_area)(tid, (UChar *)&others, 1, HOST_REGISTER(SSEROUND), sizeof others);
    return (others ^ DEFAULT_MXCSR) | rounding << ROUNDING_SHIFT;
}

void cpu_reset_floating_point(ThreadId tid)
{
    keep_mxcsr(tid, DEFAULT_MXCSR);
}

void cpu_load(ThreadId tid)
{
    VexGuestAMD64State *state = core_registers(tid);
    ULong flags = LibVEX_GuestAMD64_get_rflags(state);

    if (!segments[tid].is_prepared) {
        segments[tid].is_prepared = True;
        core_prepare_for_faults();
    }
    set_segment(VKI_ARCH_SET_FS, &segments[tid].fs, state->guest_FS_CONST);
    set_segment(VKI_ARCH_SET_GS, &segments[tid].gs, state->guest_GS_CONST);
    cpu.fs_base = state->guest_FS_CONST;
    cpu.gs_base = state->guest_GS_CONST;
    cpu.general = host_general_registers(state);
    cpu.vectors = &state->guest_YMM0;
    cpu.borrowed[0] = state->guest_R10;
    cpu.borrowed[1] = state->guest_R11;
    cpu.flags = (flags & 0xff) << 8 | (flags >> OVERFLOW_BIT & 1);
    cpu.goes_down = (Long)state->guest_DFLAG < 0;
    set_mxcsr(kept_mxcsr(tid));
}

void cpu_store(ThreadId tid, Addr address)
{
    VexGuestAMD64State *state = core_registers(tid);

    UInt mxcsr;

    /* VEX's operation zero says that the first operand is the flags themselves. */
    state->guest_CC_OP = state->guest_CC_DEP2 = state->guest_CC_NDEP = 0;
    state->guest_CC_DEP1 = (cpu.flags >> 8 | (cpu.flags & 1) << OVERFLOW_BIT) & ARITHMETIC_FLAGS;
    state->guest_RIP = address;
    __asm__ volatile("stmxcsr %0" : "=m"(mxcsr));
    keep_mxcsr(tid, mxcsr);
    set_mxcsr(DEFAULT_MXCSR);
}

void cpu_run(const void *code, const void *(*on_stop)(void))
{
    stopped = on_stop;
    enter(code);
}
