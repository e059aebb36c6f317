/* For guests whose functions each do one thing, a known number of times. */
/* clang-format off */
#define FUNCTION(name) .type name, %function; name
#define END(name) .size name, . - name
#define PAGE 0x1000

/* Pages this far apart share an entry of QEMU's TLB, while that has no more than at the start. */
#define TLB_SPAN (256 * PAGE)
