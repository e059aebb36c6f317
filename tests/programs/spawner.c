/*
 * "spawner N" runs itself N times, as "spawner". Without a number, it prints its arguments and,
 * given "descriptors", the numbers of those that are open.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int run_children(const char *path, long count)
{
    int failures = 0;

    for (int status; count-- > 0; failures += status != 0) {
        if (fork() == 0) {
            execl(path, "child", (char *)NULL);
            perror(path);
            _exit(127);
        }
        wait(&status);
    }
    return failures != 0;
}

static void print_open(int first, int count)
{
    for (int fd = first; fd < first + count; fd++) {
        if (fcntl(fd, F_GETFD) >= 0) {
            printf(" %d", fd);
        }
    }
}

int main(int argc, char **argv)
{
    long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;

    if (count > 0) {
        return run_children(argv[0], count);
    }
    for (int i = 0; i < argc; i++) {
        printf("[%s]", argv[i]);
    }
    if (argc > 1 && strcmp(argv[1], "descriptors") == 0) {
        /* Valgrind keeps its own just past the limit. */
        print_open(0, 100);
        print_open((int)sysconf(_SC_OPEN_MAX) - 50, 100);
    }
    printf("\n");
    return 0;
}
