/* The ways in which a process can end, or become two. Each first runs spin_100. */
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "program.h"
#include "spin.h"

static int exit_with(char **arguments)
{
    spin_2000();
    return atoi(arguments[0]);
}

static int raise_signal(char **arguments)
{
    signal(atoi(arguments[0]), SIG_DFL);
    return raise(atoi(arguments[0]));
}

static int divide_by_zero(char **arguments)
{
    __asm__ volatile("xor %%ecx, %%ecx; div %%ecx" : : : "eax", "ecx", "edx");
    return arguments != NULL;
}

static int illegal_instruction(char **arguments)
{
    __asm__ volatile("ud2");
    return arguments != NULL;
}

/* Writes its pid to the file "pid", and then computes or sleeps until a signal ends it. */
static int await_signal(char **arguments)
{
    FILE *file = fopen("pid", "w");

    signal(SIGINT, SIG_DFL);
    fprintf(file, "%d\n", getpid());
    fclose(file);
    while (strcmp(arguments[0], "busy") == 0) {
        __asm__ volatile("" : : : "memory");
    }
    return pause();
}

static int execute(char **arguments)
{
    execv(arguments[0], arguments);
    perror("execv");
    spin_30000();
    return 7;
}

static int await_child(void)
{
    int status = 0;

    wait(&status);
    spin_30000();
    printf("child: %d\n", WEXITSTATUS(status));
    return 0;
}

static int fork_child(char **arguments)
{
    if (fork() != 0) {
        return await_child();
    }
    spin_2000();
    return arguments[0] ? execute(arguments) : 3;
}

static int spawn_child(char **arguments)
{
    pid_t child;

    return posix_spawn(&child, arguments[0], NULL, NULL, arguments, NULL) || await_child();
}

static int change_folder(char **arguments)
{
    return chdir(arguments[0]);
}

static int close_files(char **arguments)
{
    closefrom(0);
    return arguments == NULL;
}

/* vpxord %zmm0, %zmm0, %zmm0: Valgrind decodes no AVX-512. */
static int avx512(char **arguments)
{
    __asm__ volatile(".byte 0x62, 0xf1, 0x7d, 0x48, 0xef, 0xc0");
    return arguments == NULL;
}

static int map_a_terabyte(char **arguments)
{
    (void)arguments;
    return mmap(NULL, 1UL << 40, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) ==
           MAP_FAILED;
}

int main(int argc, char **argv)
{
    static const Mode modes[] = {
        {"exit", exit_with},
        {"raise", raise_signal},
        {"divide", divide_by_zero},
        {"illegal", illegal_instruction},
        {"await", await_signal},
        {"exec", execute},
        {"fork", fork_child},
        {"spawn", spawn_child},
        {"chdir", change_folder},
        {"close", close_files},
        {"avx512", avx512},
        {"terabyte", map_a_terabyte},
        {NULL, NULL},
    };

    (void)argc;
    spin_100();
    return run_mode(modes, argv);
}
