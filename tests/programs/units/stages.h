/* Two loops that are inlined wherever they are used. `big` costs three times `small`. */
static inline __attribute__((always_inline)) void small(volatile long *sum)
{
    for (int i = 0; i < 10000; i++) {
        *sum += i;
    }
}

static inline __attribute__((always_inline)) void big(volatile long *sum)
{
    for (int i = 0; i < 30000; i++) {
        *sum ^= i;
    }
}

int other(int passes);
