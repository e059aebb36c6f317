/*
 * Much code, each piece run once, so that translation dominates. SIZE is functions run, of about
 * 200 guest instructions each. There are 100, or 2,000 when compiled with -DLARGE.
 */
#include "bench.h"

static volatile uint32_t sink;

/* The volatile store keeps the branch, and each function's own number keeps them all distinct. */
#define STEP(n, k)                              \
    x = (x ^ (x >> ((k) % 13 + 3))) * 33 + (n); \
    y += x ^ (y << ((k) % 5 + 1));              \
    if (x & (1U << ((k) % 11))) {               \
        sink = y;                               \
    }
#define STEPS(n, k) STEP(n, k) STEP(n, (k) + 1) STEP(n, (k) + 2) STEP(n, (k) + 3)
#define DEFINE(n)                                                                   \
    static NAMED uint32_t piece_##n(uint32_t x)                                     \
    {                                                                               \
        uint32_t y = n;                                                             \
        STEPS(n, 0) STEPS(n, 4) STEPS(n, 8) STEPS(n, 12) STEPS(n, 16) return x + y; \
    }
#define ADDRESS(n) piece_##n,

#define TEN(f, n) f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7) f(n##8) f(n##9)
#define FIFTY(f, a, b, c, d, e) TEN(f, a) TEN(f, b) TEN(f, c) TEN(f, d) TEN(f, e)
#define HUNDRED(f, n) FIFTY(f, n##0, n##1, n##2, n##3, n##4) FIFTY(f, n##5, n##6, n##7, n##8, n##9)
#define HUNDREDS(f, a, b, c, d, e) \
    HUNDRED(f, a) HUNDRED(f, b) HUNDRED(f, c) HUNDRED(f, d) HUNDRED(f, e)
#define THOUSAND(f, n) \
    HUNDREDS(f, n##0, n##1, n##2, n##3, n##4) HUNDREDS(f, n##5, n##6, n##7, n##8, n##9)

#ifdef LARGE
#define PIECES(f) THOUSAND(f, 1) THOUSAND(f, 2)
#else
#define PIECES(f) HUNDRED(f, 10)
#endif

PIECES(DEFINE)

static uint32_t (*const pieces[])(uint32_t) = {PIECES(ADDRESS)};

int main(int argc, char **argv)
{
    long count = size_argument(argc, argv);
    long available = sizeof pieces / sizeof pieces[0];
    uint32_t checksum = 0;

    if (count > available) {
        fprintf(stderr, "%s: this build has only %ld functions\n", argv[0], available);
        return 2;
    }
    for (long i = 0; i < count; i++) {
        checksum = pieces[i](checksum);
    }
    return print_checksum(checksum);
}
