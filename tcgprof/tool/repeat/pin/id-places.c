/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/pin/id-places.h"

#include "pub_tool_libcproc.h"

#include "repeat/audit/descriptors.h"
#include "repeat/audit/kernel-files.h"
#include "repeat/calls.h"
#include "repeat/pin/ids.h"

enum {
    SIGEV_THREAD_ID = 4,
    SCM_CREDENTIALS = 2,
    UIO_MAXIOV = 1024,
    CLOCK_KIND_BITS = 3, /* a negative clock id has an inverted pid above these */
    CLOCKFD = 3,         /* or, with this there, a descriptor */
    LINK_BYTES = 32,
};

/* The kernel's struct signalfd_siginfo. */
typedef struct {
    Int number, error, code, pid;
    UChar before_times[40];
    ULong user_time, system_time;
    UChar rest[56];
} SignalRecord;

typedef Int Converter(Int id);

static void convert_at(Addr address, Converter *convert)
{
    Int *id = (Int *)address;

    if (core_writable(address, sizeof *id) && convert(*id) != *id) {
        *id = convert(*id);
    }
}

static void convert_credentials(const struct vki_msghdr *message, Converter *convert)
{
    Addr at = (Addr)message->msg_control;
    Addr end = at + message->msg_controllen;

    while (at + sizeof(struct vki_cmsghdr) < end && core_readable(at, end - at)) {
        const struct vki_cmsghdr *header = (const void *)at;

        if (header->cmsg_len < sizeof *header || header->cmsg_len > end - at) {
            return;
        }
        if (header->cmsg_level == VKI_SOL_SOCKET && header->cmsg_type == SCM_CREDENTIALS) {
            convert_at((Addr)VKI_CMSG_DATA(header), convert);
        }
        at += VKI_CMSG_ALIGN(header->cmsg_len);
    }
}

static void convert_memory(const Syscall *call, Converter *convert, UInt message_count)
{
    const vki_sigevent_t *event = call_input(call, call_index(call, ARG_SIGEVENT), sizeof *event);
    const struct vki_mmsghdr *message = (const void *)call_value(call, ARG_MESSAGE);
    Bool for_socket = call->number != __NR_getsockopt || (Int)call->args[1] == VKI_SOL_SOCKET;

    if (call_value(call, ARG_HOLDS_ID) && for_socket) {
        convert_at(call_value(call, ARG_HOLDS_ID) + syscall_info(call)->id_offset, convert);
    }
    if (event && event->sigev_notify == SIGEV_THREAD_ID) {
        convert_at((Addr)&event->_sigev_un._tid, convert);
    }
    for (UInt i = 0; i < message_count && core_readable((Addr)&message[i], sizeof message->msg_hdr);
         i++) {
        convert_credentials(&message[i].msg_hdr, convert);
    }
}

static UInt messages_in(const Syscall *call)
{
    return call_index(call, ARG_COUNT) < 0 ? 1 : MIN((UInt)call_value(call, ARG_COUNT), UIO_MAXIOV);
}

/* As in /proc/PID/task/TID/comm. A directory's descriptor, if any, comes before the path. */
static void convert_path(Syscall *call, Int index)
{
    const HChar *path = core_string(call->args[index]);
    Int directory = index > 0 ? (Int)call->args[index - 1] : VKI_AT_FDCWD;
    HChar real[VKI_PATH_MAX];
    SizeT length = 0;

    /* A real id is never longer than a virtual one. */
    if (!path || VG_(strlen)(path) >= sizeof real) {
        return;
    }
    for (const HChar *at = path; *at;) {
        HChar *end = NULL;
        Bool starts_name = at == path || at[-1] == '/';
        Long id = starts_name && VG_(isdigit)(*at) ? VG_(strtoll10)(at, &end) : 0;

        if (end && id == (Int)id && ids_to_real((Int)id) != id) {
            length += VG_(sprintf)(real + length, "%d", ids_to_real((Int)id));
            at = end;
        } else {
            real[length++] = *at++;
        }
    }
    real[length] = '\0';
    if (!VG_STREQ(real, path) &&
        (starts_with(path, "/proc/") || (*path != '/' && kernel_file_path(directory)))) {
        call_replace_path(call, index, real);
    }
}

void id_places_before_syscall(Syscall *call)
{
    const SyscallInfo *info = syscall_info(call);

    for (Int i = 0; i < (Int)COUNT_OF(info->args); i++) {
        Int value = (Int)call->args[i];

        if (info->args[i] == ARG_PID || info->args[i] == ARG_TID) {
            call->args[i] = ids_to_real(value);
        } else if (info->args[i] == ARG_CLOCK && value < 0 && (value & 7) != CLOCKFD) {
            UInt id = ids_to_real(~(value >> CLOCK_KIND_BITS));

            call->args[i] = (Int)(~id << CLOCK_KIND_BITS | (value & 7));
        } else if (info->args[i] == ARG_PATH) {
            convert_path(call, i);
        }
    }
    convert_memory(call, ids_to_real, call_index(call, ARG_SINK) < 0 ? 0 : messages_in(call));
}

/* The text of one of those links, if the call read it, for ids that `convert` gives. */
static Bool describe_link(const Syscall *call, Converter *convert, HChar *text)
{
    const HChar *link = (const HChar *)call_value(call, ARG_LINK);
    Int process = VG_(getpid)();

    if (!link || call->result <= 0) {
        return False;
    }
    if (call->result == VG_(sprintf)(text, "%d", process) &&
        VG_(memcmp)(link, text, call->result) == 0) {
        return VG_(sprintf)(text, "%d", convert(process)) > 0;
    }
    return call->result == VG_(sprintf)(text, "%d/task/%d", process, VG_(gettid)()) &&
           VG_(memcmp)(link, text, call->result) == 0 &&
           VG_(sprintf)(text, "%d/task/%d", convert(process), convert(VG_(gettid)())) > 0;
}

Bool id_places_read_own_link(const Syscall *call)
{
    HChar text[LINK_BYTES];

    return describe_link(call, ids_to_virtual, text);
}

static void convert_signal_records(const Syscall *call)
{
    SignalRecord *record = (SignalRecord *)call_value(call, ARG_BUFFER);

    if (!record || call->result % sizeof *record || descriptor_read_by(call) != SOURCE_OUTSIDE ||
        !VG_STREQ(descriptor_path((Int)call_value(call, ARG_SOURCE)), "anon_inode:[signalfd]")) {
        return;
    }
    for (SizeT left = call->result / sizeof *record; left > 0; left--, record++) {
        record->pid = ids_to_virtual(record->pid);
        record->user_time = 0;
        record->system_time = 0;
    }
}

void id_places_after_syscall(Syscall *call)
{
    Bool received = call_index(call, ARG_SOURCE) >= 0 && call_index(call, ARG_COUNT) >= 0;
    HChar text[LINK_BYTES];

    convert_memory(call, ids_to_virtual, received ? (UInt)MAX(call->result, 0) : messages_in(call));
    if (call->result < 0) {
        return;
    }
    if (syscall_info(call)->returns == RETURNS_ID) {
        call->result = ids_to_virtual((Int)call->result);
    }
    if (call_value(call, ARG_SIGINFO)) {
        ids_translate_sender((vki_siginfo_t *)call_value(call, ARG_SIGINFO));
    }
    if (describe_link(call, ids_to_virtual, text)) {
        call->result = (Long)MIN(VG_(strlen)(text), call->args[call_index(call, ARG_LINK) + 1]);
        VG_(memcpy)((void *)call_value(call, ARG_LINK), text, call->result);
    }
    convert_signal_records(call);
}
