/* x86-64 functions that execute exactly as many instructions as their names say. */
#ifndef SPIN_H
#define SPIN_H

#define DEFINE_SPIN(name, instructions)                               \
    void name(void) __asm__(#name);                                   \
    __asm__(".pushsection .text.spin, \"ax\"\n"                       \
            ".globl " #name "\n"                                      \
            ".type " #name ", @function\n" #name ": .cfi_startproc\n" \
            "mov $" #instructions " / 2 - 1, %ecx\n"                  \
            "1: dec %ecx\n"                                           \
            "jnz 1b\n"                                                \
            "ret\n"                                                   \
            ".cfi_endproc\n"                                          \
            ".size " #name ", . - " #name "\n"                        \
            ".popsection")

DEFINE_SPIN(spin_100, 100);
DEFINE_SPIN(spin_2000, 2000);
DEFINE_SPIN(spin_30000, 30000);

#endif
