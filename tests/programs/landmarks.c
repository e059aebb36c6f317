/*
 * Has the strings by which QEMU is recognised, and functions that do or fail to do what its
 * landmarks do. With -DNO_MESSAGE nothing tells which is the translator. With -DINLINED it is
 * a part of the main loop. With -DPARTLY_INLINED, a second run makes an inlined call to a landmark.
 */
#include <stdlib.h>
#include <sys/mman.h>

#include "program.h"
#include "spin.h"

/* TCG's prologue, with nothing between its pushes and its pops. */
static const unsigned char prologue[] = {0x55, 0x53, 0x41, 0x54, 0x41, 0x55, 0x41,
                                         0x56, 0x41, 0x57, 0x41, 0x5f, 0x41, 0x5e,
                                         0x41, 0x5d, 0x41, 0x5c, 0x5b, 0x5d, 0xc3};
static void (*generated)(void);

/* GCC moves a call to this into translate.cold. */
static NAMED __attribute__((cold)) void complain(const char *message)
{
    puts(message);
}

static NAMED void translate(void)
{
    if (getenv("QEMU_LD_PREFIX")) {
#ifdef NO_MESSAGE
        complain("Starting again");
#else
        complain("Restarting code generation for a test");
#endif
    }
#ifdef INLINED
    generated();
#endif
    spin_2000();
    NO_TAIL_CALL();
}

#ifdef PARTLY_INLINED
/* The landmarks of invalidation. */
NAMED void tcg_region_reset_all(void)
{
    spin_100();
}

static inline __attribute__((always_inline)) void do_tb_phys_invalidate(void)
{
    __asm__ volatile("nop");
}
static void (*volatile invalidate)(void) = do_tb_phys_invalidate;
#endif

static NAMED void execute(int translations, int runs)
{
    for (int i = 0; i < translations; i++) {
        translate();
    }
    for (int i = 0; i < runs; i++) {
        generated();
    }
#ifdef PARTLY_INLINED
    invalidate();
    if (runs > 1) {
        do_tb_phys_invalidate();
    }
#endif
}

static NAMED void loop(int translations, int runs)
{
    execute(translations, runs);
    spin_100();
    NO_TAIL_CALL();
}

/* Arguments: how often to translate, how often to run generated code, and whether main goes on. */
int main(int argc, char **argv)
{
    void *buffer =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    generated = (void (*)(void))memcpy(buffer, prologue, sizeof prologue);
    loop(atoi(argv[1]), atoi(argv[2]));
    if (argc > 3) {
        spin_30000();
    }
    /* Nothing is called after the main loop. */
    __asm__ volatile("syscall" : : "a"(231), "D"(0));
    return 1;
}
