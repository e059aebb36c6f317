/* What the tool knows of the way amd64 programs call the kernel. */
#ifndef TCGPROF_BASE_AMD64_KERNEL_H
#define TCGPROF_BASE_AMD64_KERNEL_H

/* The size of the instruction that makes a system call. */
#define HOST_SYSCALL_BYTES 2

/* The names of glibc's loaders that read the time stamp counter, for statistics. */
#define HOST_TIMING_LOADER "ld-linux*.so.2"

#endif
