/* Sorting through a callback: indirect jumps, and so TB look-ups. SIZE is arrays sorted. */
#include "bench.h"

enum {
    COUNT = 1000
};

typedef int Compare(const uint32_t *a, const uint32_t *b);

static uint32_t values[COUNT];

static NAMED int compare_values(const uint32_t *a, const uint32_t *b)
{
    return (*a > *b) - (*a < *b);
}

/* Not libc's qsort, which asks the machine for its memory size and differs between versions. */
static NAMED void quicksort(uint32_t *items, int count, Compare *compare)
{
    while (count > 1) {
        uint32_t pivot = items[count / 2];
        int low = 0;
        int high = count - 1;

        while (low <= high) {
            while (compare(&items[low], &pivot) < 0) {
                low++;
            }
            while (compare(&items[high], &pivot) > 0) {
                high--;
            }
            if (low <= high) {
                uint32_t held = items[low];

                items[low++] = items[high];
                items[high--] = held;
            }
        }
        quicksort(items, high + 1, compare);
        items += low;
        count -= low;
    }
}

int main(int argc, char **argv)
{
    long arrays = size_argument(argc, argv);
    uint32_t checksum = 0;

    for (long array = 0; array < arrays; array++) {
        for (int i = 0; i < COUNT; i++) {
            values[i] = next_random();
        }
        quicksort(values, COUNT, compare_values);
        for (int i = 0; i < COUNT; i++) {
            checksum = mix(checksum, values[i]);
        }
    }
    return print_checksum(checksum);
}
