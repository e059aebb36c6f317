/*
 * The manual's "Linux": a multiboot kernel whose work is to flush its TLB, patch its own code and,
 * with -DCOPY, copy a page.
 *
 * Its initrd holds only the prompt of its shell, which echoes each line and then works again. If
 * the initrd holds only a zero byte, it reboots.
 */
#define MULTIBOOT 0x1badb002
#define MODULES 24 /* in multiboot's information */
#define DIRECTORY 0x180000
#define LARGE_PAGE 0x83
#define NOP 0x90
#define SERIAL 0x3f8
#define SERIAL_FIFO 0x3fa
#define FIFO_ON 0xc1
#define SERIAL_STATUS 0x3fd

    .code32
    .long MULTIBOOT, 0, -MULTIBOOT

    .globl _start
    .type _start, @function
_start:
    mov $0x80000, %esp
    mov MODULES(%ebx), %ebx
    mov (%ebx), %ebx
    movl $LARGE_PAGE, DIRECTORY
    mov $DIRECTORY, %eax
    mov %eax, %cr3
    mov $0x10, %eax
    mov %eax, %cr4
    mov %cr0, %eax
    bts $31, %eax
    mov %eax, %cr0
    mov $FIFO_ON, %al
    mov $SERIAL_FIFO, %dx
    out %al, %dx

next_command:
    call work
    cmpb $0, (%ebx)
    je reboot
    mov %ebx, %esi
    mov $SERIAL, %dx
1:  outsb
    cmpb $0, (%esi)
    jne 1b

next_key:
    pause
    mov $SERIAL_STATUS, %dx
    in %dx, %al
    test $1, %al
    jz next_key
    mov $SERIAL, %dx
    in %dx, %al
    out %al, %dx
    cmp $'\n', %al
    jne next_key
    jmp next_command

reboot:
    mov $0xfe, %al
    out %al, $0x64
    hlt
    .size _start, . - _start

    .type work, @function
work:
    mov %cr3, %eax
    mov %eax, %cr3
    /* So each command has something to translate. */
    movb $NOP, 1f
1:  nop
#ifdef COPY
    /* These two pages share an entry of the soft TLB. */
    mov $0x220000, %esi
    mov $0x320000, %edi
    mov $1024, %ecx
    rep movsl
#endif
    ret
    .size work, . - work
