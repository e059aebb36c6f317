/*
 * A multiboot kernel that reads 64 pages in each of 2,000 rounds, and then ends QEMU through
 * isa-debug-exit. With -DPLANT=FUNCTION, each round calls that function first.
 */
#define FUNCTION(name) .type name, @function; name:
#define END(name) .size name, . - name

#define MULTIBOOT 0x1badb002
#define DIRECTORY 0x180000
#define TABLE 0x181000
#define PRESENT_AND_WRITABLE 3

    .code32
    .long MULTIBOOT, 0, -MULTIBOOT

    .globl _start
FUNCTION(_start)
    mov $0x80000, %esp
    xor %ecx, %ecx
1:  imul $4096, %ecx, %eax
    or $PRESENT_AND_WRITABLE, %eax
    mov %eax, TABLE(, %ecx, 4)
    inc %ecx
    cmp $1024, %ecx
    jne 1b
    movl $TABLE + PRESENT_AND_WRITABLE, DIRECTORY
    mov $DIRECTORY, %eax
    mov %eax, %cr3
    mov %cr0, %eax
    bts $31, %eax
    mov %eax, %cr0

    mov $2000, %ebx
2:
#ifdef PLANT
    call PLANT
#endif
    call read_pages
    dec %ebx
    jnz 2b
    mov $0, %al
    out %al, $0xf4
END(_start)

FUNCTION(read_pages)
    mov $0x200000, %esi
1:  add (%esi), %eax
    add $4096, %esi
    cmp $0x240000, %esi
    jne 1b
    ret
END(read_pages)

FUNCTION(reload_cr3)
    mov %cr3, %eax
    mov %eax, %cr3
    ret
END(reload_cr3)
