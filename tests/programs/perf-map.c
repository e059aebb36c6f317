/*
 * A toy JIT for x86-64, which names its loops in a perf map. A loop of N passes is 2 * N + 2
 * instructions. The map is perf-toy.map in the current folder, and is not emptied first.
 */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#define LOOP_BYTES 10

static int map;

static void generate(unsigned char *at, int passes)
{
    unsigned char code[LOOP_BYTES] = {0xb9, 0, 0, 0, 0, 0xff, 0xc9, 0x75, 0xfc, 0xc3};

    memcpy(code + 1, &passes, sizeof passes);
    memcpy(at, code, sizeof code);
}

static void run(unsigned char *at, const char *name, int passes)
{
    generate(at, passes);
    if (name) {
        dprintf(map, "%lx %x %s\n", (unsigned long)at, LOOP_BYTES, name);
    }
    ((void (*)(void))at)();
}

int main(void)
{
    unsigned char *code =
        mmap(NULL, 8192, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct iovec pieces[] = {{"in ", 3}, {"pieces\r\n", 8}};

    map = open("./perf-toy.map", O_WRONLY | O_CREAT | O_APPEND, 0600);
    run(code, "toy_first", 1000);
    run(code, "toy_second", 2000);
    run(code + 4096, "toy_third", 4000);
    run(code + 64, NULL, 10);

    dprintf(map, "nonsense\nffffffffffffffff 10 wraps\n%lx 10\n", (unsigned long)code);
    run(code + 128, "(prologue)", 20);
    run(code + 192, "a\033[2J\377 b", 30);
    dprintf(map, "%p 0x%x ", (void *)(code + 256), LOOP_BYTES);
    if (writev(map, pieces, 2) < 0) {
        return 1;
    }
    run(code + 256, NULL, 40);
    return 0;
}
