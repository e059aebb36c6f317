/* The manual's foreign "make": its two children run the compiler and the assembler. */
#include <sys/wait.h>
#include <unistd.h>

static void start(const char *path)
{
    if (fork() == 0) {
        execl(path, path, NULL);
        _exit(127);
    }
}

static int wait_for_child(void)
{
    int status;

    return wait(&status) < 0 || status != 0;
}

int main(void)
{
    /* Both children translate the way to execl(), so the run has repeated translation. */
    start("/usr/bin/cc1");
    start("/usr/bin/aarch64-linux-gnu-as");

    int has_failed = wait_for_child();

    return wait_for_child() || has_failed;
}
