/* One indirect call that goes to three functions in turn, 3,000 times in all. */
#define TARGET(name)                                     \
    __attribute__((aligned(256))) static void name(void) \
    {                                                    \
        __asm__ volatile("# " #name);                    \
    }

TARGET(first)
TARGET(second)
TARGET(third)

static void (*volatile const targets[])(void) = {first, second, third};

int main(void)
{
    for (int i = 0; i < 3000; i++) {
        targets[i % 3]();
    }
    return 0;
}
