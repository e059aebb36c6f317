/*
 * Usage: walk STEPS STRIDE
 * Reads STEPS words of a large array, STRIDE words apart. Each address depends on the last word.
 */
#include <stdlib.h>

enum {
    WORDS = 1 << 23
};

int main(int argc, char **argv)
{
    if (argc != 3) {
        return 2;
    }

    static volatile unsigned long words[WORDS];
    unsigned long stride = strtoul(argv[2], NULL, 10);
    unsigned long at = 0;

    for (unsigned long page = 0; page < WORDS; page += 512) {
        words[page] = 0;
    }
    for (long steps = strtol(argv[1], NULL, 10); steps > 0; steps--) {
        at = (at + words[at] + stride) % WORDS;
    }
    return 0;
}
