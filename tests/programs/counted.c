/* A little of every kind of control flow, for any target, and short enough to be single-stepped. */
#include "bare.h"

static volatile uint32_t sink;

static NAMED uint32_t collatz_steps(uint32_t n)
{
    uint32_t steps = 0;

    for (; n != 1; steps++) {
        n = n & 1 ? 3 * n + 1 : n / 2;
    }
    return steps;
}

static NAMED uint32_t fibonacci(uint32_t n)
{
    uint32_t sum = n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);

    NO_TAIL_CALL();
    return sum;
}

static NAMED uint32_t jump_table(uint32_t x)
{
    switch (x & 7) {
    case 0:
        return x * 3;
    case 1:
        return x ^ sink;
    case 2:
        return x << 4;
    case 3:
        return collatz_steps((x & 15) + 1);
    case 4:
        return ~x;
    case 5:
        return x / (sink | 3);
    default:
        return x + 9;
    }
}

static NAMED uint32_t floating(uint32_t x)
{
    double value = (int32_t)(x & 1023);

    return (uint32_t)(int32_t)(value * value / 7.0 + 0.5);
}

/* The fault comes in the middle of a block, with live values in registers on both sides of it. */
static NAMED uint32_t store_to_guarded(uint32_t x)
{
    uint32_t y = x * 5 + sink;

    sink = y;
    guarded[x & 15] = y ^ 0x55;
    sink = y + x;
    return y + (x >> 3);
}

int main(void)
{
    static uint32_t (*volatile const steps[])(uint32_t) = {jump_table, floating};
    uint32_t sum = 0;

    catch_faults();
    for (uint32_t i = 1; i <= 20; i++) {
        guard();
        sum += store_to_guarded(sum + i);
        sum += collatz_steps(i) + steps[i & 1](i + 5) + jump_table(i);
    }
    print_hex(sum + fibonacci(9));
    print_hex(faults);
    return 0;
}
