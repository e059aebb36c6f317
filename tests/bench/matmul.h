/*
 * A product of square matrices of ELEMENT, which the including file defines. SIZE is products.
 * The elements are small whole numbers, so that floating point is exact on every target.
 */
#include "bench.h"

enum {
    ORDER = 32
};

static ELEMENT left[ORDER][ORDER];
static ELEMENT right[ORDER][ORDER];
static ELEMENT product[ORDER][ORDER];

static NAMED void multiply(void)
{
    for (int row = 0; row < ORDER; row++) {
        for (int column = 0; column < ORDER; column++) {
            ELEMENT sum = 0;

            for (int k = 0; k < ORDER; k++) {
                sum += left[row][k] * right[k][column];
            }
            product[row][column] = sum;
        }
    }
}

int main(int argc, char **argv)
{
    long products = size_argument(argc, argv);
    uint32_t checksum = 0;

    for (int row = 0; row < ORDER; row++) {
        for (int column = 0; column < ORDER; column++) {
            left[row][column] = next_random() % 100;
            right[row][column] = next_random() % 100;
        }
    }
    for (long i = 0; i < products; i++) {
        left[i % ORDER][i / ORDER % ORDER] = next_random() % 100;
        multiply();
        for (int k = 0; k < ORDER; k++) {
            /* QEMU takes its usual fast path only once some operation has been inexact. */
            checksum = mix(checksum, (uint32_t)(product[k][k] / 3));
        }
    }
    return print_checksum(checksum);
}
