#include "sums.h"

long sum_of_cubes(int last)
{
    long sum = 0;

    for (long n = 1; n <= last; n++) {
        sum += n * n * n;
    }
    return sum;
}
