#include <stdio.h>

#include "sums.h"

int main(void)
{
    printf("%ld %ld\n", sum_of_squares(10), sum_of_cubes(10));
    return 0;
}
