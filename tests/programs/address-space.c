/* Tells what kind of memory each way of asking gives. With an argument, maps a page there first. */
#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <unistd.h>

#define PAGE 4096UL

#ifdef ARRAY_BYTES
char array[ARRAY_BYTES];
#endif

static void tell(const char *way, const void *memory)
{
    intptr_t address = (intptr_t)memory;

    printf("%s: %s\n", way, address == -1 ? "refused" : address < 0 ? "kernel" : "user");
}

static char *map(uintptr_t address, size_t size, int flags)
{
    return mmap((void *)address, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags,
                -1, 0);
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        tell("fixed", map(strtoul(argv[1], NULL, 0), PAGE, MAP_FIXED));
    }

    char *pages = map(0, 4 * PAGE, 0);
    int segment = shmget(IPC_PRIVATE, PAGE, 0600);

    tell("stack", (const void *)&pages);
    tell("mmap", pages);
    tell("hint", map((uintptr_t)pages, PAGE, 0));
    munmap(pages + PAGE, 2 * PAGE);
    tell("in place", mremap(pages, PAGE, 3 * PAGE, 0));
    tell("moved", mremap(pages, 3 * PAGE, 64 * PAGE, MREMAP_MAYMOVE));
    tell("shmat", shmat(segment, NULL, 0));
    shmctl(segment, IPC_RMID, NULL);
    return 0;
}
