/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Usage: machine ROUNDS [timer]
 * Runs the code of machine.awk while one of its three pages, its stack among them, is always
 * inaccessible. Prints a checksum of all that each signal handler could see, and then the registers
 * and a checksum of the pages. With "timer", signals that change nothing arrive as well.
 */
#define _GNU_SOURCE
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>

enum {
    PAGE_WORDS = 512,
    PAGES = 3,
    STATE_WORDS = 80,
    /* All but the adjust flag, which logic leaves undefined. */
    DEFINED_FLAGS = 0xcc5,
    TRAP_BYTES = 2,
};

uint64_t pages[PAGES][PAGE_WORDS] __attribute__((aligned(4096)));
uint64_t state[STATE_WORDS];
void run_round(void);

static uint64_t checksum;
static volatile long faults, ticks;
static int closed;

static void add(uint64_t value)
{
    checksum = (checksum ^ value) * 0x100000001b3U;
    checksum ^= checksum >> 32;
}

static void add_pages(void)
{
    mprotect(pages, sizeof pages, PROT_READ | PROT_WRITE);
    for (int i = 0; i < PAGES * PAGE_WORDS; i++) {
        add(pages[i / PAGE_WORDS][i % PAGE_WORDS]);
    }
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;

    add(number);
    for (int i = REG_R8; i <= REG_RIP; i++) {
        add(registers[i]);
    }
    add(registers[REG_EFL] & DEFINED_FLAGS);
    add_pages();
    if (number == SIGSEGV) {
        add((uint64_t)info->si_addr);
        closed = (closed + 1 + (int)(checksum & 1)) % PAGES;
    } else if (number != SIGTRAP) {
        registers[REG_RIP] += TRAP_BYTES;
    }
    mprotect(pages[closed], sizeof pages[closed], PROT_NONE);
    faults++;
}

static void on_tick(int number)
{
    (void)number;
    ticks++;
}

int main(int argc, char **argv)
{
    static char handler_stack[1 << 18];
    struct sigaction fault = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    struct sigaction tick = {.sa_handler = on_tick, .sa_flags = SA_ONSTACK};

    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    sigaction(SIGALRM, &tick, NULL);
    for (const int *number = (int[]){SIGSEGV, SIGILL, SIGFPE, SIGTRAP, 0}; *number; number++) {
        sigaction(*number, &fault, NULL);
    }
    if (argc > 2) {
        setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    }
    mprotect(pages[closed], sizeof pages[closed], PROT_NONE);
    for (int round = atoi(argv[1]); round > 0; round--) {
        run_round();
    }
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
    printf("%ld faults, %016" PRIx64 "\n", faults, checksum);
    add_pages();
    for (int i = 0; i < STATE_WORDS; i++) {
        printf("%016" PRIx64 "\n", state[i]);
    }
    printf("pages %016" PRIx64 "\n", checksum);
    return argc > 2 && !ticks;
}
