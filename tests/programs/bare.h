/*
 * For guests on any target that can run without libc. With -DBARE and
 * -Wl,--wrap=__libc_start_main, the target's _start leads straight to main, and the only library
 * code that runs is the syscall() stub. Such a guest executes the same instructions in every run.
 */
#ifndef BARE_H
#define BARE_H

#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "program.h"

/* A whole page on every target. */
enum {
    PAGE_BYTES = 65536
};

static volatile uint32_t guarded[PAGE_BYTES / 4] __attribute__((aligned(PAGE_BYTES)));
static volatile uint32_t faults;

/* Makes the next store to `guarded` fault. It is then resumed. */
static NAMED void guard(void)
{
    syscall(SYS_mprotect, guarded, PAGE_BYTES, PROT_READ);
}

static NAMED void on_fault(void)
{
    faults++;
    syscall(SYS_mprotect, guarded, PAGE_BYTES, PROT_READ | PROT_WRITE);
}

/* On these targets the program itself must supply the call to rt_sigreturn. */
#if defined __x86_64__
#define SIGNAL_RETURN "mov $15, %eax; syscall"
#elif defined __sparc__
#define SIGNAL_RETURN "nop; nop; mov 101, %g1; ta 0x6d"
#endif

#ifdef SIGNAL_RETURN
void leave_handler(void);
__asm__(".pushsection .text.leave, \"ax\"\n"
        ".balign 4\n"
        ".type leave_handler, @function\n"
        "leave_handler: " SIGNAL_RETURN "\n"
        ".size leave_handler, . - leave_handler\n"
        ".popsection");
#endif

/* libc's sigaction() needs thread-local storage, so this fills in the kernel's structure. */
static NAMED void catch_faults(void)
{
    static unsigned long action[8];

#if defined __mips__
    action[1] = (unsigned long)on_fault;
    syscall(SYS_rt_sigaction, SIGSEGV, action, 0L, 16L);
#else
    action[0] = (unsigned long)on_fault;
#if defined __x86_64__
    action[1] = 0x04000000; /* SA_RESTORER */
    action[2] = (unsigned long)leave_handler;
#endif
#if defined __sparc__
    syscall(SYS_rt_sigaction, SIGSEGV, action, 0L, leave_handler, 8L);
#else
    syscall(SYS_rt_sigaction, SIGSEGV, action, 0L, 8L, 0L);
#endif
#endif
}

static NAMED void print_hex(uint32_t value)
{
    char text[9];

    for (int i = 0; i < 8; i++) {
        text[i] = "0123456789abcdef"[(value >> (28 - 4 * i)) & 15];
    }
    text[8] = '\n';
    syscall(SYS_write, 1L, text, sizeof text);
}

#ifdef BARE
int main(void);

void __wrap___libc_start_main(void)
{
    syscall(SYS_exit_group, (long)main());
}
#endif

#endif
