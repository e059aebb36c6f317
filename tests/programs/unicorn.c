/*
 * Guests in Unicorn. Each argument runs one in an engine of its own, and all stay open until
 * "close":
 *
 *     stores    on x86, 200,000 passes of two instructions, and as many of three with a store
 *     aarch64   1,000 passes of three instructions, after one more
 *     arm       500 passes of two Thumb instructions, after one more
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unicorn/unicorn.h>

enum {
    CODE = 0x10000,
    MORE_CODE = 0x11000,
    DATA = 0x80000,
    MOST_ENGINES = 16,
};

static void check(uc_err error)
{
    if (error) {
        (void)fprintf(stderr, "%s\n", uc_strerror(error));
        exit(1);
    }
}

static uc_engine *open_engine(uc_arch architecture, uc_mode mode)
{
    uc_engine *engine;

    check(uc_open(architecture, mode, &engine));
    check(uc_mem_map(engine, CODE, 0x2000, UC_PROT_ALL));
    check(uc_mem_map(engine, DATA, 0x1000, UC_PROT_READ | UC_PROT_WRITE));
    return engine;
}

/* An odd `start` is in Thumb state. */
static void run(uc_engine *engine, uint64_t start, const void *code, size_t size)
{
    check(uc_mem_write(engine, start & ~1ULL, code, size));
    check(uc_emu_start(engine, start, (start & ~1ULL) + size, 0, 0));
}

static uc_engine *run_stores(void)
{
    static const uint8_t counts[] = {0xff, 0xc9, 0x75, 0xfc};             /* dec ecx; jnz */
    static const uint8_t stores[] = {0x89, 0x0a, 0xff, 0xc9, 0x75, 0xfa}; /* mov [edx], ecx; ... */
    uc_engine *engine = open_engine(UC_ARCH_X86, UC_MODE_32);

    check(uc_reg_write(engine, UC_X86_REG_EDX, &(int){DATA}));
    check(uc_reg_write(engine, UC_X86_REG_ECX, &(int){200000}));
    run(engine, CODE, counts, sizeof counts);
    check(uc_reg_write(engine, UC_X86_REG_ECX, &(int){200000}));
    run(engine, MORE_CODE, stores, sizeof stores);
    return engine;
}

static uc_engine *run_aarch64(void)
{
    /* mov x0, #1000; add x1, x1, #3; subs x0, x0, #1; b.ne */
    static const uint32_t code[] = {0xd2807d00, 0x91000c21, 0xf1000400, 0x54ffffc1};
    uc_engine *engine = open_engine(UC_ARCH_ARM64, UC_MODE_ARM);
    uint64_t sum;

    run(engine, CODE, code, sizeof code);
    check(uc_reg_read(engine, UC_ARM64_REG_X1, &sum));
    printf("%lu\n", sum);
    return engine;
}

static uc_engine *run_arm(void)
{
    /* movw r0, #500; subs r0, #1; bne */
    static const uint16_t code[] = {0xf240, 0x10f4, 0x3801, 0xd1fd};
    uc_engine *engine = open_engine(UC_ARCH_ARM, UC_MODE_THUMB);

    run(engine, MORE_CODE + 1, code, sizeof code);
    return engine;
}

int main(int argc, char **argv)
{
    uc_engine *engines[MOST_ENGINES];
    int count = 0;

    for (int i = 1; i < argc && count < MOST_ENGINES; i++) {
        if (strcmp(argv[i], "close") != 0) {
            engines[count++] = strcmp(argv[i], "stores") == 0    ? run_stores()
                               : strcmp(argv[i], "aarch64") == 0 ? run_aarch64()
                                                                 : run_arm();
            continue;
        }
        while (count > 0) {
            check(uc_close(engines[--count]));
        }
    }
    return 0;
}
