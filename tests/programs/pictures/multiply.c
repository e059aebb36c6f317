/* Multiplies 50,000 times in first_half. With -DBARE, little else runs, so its profile is small. */
#include "../bare.h"

static volatile double value = 1;

static NAMED void first_half(void)
{
    for (int i = 0; i < 50000; i++) {
        value *= 1.0000000001;
    }
}

int main(void)
{
    first_half();
    print_hex(0);
    return 0;
}
