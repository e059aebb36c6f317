/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A JIT that puts a new "mov $value, %eax; ret" at one address again and again, and calls it. The
 * argument says how: in "place", through a "second" mapping, in a "new" mapping, or between changes
 * of "protection".
 */
#define _GNU_SOURCE
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PAGE = 4096,
    ROUNDS = 3000,
    ALL = PROT_READ | PROT_WRITE | PROT_EXEC
};

int main(int argc, char **argv)
{
    char how = argc > 1 ? argv[1][0] : 'p';
    int protects = argc > 1 && strcmp(argv[1], "protection") == 0;
    int file = memfd_create("code", 0);
    unsigned char *code = mmap(NULL, PAGE, ALL, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    unsigned char *writable = code;
    unsigned sum = 0;

    if (how == 's' && ftruncate(file, PAGE) == 0) {
        code = mmap(NULL, PAGE, PROT_READ | PROT_EXEC, MAP_SHARED, file, 0);
        writable = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    }
    for (unsigned value = 0; value < ROUNDS; value++) {
        if (how == 'n') {
            munmap(code, PAGE);
            code = mmap(code, PAGE, ALL, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
        } else if (protects) {
            mprotect(code, PAGE, PROT_READ | PROT_WRITE);
        }
        writable[3] = 0xb8;
        memcpy(writable + 4, &value, sizeof value);
        writable[8] = 0xc3;
        if (protects) {
            mprotect(code, PAGE, PROT_READ | PROT_EXEC);
        }
        sum += ((unsigned (*)(void))(code + 3))();
    }
    printf("%u\n", sum);
    return 0;
}
