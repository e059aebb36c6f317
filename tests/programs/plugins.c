/*
 * Usage: plugins LIBRARY FUNCTION PASSES...
 * Loads, calls and unloads each in turn, and says whether they all lay at one address.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    void *previous = NULL;

    for (int i = 1; i + 2 < argc; i += 3) {
        void *library = dlopen(argv[i], RTLD_NOW);
        void *function = library ? dlsym(library, argv[i + 1]) : NULL;

        if (!function) {
            fprintf(stderr, "plugins: cannot load %s from %s\n", argv[i + 1], argv[i]);
            return 1;
        }
        ((int (*)(int))function)(atoi(argv[i + 2]));
        if (previous) {
            puts(function == previous ? "same address" : "another address");
        }
        previous = function;
        dlclose(library);
    }
    return 0;
}
