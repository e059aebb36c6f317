/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/guest-process.h"

#include "base/names.h"
#include "base/notes.h"
#include "base/table.h"
#include "qemu/guest-bytes.h"

/* Of x86-64's root table. The lower half maps the process, and the upper half the kernel. */
enum {
    TABLE_BYTES = 4096,
    ENTRIES = TABLE_BYTES / sizeof(ULong),
    USER_ENTRIES = ENTRIES / 2,
};
#define ENTRY_ADDRESS 0x000ffffffffff000ULL
#define GIB (1ULL << 30)

/* An entry that a process keeps for as long as it lives. */
typedef struct {
    const ULong *entry; /* or NULL */
    ULong address;
} Witness;

typedef struct {
    VgHashNode node; /* keyed by the root's address */
    UInt process;    /* the one that has it now, or 0 */
    UInt asid;
    Witness witnesses[2];
} Root;

static ULong root_addresses[GUEST_PROCESSES_APART + 1]; /* by number */
static UInt count;
static XArray *witnessed; /* Root: those that have witnesses */

static Root *root_at(ULong address)
{
    static Table roots = {.differ = table_keys_differ};

    return table_intern(&roots, &(Root){.node.key = address}, sizeof(Root), 0);
}

static void begin_process(Root *root)
{
    if (count < GUEST_PROCESSES_APART) {
        root->process = ++count;
        root_addresses[count] = root->node.key;
        return;
    }
    root->process = GUEST_PROCESSES_APART + 1;
    note_warning("the guest had over %d address spaces, and the later ones are one row of --by "
                 "guest-process.",
                 GUEST_PROCESSES_APART);
}

UInt guest_process_by_asid(ULong address, UInt asid)
{
    Root *root = root_at(address);

    if (!root->process || (root->asid && asid && asid != root->asid)) {
        root->asid = asid;
        begin_process(root);
    }
    return root->process;
}

static const ULong *in_main_ram(ULong offset)
{
    Range ram = guest_bytes_main_ram();

    return offset + TABLE_BYTES <= ram.end - ram.start ? (const ULong *)(ram.start + offset) : NULL;
}

/*
 * A PC's RAM goes on at 4 GiB after a hole of one or two. The right place shows itself by mapping
 * the kernel as the last table did. NULL if there is none.
 */
static const ULong *table_at(ULong address)
{
    static ULong kernel_entry;
    const ULong *table = address < 4 * GIB ? in_main_ram(address) : NULL;

    for (ULong hole = GIB; address >= 4 * GIB && !table && hole <= 2 * GIB; hole += GIB) {
        table = in_main_ram(address - hole);
        table = table && kernel_entry && (table[ENTRIES - 1] & ENTRY_ADDRESS) == kernel_entry
                    ? table
                    : NULL;
    }
    if (table && address % (2ULL * TABLE_BYTES) == 0) {
        kernel_entry = table[ENTRIES - 1] & ENTRY_ADDRESS;
    }
    return table;
}

static Bool still_holds(const Witness *witness)
{
    return (*witness->entry & ENTRY_ADDRESS) == witness->address;
}

static void notice_endings(void)
{
    for (Word i = array_size(witnessed) - 1; i >= 0; i--) {
        Root *root = list_at(witnessed, i);

        if (!still_holds(&root->witnesses[0]) && !still_holds(&root->witnesses[1])) {
            root->process = 0;
            root->witnesses[0].entry = NULL;
            VG_(removeIndexXA)(witnessed, i);
        }
    }
}

/* The first and the last entry in use: in Linux, those of the program and of its stack. */
static void find_witnesses(Root *root)
{
    const ULong *table = root->witnesses[0].entry ? NULL : table_at(root->node.key);

    for (UInt i = 0; table && i < USER_ENTRIES; i++) {
        if (table[i] & ENTRY_ADDRESS) {
            root->witnesses[1] = (Witness){&table[i], table[i] & ENTRY_ADDRESS};
            if (!root->witnesses[0].entry) {
                root->witnesses[0] = root->witnesses[1];
                list_add(&witnessed, root);
            }
        }
    }
}

/* With page-table isolation, the root for user code follows the kernel's and maps the same. */
static Bool is_second_root(ULong address)
{
    const ULong *first = address & TABLE_BYTES ? table_at(address - TABLE_BYTES) : NULL;
    Bool maps_any = False;

    for (UInt i = 0; first && i < USER_ENTRIES; i++) {
        if ((first[i] ^ first[ENTRIES + i]) & ENTRY_ADDRESS) {
            return False;
        }
        maps_any |= first[i] != 0;
    }
    return maps_any && first[ENTRIES - 1] != first[2 * ENTRIES - 1];
}

UInt guest_process_by_cr3(ULong cr3, Bool is_64_bit)
{
    static Root *last;
    ULong address = cr3 & (is_64_bit ? ENTRY_ADDRESS : ~0x1fULL);
    Root *root = root_at(address - (is_64_bit && is_second_root(address) ? TABLE_BYTES : 0));

    notice_endings();
    if (!root->process && root != last) {
        begin_process(root);
    } else if (!root->process) {
        /* A process that is ending flushes its TLB, and is still the same one. */
        return 0;
    }
    if (is_64_bit) {
        find_witnesses(root);
    }
    last = root;
    return root->process;
}

const HChar *guest_process_name(UInt number)
{
    return number > GUEST_PROCESSES_APART
               ? "(later processes)"
               : name_printf("%u 0x%llx", number, root_addresses[number]);
}
