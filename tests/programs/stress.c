/* One awkward thing, done many times over. */
#include <stdlib.h>

#include "bare.h"
#include "spin.h"

static int take_faults(char **arguments)
{
    catch_faults();
    for (int left = atoi(arguments[0]); left > 0; left--) {
        guard();
        guarded[left & 15] += left;
        spin_100();
    }
    print_hex(faults);
    print_hex(guarded[1]);
    return 0;
}

/* The code is "mov $value, %eax; ret", with a new value each time. */
static int rewrite_code(char **arguments)
{
    uint8_t *code =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    uint32_t sum = 0;

    code[0] = 0xb8;
    code[5] = 0xc3;
    for (int left = atoi(arguments[0]); left > 0; left--) {
        memcpy(code + 1, &left, sizeof left);
        __builtin___clear_cache((char *)code, (char *)code + 6);
        sum = sum * 31 + ((uint32_t(*)(void))code)();
        spin_100();
    }
    print_hex(sum);
    return 0;
}

int main(int argc, char **argv)
{
    static const Mode modes[] = {{"faults", take_faults}, {"rewrites", rewrite_code}, {NULL, NULL}};

    (void)argc;
    return run_mode(modes, argv);
}
