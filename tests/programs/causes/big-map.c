/* Reserves and releases a large region twice, among many cheap system calls. */
#include <stddef.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define BYTES (sizeof(size_t) == 8 ? (size_t)1 << 31 : (size_t)1 << 26)
#define NO_SUCH_CALL 3000

__attribute__((noinline)) static void reserve(void)
{
    munmap(mmap(NULL, BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0), BYTES);
}

__attribute__((noinline)) static void closer(void)
{
    for (int i = 100; i < 400; i++) {
        close(i);
    }
}

int main(void)
{
    reserve();
    reserve();
    closer();
    return syscall(NO_SUCH_CALL) != -1;
}
