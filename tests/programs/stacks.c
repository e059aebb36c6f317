/*
 * Usage: stacks N MODE...
 * The ways in which a call stack can grow and shrink. Every mode runs spin_100 N times, but
 * "recurse" once. spin_2000 comes before them all, and spin_30000 after.
 */
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <ucontext.h>

#include "program.h"
#include "spin.h"

enum {
    STACK_BYTES = 65536,
    MOST_THREADS = 64
};

static int count;
static sigjmp_buf escape;
static ucontext_t scheduler, coroutines[2];
static char stacks[2][STACK_BYTES];

static NAMED void descend(int depth, void (*bottom)(void))
{
    if (depth > 0) {
        descend(depth - 1, bottom);
    } else {
        bottom();
    }
    NO_TAIL_CALL();
}

static NAMED void pong(int depth);

static NAMED void ping(int depth)
{
    spin_100();
    if (depth > 1) {
        pong(depth);
    }
    NO_TAIL_CALL();
}

static NAMED void pong(int depth)
{
    ping(depth - 1);
    NO_TAIL_CALL();
}

static NAMED void recurse(void)
{
    descend(count, spin_100);
    NO_TAIL_CALL();
}

static NAMED void recurse_mutually(void)
{
    ping(count);
    NO_TAIL_CALL();
}

static NAMED void jump_out(void)
{
    spin_100();
    siglongjmp(escape, 1);
}

static NAMED void long_jumps(void)
{
    for (volatile int i = 0; i < count; i++) {
        if (!sigsetjmp(escape, 0)) {
            descend(5, jump_out);
        }
    }
}

static NAMED void handler(int number)
{
    spin_100();
    if (number == SIGUSR2) {
        siglongjmp(escape, 1);
    }
}

/* Half the handlers return, and half jump out. */
static NAMED void take_signals(int flags)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};

    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGUSR2, &action, NULL);
    for (volatile int i = 0; i < count; i++) {
        if (!sigsetjmp(escape, 1)) {
            raise(i % 2 ? SIGUSR1 : SIGUSR2);
        }
    }
}

static void signals(void)
{
    take_signals(0);
}

static void signals_on_low_stack(void)
{
    sigaltstack(&(stack_t){.ss_sp = stacks[0], .ss_size = STACK_BYTES}, NULL);
    take_signals(SA_ONSTACK);
}

/* The handler's frames lie above the interrupted ones, which it must not pop. */
static void signals_on_high_stack(void)
{
    char stack[STACK_BYTES];

    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = STACK_BYTES}, NULL);
    take_signals(SA_ONSTACK);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

static NAMED void coroutine(int index)
{
    for (;;) {
        spin_100();
        swapcontext(&coroutines[index], &scheduler);
    }
}

static NAMED void switch_coroutines(void)
{
    for (int i = 0; i < 2; i++) {
        getcontext(&coroutines[i]);
        coroutines[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = STACK_BYTES};
        makecontext(&coroutines[i], (void (*)(void))coroutine, 1, i);
    }
    for (int i = 0; i < count; i++) {
        swapcontext(&scheduler, &coroutines[i % 2]);
    }
}

static NAMED void *worker(void *barrier)
{
    pthread_barrier_wait(barrier);
    spin_100();
    return NULL;
}

/* The barrier has them all alive at once. */
static NAMED void threads(void)
{
    pthread_t ids[MOST_THREADS];
    pthread_barrier_t barrier;
    int started = count < MOST_THREADS ? count : MOST_THREADS;

    pthread_barrier_init(&barrier, NULL, started);
    for (int i = 0; i < started; i++) {
        pthread_create(&ids[i], NULL, worker, &barrier);
    }
    for (int i = 0; i < started; i++) {
        pthread_join(ids[i], NULL);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } modes[] = {
        {"recurse", recurse},
        {"mutual", recurse_mutually},
        {"longjmp", long_jumps},
        {"signals", signals},
        {"low-stack", signals_on_low_stack},
        {"high-stack", signals_on_high_stack},
        {"coroutines", switch_coroutines},
        {"threads", threads},
    };

    count = argc > 1 ? atoi(argv[1]) : 0;
    spin_2000();
    for (int i = 2; i < argc; i++) {
        for (size_t m = 0; m < sizeof modes / sizeof modes[0]; m++) {
            if (strcmp(argv[i], modes[m].name) == 0) {
                modes[m].run();
                puts(argv[i]);
            }
        }
    }
    spin_30000();
    return 0;
}
