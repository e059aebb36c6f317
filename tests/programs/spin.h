/* Functions for x86-64 and aarch64 that execute exactly as many instructions as their names say. */
#ifndef SPIN_H
#define SPIN_H

#ifdef __aarch64__
#define SPIN_LOOP(instructions) "mov w0, #" instructions " / 2 - 1\n1: subs w0, w0, #1\nb.ne 1b\n"
#else
#define SPIN_LOOP(instructions) "mov $" instructions " / 2 - 1, %ecx\n1: dec %ecx\njnz 1b\n"
#endif

#define DEFINE_SPIN(name, instructions)                                                      \
    void name(void) __asm__(#name);                                                          \
    __asm__(".pushsection .text.spin, \"ax\"\n"                                              \
            ".globl " #name "\n"                                                             \
            ".type " #name ", @function\n" #name                                             \
            ": .cfi_startproc\n" SPIN_LOOP(#instructions) "ret\n"                            \
                                                          ".cfi_endproc\n"                   \
                                                          ".size " #name ", . - " #name "\n" \
                                                          ".popsection")

DEFINE_SPIN(spin_100, 100);
DEFINE_SPIN(spin_2000, 2000);
DEFINE_SPIN(spin_30000, 30000);

#endif
