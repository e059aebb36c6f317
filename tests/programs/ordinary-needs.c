/* Things that ordinary programs do, and that Valgrind alone gets wrong. Each mode prints a result.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <fenv.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xmmintrin.h>

#include "program.h"

enum {
    SENT_SIGNALS = 20
};

static int receipts[2];
static volatile sig_atomic_t handled;

static void acknowledge(int number)
{
    (void)number;
    handled += write(receipts[1], "", 1) == 1;
}

/* As Go's runtime does when it starts. */
static int every_signal(char **arguments)
{
    struct sigaction action = {.sa_handler = acknowledge};
    int refused = 0;

    (void)arguments;
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++) {
        refused += sigaction(number, &action, NULL) != 0;
    }
    return printf("%d refused\n", refused) < 0;
}

static NAMED long fibonacci(int n)
{
    long sum = n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);

    NO_TAIL_CALL();
    return sum;
}

/* A child sends the signal while this process is deep in calls. */
static int sent(char **arguments)
{
    int number = (int)strtol(arguments[0], NULL, 10);
    long wrong = 0;
    char receipt;

    if (pipe(receipts) != 0 || signal(number, acknowledge) == SIG_ERR) {
        return 1;
    }
    if (fork() == 0) {
        for (int i = 0; i < SENT_SIGNALS; i++) {
            usleep(3000);
            if (kill(getppid(), number) != 0 || read(receipts[0], &receipt, 1) != 1) {
                _exit(1);
            }
        }
        _exit(0);
    }
    while (handled < SENT_SIGNALS) {
        wrong += fibonacci(24) != 46368;
    }
    wait(NULL);
    return printf("wrong %ld, signals %d\n", wrong, handled) < 0;
}

static int rounding(char **arguments)
{
    volatile double one = 1;
    volatile double three = 3;

    (void)arguments;
    fesetround(FE_UPWARD);
    volatile double above = one / three;
    fesetround(FE_DOWNWARD);
    volatile double below = one / three;
    fesetround(FE_TONEAREST);
    return printf("directed %d\n", above > below) < 0;
}

/* The system calls take the program out of the direct engine's code and back. */
static int flags(char **arguments)
{
    volatile double zero = 0;

    (void)arguments;
    feclearexcept(FE_ALL_EXCEPT);
    volatile double infinite = 1 / zero;
    (void)infinite;
    sched_yield();
    return printf("divided by zero %d\n", fetestexcept(FE_DIVBYZERO) != 0) < 0;
}

static int flush_to_zero(char **arguments)
{
    volatile float tiny = 1e-30F;

    (void)arguments;
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
    sched_yield();
    volatile float product = tiny * 1e-10F;
    return printf("flushed %d\n", product == 0) < 0;
}

static void leave(int number)
{
    (void)number;
    _exit(0);
}

/* The instruction faults, and so is not counted. */
static int misaligned(char **arguments)
{
    static char bytes[64] __attribute__((aligned(16)));

    (void)arguments;
    signal(SIGSEGV, leave);
    __asm__ volatile("movaps %0, %%xmm0" : : "m"(bytes[1]) : "xmm0");
    return 1;
}

/* A group that has a parent outside it is one that a terminal's signals can stop. */
static int stops(char **arguments)
{
    int is_busy = strcmp(arguments[0], "busy") == 0;
    int ready[2];
    int status;
    char byte;

    if (pipe(ready) != 0) {
        return 1;
    }
    pid_t child = fork();
    if (child == 0) {
        setpgid(0, 0);
        signal(SIGTSTP, SIG_DFL);
        for (ssize_t written = write(ready[1], "", 1); written == 1;) {
            if (!is_busy && sleep(100) != 0) {
                _exit(1);
            }
        }
        _exit(1);
    }
    if (read(ready[0], &byte, 1) != 1) {
        return 1;
    }
    usleep(50000);
    kill(child, SIGTSTP);
    waitpid(child, &status, WUNTRACED);
    printf("stopped by %d, ", WIFSTOPPED(status) ? WSTOPSIG(status) : 0);
    kill(child, SIGCONT);
    usleep(50000);
    kill(child, SIGTERM);
    waitpid(child, &status, 0);
    return printf("ended by %d\n", WIFSIGNALED(status) ? WTERMSIG(status) : 0) < 0;
}

/* Executes itself again in one of the ways that name no ordinary path. */
static int again(char **arguments)
{
    char *next[] = {"another name", "name", NULL};
    int fd = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);

    if (strcmp(arguments[0], "link") == 0) {
        execv("/proc/self/exe", next);
    } else if (strcmp(arguments[0], "descriptor") == 0) {
        fexecve(fd, next, environ);
    } else {
        execv(arguments[0], next);
    }
    return 1;
}

static int name(char **arguments)
{
    return puts(arguments[-2]) < 0;
}

static int needs_io_uring(char **arguments)
{
    char parameters[120] = "";

    (void)arguments;
    return syscall(SYS_io_uring_setup, 4, parameters) < 0;
}

/* Where its stack and three mappings lie. */
static int addresses(char **arguments)
{
    printf("%p", (void *)arguments);
    for (size_t size = 1 << 12; size < 1 << 24; size <<= 4) {
        printf(" %p", mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    }
    return puts("") < 0;
}

int main(int argc, char **argv)
{
    static const Mode modes[] = {
        {"every-signal", every_signal},
        {"sent", sent},
        {"rounding", rounding},
        {"flags", flags},
        {"flush-to-zero", flush_to_zero},
        {"misaligned", misaligned},
        {"stops", stops},
        {"again", again},
        {"name", name},
        {"io-uring", needs_io_uring},
        {"addresses", addresses},
        {NULL, NULL},
    };

    (void)argc;
    return run_mode(modes, argv);
}
