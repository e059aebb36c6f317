/*
 * Usage: single-step PROGRAM...
 * Runs PROGRAM under ptrace, and writes the address of each completed instruction to ./trace.
 */
#include <elf.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __aarch64__
#define PC pc
#define STOPS_TWICE_AFTER_SYSCALL 1
#else
#define PC rip
#define STOPS_TWICE_AFTER_SYSCALL 0
#endif

int main(int argc, char **argv)
{
    FILE *trace = fopen("trace", "w");
    pid_t child = argc > 1 && trace ? fork() : -1;
    unsigned long long last = 0;
    long pending = 0;
    int status;

    if (child == 0) {
        ptrace(PTRACE_TRACEME, 0, NULL, NULL);
        execv(argv[1], argv + 1);
        _exit(127);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0 || !WIFSTOPPED(status)) {
        fprintf(stderr, "single-step: cannot start the program under ptrace\n");
        return 125;
    }
    while (WIFSTOPPED(status)) {
        struct user_regs_struct registers;
        long delivered = pending;

        ptrace(PTRACE_GETREGSET, child, NT_PRSTATUS, &(struct iovec){&registers, sizeof registers});
        ptrace(PTRACE_SINGLESTEP, child, NULL, pending);
        waitpid(child, &status, 0);
        pending = WIFSTOPPED(status) && WSTOPSIG(status) != SIGTRAP ? WSTOPSIG(status) : 0;
        /* A step that faults completes nothing, and nor does the one that enters the handler. */
        if (!pending && !delivered && !(STOPS_TWICE_AFTER_SYSCALL && registers.PC == last)) {
            last = registers.PC;
            fprintf(trace, "%llx\n", last);
        }
    }
    fclose(trace);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
