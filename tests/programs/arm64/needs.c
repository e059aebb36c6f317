/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Usage: needs CASE... What a program on an Arm host relies on. Each case prints what it found. */
#include <arm_neon.h>
#include <asm/sigcontext.h>
#include <fenv.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define PRINT(value) print(&(typeof(value)[]){value}, sizeof(value))

static sigjmp_buf escape;

static void print(const void *bytes, size_t size)
{
    unsigned long words[2] = {0};

    memcpy(words, bytes, size);
    printf("%016lx %016lx\n", words[0], words[1]);
}

/* Each product nearly cancels its addend, so rounding it first would show. */
static void fused(void)
{
    static volatile double thirds[] = {1 / 3.0, 1 / 7.0, 3, 7, 1};
    const float64x2_t x = {thirds[0], thirds[1]};
    const float64x2_t y = {thirds[2], thirds[3]};
    const float64x2_t one = vdupq_n_f64(thirds[4]);
    const float32x4_t xs = vcvt_high_f32_f64(vcvt_f32_f64(x), -x);
    const float32x4_t ys = vcvt_high_f32_f64(vcvt_f32_f64(y), -y);
    const float32x4_t ones = vdupq_n_f32((float)thirds[4]);

    PRINT(__builtin_fma(x[0], y[0], -one[0]));
    PRINT(__builtin_fma(-x[0], y[0], one[0]));
    PRINT(__builtin_fma(x[0], y[1], one[0]));
    PRINT(__builtin_fmaf(-xs[0], ys[1], -ones[0]));
    PRINT(vfmaq_f64(-one, x, y));
    PRINT(vfmsq_f32(ones, xs, ys));
    PRINT(vfms_f32(vget_low_f32(ones), vget_low_f32(xs), vget_low_f32(ys)));
    PRINT(vfmsq_laneq_f64(one, x, y, 1));
    PRINT(vfmaq_laneq_f32(ones, xs, ys, 2));
    PRINT(vfmss_laneq_f32(ones[0], xs[1], ys, 1));
    fesetround(FE_UPWARD);
    PRINT(__builtin_fma(thirds[0], thirds[1], thirds[4]));
    fesetround(FE_TONEAREST);
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    const struct _aarch64_ctx *record =
        (const void *)((ucontext_t *)context)->uc_mcontext.__reserved;

    (void)info;
    while (record->magic && record->magic != ESR_MAGIC) {
        record = (const void *)((const char *)record + record->size);
    }
    printf("signal %d, %s\n", number,
           number != SIGSEGV                                    ? "a trap"
           : !record->magic                                     ? "no syndrome"
           : ((const struct esr_context *)record)->esr >> 6 & 1 ? "a write"
                                                                : "a read");
    siglongjmp(escape, 1);
}

static void faults(void)
{
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    volatile int *page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGTRAP, &action, NULL);
    if (!sigsetjmp(escape, 1)) {
        (void)*page;
    }
    if (!sigsetjmp(escape, 1)) {
        *page = 1;
    }
    if (!sigsetjmp(escape, 1)) {
        __builtin_trap();
    }
}

static void rewrite(void)
{
    unsigned *code =
        mmap(NULL, 1, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int sum = 0;

    for (unsigned i = 1; i <= 100; i++) {
        code[0] = 0x52800000 | i << 5; /* mov w0, #i */
        code[1] = 0xd65f03c0;          /* ret */
        __builtin___clear_cache((char *)code, (char *)(code + 2));
        sum += ((int (*)(void))code)();
    }
    printf("%d\n", sum);
}

static void counter(void)
{
    unsigned long frequency;
    unsigned long before;
    unsigned long after;

    __asm__ volatile("mrs %0, cntfrq_el0; mrs %1, cntvct_el0" : "=r"(frequency), "=r"(before));
    sleep(1);
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(after));
    printf("%lu ms from %lu\n", (after - before) * 1000 / frequency, before);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"fused", fused}, {"faults", faults}, {"rewrite", rewrite}, {"counter", counter}};

    for (int i = 1; i < argc; i++) {
        for (size_t j = 0; j < sizeof cases / sizeof *cases; j++) {
            if (strcmp(argv[i], cases[j].name) == 0) {
                cases[j].run();
            }
        }
    }
    return 0;
}
