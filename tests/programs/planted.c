/*
 * Usage: planted WHAT TIMES
 * Does a little ordinary work, and then the thing that WHAT names so many times, each in a function
 * of its own. `tcgprof diff` should name it, against a run with few TIMES. For x86_64.
 */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define APART __attribute__((noinline))

enum {
    PAGE_BYTES = 4096,
    RET = 0xc3,
    NOP = 0x90
};

static volatile unsigned long sink;

APART static void ordinary_work(long times)
{
    for (long i = 0; i < times; i++) {
        sink = sink * 31 + i;
    }
}

APART static void ask_for_parent(long times)
{
    for (long i = 0; i < times; i++) {
        long number = SYS_getppid;

        __asm__ volatile("syscall" : "+a"(number) : : "rcx", "r11", "memory");
    }
}

static void *idle(void *nothing)
{
    return nothing;
}

/* QEMU stops other threads only once there has been one. */
APART static void add_misaligned(long times)
{
    static char bytes[128] __attribute__((aligned(64)));
    pthread_t thread;

    pthread_create(&thread, NULL, idle, NULL);
    pthread_join(thread, NULL);
    for (long i = 0; i < times; i++) {
        __asm__ volatile("lock incq %0" : "+m"(bytes[61]));
    }
}

APART static void rewrite_code(long times)
{
    volatile unsigned char *code = mmap(NULL, PAGE_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC,
                                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    code[1] = RET;
    for (long i = 0; i < times; i++) {
        code[0] = NOP;
        ((void (*)(void))code)();
    }
}

APART static void compare_all_pairs(long times)
{
    for (long i = 0; i < times; i++) {
        for (long j = 0; j < i; j++) {
            sink += i ^ j;
        }
    }
}

static const struct {
    const char *name;
    void (*run)(long times);
} plants[] = {
    {"syscalls", ask_for_parent},
    {"atomics", add_misaligned},
    {"rewrites", rewrite_code},
    {"pairs", compare_all_pairs},
};

int main(int argc, char **argv)
{
    ordinary_work(100000);
    for (size_t i = 0; argc == 3 && i < sizeof plants / sizeof *plants; i++) {
        if (strcmp(argv[1], plants[i].name) == 0) {
            plants[i].run(strtol(argv[2], NULL, 10));
            return 0;
        }
    }
    return 2;
}
