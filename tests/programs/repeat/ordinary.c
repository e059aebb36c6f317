/* An ordinary glibc program: it allocates, sorts and prints, and reads nothing from the world. */
#include "work.h"

#define COUNT 500

static int compare(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a;
    uint64_t right = *(const uint64_t *)b;

    return (left > right) - (left < right);
}

int main(void)
{
    uint64_t *values = malloc(COUNT * sizeof *values);

    CHECK(values);
    for (uint64_t i = 0; i < COUNT; i++) {
        values[i] = i * i * 7919 % 1009;
    }
    qsort(values, COUNT, sizeof *values, compare);
    printf("%llu\n", (unsigned long long)work(values[COUNT / 2]));
    free(values);
    return 0;
}
