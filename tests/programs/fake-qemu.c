/*
 * Generates code behind QEMU's prologue, with no TB header that any QEMU has, and runs it 10 times.
 * Each run is 7 instructions in, 2 + 2 * 50 of code, and 7 out. With -DDISGUISED it also has the
 * strings by which QEMU is recognised.
 */
#include <stdlib.h>
#include <sys/mman.h>

#include "program.h"

enum {
    BUFFER_BYTES = 1 << 20,
    EXIT_OFFSET = 12,
    CODE_OFFSET = 256
};

static const unsigned char prologue[] = {
    0x55, 0x53, 0x41, 0x54, 0x41, 0x55, 0x41, 0x56, 0x41, 0x57, /* push rbp, rbx, r12 to r15 */
    0xff, 0xe6,                                                 /* jmp *%rsi */
    0x41, 0x5f, 0x41, 0x5e, 0x41, 0x5d, 0x41, 0x5c, 0x5b, 0x5d, /* pop them */
    0xc3,                                                       /* ret */
};

static const unsigned char loop[] = {
    0xb9, 50,   0, 0, 0, /* mov $50, %ecx */
    0xff, 0xc9,          /* dec %ecx */
    0x75, 0xfc,          /* jnz to the dec */
    0xe9,                /* jmp to the pops */
};

static NAMED void translate(unsigned char *buffer)
{
    int distance = EXIT_OFFSET - (int)(CODE_OFFSET + sizeof loop + sizeof distance);

#ifdef DISGUISED
    if (getenv("QEMU_LD_PREFIX")) {
        puts("Restarting code generation for a test");
    }
#endif
    memset(buffer + 64, 0xa5, CODE_OFFSET - 64);
    memcpy(buffer + CODE_OFFSET, loop, sizeof loop);
    memcpy(buffer + CODE_OFFSET + sizeof loop, &distance, sizeof distance);
}

int main(void)
{
    unsigned char *buffer = mmap(NULL, BUFFER_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    mprotect(buffer, BUFFER_BYTES - 4096, PROT_READ | PROT_WRITE | PROT_EXEC);
    memcpy(buffer, prologue, sizeof prologue);
    translate(buffer);
    for (int i = 0; i < 10; i++) {
        ((void (*)(void *, void *))buffer)(NULL, buffer + CODE_OFFSET);
    }
    return 0;
}
