/* One branch on 20,000 random bytes, which the argument "sorted" puts in order first. */
#include <stdlib.h>

#include "program.h"

enum {
    COUNT = 20000
};

static unsigned char bytes[COUNT];
static volatile int large;

static int compare(const void *a, const void *b)
{
    return *(const unsigned char *)a - *(const unsigned char *)b;
}

static NAMED void count_large(void)
{
    for (int i = 0; i < COUNT; i++) {
        if (bytes[i] >= 128) {
            large++;
        }
    }
}

int main(int argc, char **argv)
{
    for (int i = 0; i < COUNT; i++) {
        bytes[i] = random() >> 8;
    }
    if (argc > 1 && strcmp(argv[1], "sorted") == 0) {
        qsort(bytes, COUNT, 1, compare);
    }
    count_large();
    return 0;
}
