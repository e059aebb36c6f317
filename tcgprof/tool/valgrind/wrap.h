/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Declares wrap_NAME, which the linker gives the core's calls of a function, and real_NAME. */
#ifndef TCGPROF_VALGRIND_WRAP_H
#define TCGPROF_VALGRIND_WRAP_H

#define WRAP(result, name, ...) WRAP_SYMBOL("vgPlain_", result, name, __VA_ARGS__)
#define WRAP_LOCAL(result, name, ...) WRAP_SYMBOL("vgModuleLocal_", result, name, __VA_ARGS__)
#define WRAP_SYMBOL(prefix, result, name, ...)                       \
    result wrap_##name(__VA_ARGS__) __asm__("__wrap_" prefix #name); \
    result real_##name(__VA_ARGS__) __asm__("__real_" prefix #name)

#endif
