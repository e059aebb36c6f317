/* Horspool's string search: byte loads in very short blocks. SIZE is patterns looked for. */
#include "bench.h"

enum {
    TEXT_BYTES = 32768,
    LETTERS = 6
};

static unsigned char text[TEXT_BYTES];
static int shifts[256];

static NAMED void prepare_shifts(const unsigned char *pattern, int length)
{
    for (int byte = 0; byte < 256; byte++) {
        shifts[byte] = length;
    }
    for (int i = 0; i < length - 1; i++) {
        shifts[pattern[i]] = length - 1 - i;
    }
}

static NAMED uint32_t count_matches(const unsigned char *pattern, int length)
{
    uint32_t matches = 0;

    for (int at = 0; at + length <= TEXT_BYTES; at += shifts[text[at + length - 1]]) {
        int i = length - 1;

        while (i >= 0 && text[at + i] == pattern[i]) {
            i--;
        }
        matches += i < 0;
    }
    return matches;
}

int main(int argc, char **argv)
{
    long patterns = size_argument(argc, argv);
    uint32_t checksum = 0;

    for (int i = 0; i < TEXT_BYTES; i++) {
        text[i] = 'a' + next_random() % LETTERS;
    }
    for (long i = 0; i < patterns; i++) {
        int length = 3 + (int)(i % 6);
        const unsigned char *pattern = text + next_random() % (TEXT_BYTES - length);

        prepare_shifts(pattern, length);
        checksum = mix(checksum, count_matches(pattern, length));
    }
    return print_checksum(checksum);
}
