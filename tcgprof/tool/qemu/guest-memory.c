/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/guest-memory.h"

#include "pub_tool_vkiscnums.h"

#include "pub_tool_libcfile.h"

#include "base/names.h"
#include "qemu/guest.h"
#include "qemu/program.h"
#include "valgrind/address-space.h"
#include "valgrind/core.h"

#define SMALLEST_GUEST_PAGE_BYTES 4096

/*
 * QEMU used to name an address for each of the guest's mappings. Later releases leave the choice to
 * the kernel, as malloc does. They map the guest's own file first, from the same function.
 */
static const Function *target_mmap;

static Bool maps_file_in_place(const Syscall *call)
{
    return (call->args[3] & (VKI_MAP_FIXED | VKI_MAP_ANONYMOUS)) == VKI_MAP_FIXED;
}

/* Only a host with larger pages than the guest's has such copies. */
static void follow_copies(const Syscall *call)
{
    const UWord *args = call->args;

    if (call->number == __NR_pread64 && (args[1] | args[3]) % SMALLEST_GUEST_PAGE_BYTES == 0) {
        guest_file_mapped();

        const GuestFile *file =
            guest_file_copied((Range){args[1], args[1] + args[2]}, (Int)args[0], args[3]);

        program.guest = file && !program.guest ? file->image.path : program.guest;
    } else if (call->number == __NR_munmap ||
               (call->number == __NR_mmap && args[3] & VKI_MAP_FIXED)) {
        guest_file_copied((Range){args[0], args[0] + args[1]}, -1, 0);
    }
}

void guest_memory_before_syscall(const Syscall *call, const Function *caller)
{
    Bool is_mmap = call->number == __NR_mmap;

    if (program.mode == QEMU_USER && VKI_PAGE_SIZE > SMALLEST_GUEST_PAGE_BYTES) {
        follow_copies(call);
    }
    if (program.mode != QEMU_USER || (!is_mmap && call->number != __NR_mremap)) {
        address_space_expect(False);
        return;
    }
    if (is_mmap && !(call->args[3] & VKI_MAP_ANONYMOUS)) {
        guest_file_mapped();
    }
    if (!target_mmap && is_mmap && maps_file_in_place(call) && caller &&
        caller->object == core_program_path()) {
        target_mmap = caller;
        program.guest =
            program.guest ? program.guest : name_intern(descriptor_path((Int)call->args[4]));
    }
    address_space_expect((is_mmap && caller && caller == target_mmap) ||
                         (call->args[0] && address_space_is_guests(call->args[0])));
}
