#include <stdio.h>
#include <string.h>

static char text[1 << 15];

static inline int is_vowel(char c)
{
    return strchr("aeiou", c) != NULL;
}

__attribute__((noinline)) static int count_vowels(const char *s)
{
    int count = 0;

    for (; *s; s++) {
        count += is_vowel(*s);
    }
    return count;
}

__attribute__((noinline)) static int count_lines(const char *s)
{
    int count = 0;

    while ((s = strchr(s, '\n'))) {
        s++, count++;
    }
    return count;
}

int main(void)
{
    int sum = 0;

    for (size_t i = 0; i + 1 < sizeof text; i++) {
        text[i] = i % 64 ? 'a' + i * 7 % 26 : '\n';
    }
    for (int i = 0; i < 20; i++) {
        sum += count_vowels(text + i) + count_lines(text + i);
    }
    printf("%d\n", sum);
}

/* This is the guest of docs/finding-a-slow-guest.md, which quotes its line numbers. */
