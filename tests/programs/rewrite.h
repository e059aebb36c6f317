/* Self-modifying code for any target whose function pointers are the addresses of code. */
#ifndef REWRITE_H
#define REWRITE_H

#include "bare.h"

enum {
    LEAF_BYTES = 32
};

static NAMED uint32_t leaf_short(uint32_t x)
{
    return x + 7;
}

static NAMED uint32_t leaf_long(uint32_t x)
{
    return (x ^ (x >> 5)) * 9 + (x << 11);
}

/* Copies one of the two leaves to the same address, and calls it there. */
static NAMED uint32_t rewrite_and_call(uint32_t x)
{
    static volatile uint8_t *page;
    const uint8_t *leaf = (const uint8_t *)(x & 8 ? leaf_short : leaf_long);

    if (!page) {
        page = (uint8_t *)syscall(SYS_mmap, 0L, PAGE_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC,
                                  MAP_PRIVATE | MAP_ANONYMOUS, -1L, 0L);
    }
    for (int i = 0; i < LEAF_BYTES; i++) {
        page[i] = leaf[i];
    }
    __builtin___clear_cache((char *)page, (char *)page + LEAF_BYTES);
    return ((uint32_t(*)(uint32_t))page)(x);
}

#endif
