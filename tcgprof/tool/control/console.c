/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "control/console.h"

#include "pub_tool_vkiscnums.h"

#include "control/script.h"
#include "count/thread.h"
#include "count/timeline.h"
#include "qemu/program.h"

enum {
    MOST_STREAMS = 8,
    LONGEST_LINE_BYTES = 240,
    ESCAPE = 0x1b,
};

typedef struct {
    Bool is_open;
    Int fd;
    HChar tail[2 * LONGEST_AWAITED_BYTES + 1]; /* the latest bytes */
    UInt tail_length;
    HChar line[LONGEST_LINE_BYTES + 1]; /* without the terminal's control sequences */
    UInt line_length;
    UInt escape_length; /* of the control sequence that it is in */
} Stream;

static Stream streams[MOST_STREAMS];

static Stream *find_stream(Int fd, Bool opens)
{
    Stream *spare = NULL;

    for (Stream *stream = streams + MOST_STREAMS; stream-- > streams;) {
        if (stream->is_open && stream->fd == fd) {
            return stream;
        }
        spare = stream->is_open ? spare : stream;
    }
    if (opens && spare) {
        *spare = (Stream){.is_open = True, .fd = fd};
    }
    return opens ? spare : NULL;
}

static void end_line(Stream *stream)
{
    while (stream->line_length && stream->line[stream->line_length - 1] == ' ') {
        stream->line_length--;
    }
    stream->line[stream->line_length] = '\0';
    if (stream->line_length) {
        script_note_line(stream->line);
    }
    if (stream->line_length && options.detail && threads_enabled()) {
        timeline_note_line(stream->line);
    }
    stream->line_length = 0;
}

/* A sequence is the escape and one more byte or, if that is '[', all up to a letter. */
static void add_to_line(Stream *stream, UChar byte)
{
    if (byte == '\n') {
        stream->escape_length = 0;
        end_line(stream);
    } else if (byte == ESCAPE) {
        stream->escape_length = 1;
    } else if (stream->escape_length) {
        Bool goes_on = stream->escape_length == 1 ? byte == '[' : byte < '@';

        stream->escape_length = goes_on ? 2 : 0;
    } else if ((byte >= ' ' || byte == '\t') && stream->line_length < LONGEST_LINE_BYTES) {
        stream->line[stream->line_length++] = (HChar)(byte == '\t' ? ' ' : byte);
    }
}

static void take_bytes(Stream *stream, const UChar *bytes, SizeT size)
{
    for (SizeT i = 0; i < size && !script_is_over(); i++) {
        if (stream->tail_length == sizeof stream->tail - 1) {
            stream->tail_length = LONGEST_AWAITED_BYTES;
            VG_(memcpy)(stream->tail, stream->tail + LONGEST_AWAITED_BYTES, LONGEST_AWAITED_BYTES);
        }
        stream->tail[stream->tail_length++] = (HChar)bytes[i];
        add_to_line(stream, bytes[i]);
        script_read(stream->tail, stream->tail_length);
    }
}

void console_after_syscall(const Syscall *call)
{
    Int fd = (Int)call->args[0];
    struct vki_iovec whole = {(void *)call->args[1], call->args[2]};
    const struct vki_iovec *parts = call->number == __NR_write ? &whole : NULL;
    SizeT left = MAX(call->result, 0);
    Stream *stream;

    if (!options.detail && !script_is_given()) {
        return;
    }
    if (call->number == __NR_close && (stream = find_stream(fd, False))) {
        end_line(stream);
        stream->is_open = False;
    } else if (left && call->number == __NR_writev) {
        parts = (const struct vki_iovec *)call->args[1];
    } else if (left && call->number == __NR_sendmsg) {
        parts = ((const struct vki_msghdr *)call->args[1])->msg_iov;
    }
    if (!parts || !left) {
        return;
    }
    stream = find_stream(fd, fd == 1 || fd == 2 || (program.mode == QEMU_SYSTEM && left == 1));
    for (; stream && left; left -= MIN(left, parts->iov_len), parts++) {
        take_bytes(stream, parts->iov_base, MIN(left, parts->iov_len));
    }
}

void console_finish(void)
{
    for (UInt i = 0; i < MOST_STREAMS; i++) {
        end_line(&streams[i]);
    }
}
