/* Does what Valgrind gives up on, after spin_100() and before spin_2000(). */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include "program.h"
#include "spin.h"

/* Neighbours differ, so that none are merged. */
static int mappings(char **arguments)
{
    for (int i = 0; i < 40000; i++) {
        if (mmap(NULL, 4096, i % 2 ? PROT_READ : PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) ==
            MAP_FAILED) {
            return 3;
        }
    }
    return arguments == NULL;
}

static void *rest(void *unused)
{
    pause();
    return unused;
}

static int threads(char **arguments)
{
    pthread_t thread;

    for (int i = 0; i < 8; i++) {
        pthread_create(&thread, NULL, rest, NULL);
    }
    return arguments == NULL;
}

static int leave(void *unused)
{
    return unused != NULL;
}

/* Neither a thread nor a process of its own. */
static int odd_clone(char **arguments)
{
    static char stack[1 << 16];

    return clone(leave, stack + sizeof stack, CLONE_VM | CLONE_FS, arguments) < 0;
}

int main(int argc, char **argv)
{
    static const Mode modes[] = {
        {"mappings", mappings},
        {"threads", threads},
        {"clone", odd_clone},
        {NULL, NULL},
    };

    (void)argc;
    spin_100();

    int status = run_mode(modes, argv);

    spin_2000();
    return status;
}
