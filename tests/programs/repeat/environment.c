/* Prints its environment. */
#include <stdio.h>

int main(int argc, char **argv)
{
    for (char **setting = argv + argc + 1; *setting; setting++) {
        puts(*setting);
    }
    return 0;
}
