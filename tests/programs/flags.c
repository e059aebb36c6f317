/*
 * Usage: flags STRIDE
 * Runs every STRIDEth case from flags.awk or vectors.awk on awkward operands, and prints a checksum
 * for each.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *title;
    uint64_t (*run)(uint64_t a, uint64_t b, uint64_t count);
} Case;

extern const Case cases[];

static uint64_t next_random(void)
{
    static uint64_t state = 88172645463325252U;

    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

/* Mostly next to where some width carries or overflows, often with rubbish above that width. */
static uint64_t operand(void)
{
    uint64_t choice = next_random();
    uint64_t sign = 1ULL << ((8 << (choice & 3)) - 1);
    uint64_t mask = 2 * sign - 1;
    uint64_t edge = ((choice & 4 ? sign : 0) + (choice >> 16) % 3 - 1) & mask;

    if ((choice >> 4) % 4 == 0) {
        return next_random();
    }
    return choice & 8 ? edge | (next_random() & ~mask) : edge;
}

int main(int argc, char **argv)
{
    int stride = argc > 1 ? atoi(argv[1]) : 1;

    for (int i = 0; cases[i].run; i++) {
        uint64_t checksum = 0;

        if (i % stride != 0) {
            continue;
        }
        for (int round = 0; round < 200; round++) {
            uint64_t a = operand();
            uint64_t b = round % 8 == 0 ? a : operand();

            checksum =
                (checksum ^ cases[i].run(a, b, next_random() >> (round % 4 * 21))) * 0x100000001b3U;
            checksum ^= checksum >> 32;
        }
        printf("%s: %016" PRIx64 "\n", cases[i].title, checksum);
    }
    return 0;
}
