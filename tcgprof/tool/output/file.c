/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "output/file.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"

#include "base/names.h"
#include "output/channel.h"
#include "valgrind/core.h"
#include "valgrind/root.h"

#define WRITABLE 2

struct OutputFile {
    const HChar *path;
    const HChar *temporary; /* NULL if it is written in place */
    Long fd;
    Long error;
    SizeT used;
    HChar bytes[1 << 16];
};

/* Renaming would replace a link, a pipe or a device, and not write to it. */
static Bool is_replaceable(const HChar *path)
{
    struct vg_stat status;
    HChar target;

    return VG_(readlink)(path, &target, 1) < 0 &&
           (sr_isError(VG_(stat)(path, &status)) || VKI_S_ISREG(status.mode));
}

static const HChar *temporary_for(const HChar *path)
{
    /* KCachegrind would load a file whose name starts like the profile's. */
    return name_printf("%s.tcgprof-%d.tmp", name_prefix(path, path_base(path) - path),
                       VG_(getpid)());
}

static Long create(const HChar *path)
{
    SysRes opened = VG_(open)(path, VKI_O_WRONLY | VKI_O_CREAT | VKI_O_TRUNC, 0666);

    return sr_isError(opened) ? -(Long)sr_Err(opened) : (Long)sr_Res(opened);
}

static Long check(const HChar *path)
{
    Long access = core_syscall(__NR_faccessat, VKI_AT_FDCWD, (UWord)path, WRITABLE, 0, 0, 0);
    struct vg_stat status;

    if (!sr_isError(VG_(stat)(path, &status)) && VKI_S_ISDIR(status.mode)) {
        return -VKI_EISDIR;
    }
    if (access != -VKI_ENOENT && (access < 0 || !is_replaceable(path))) {
        return access;
    }

    Long fd = create(temporary_for(path));

    if (fd >= 0) {
        VG_(close)((Int)fd);
        VG_(unlink)(temporary_for(path));
    }
    return MIN(fd, 0);
}

Long file_check(const HChar *path)
{
    Side before = root_choose_side(SIDE_OUTSIDE);
    Long error = check(path);

    root_choose_side(before);
    return error;
}

OutputFile *file_open(const HChar *path)
{
    OutputFile *file = VG_(malloc)("tcgprof.file", sizeof *file);

    Side before = root_choose_side(SIDE_OUTSIDE);

    file->path = path;
    file->temporary = path && is_replaceable(path) ? temporary_for(path) : NULL;
    file->fd = path ? create(file->temporary ? file->temporary : path) : -1;
    file->error = path ? MIN(file->fd, 0) : 0;
    file->used = 0;
    root_choose_side(before);
    return file;
}

static void flush(OutputFile *file)
{
    if (!file->path && !file->error) {
        file->error = channel_send("bytes", file->bytes, file->used);
    }
    for (SizeT done = 0; file->path && !file->error && done < file->used;) {
        Long written = core_syscall(__NR_write, file->fd, (UWord)file->bytes + done,
                                    file->used - done, 0, 0, 0);

        if (written > 0) {
            done += written;
        } else if (written != -VKI_EINTR) {
            file->error = written ? written : -VKI_EIO;
        }
    }
    file->used = 0;
}

Long file_close(OutputFile *file)
{
    flush(file);

    Long closed = !file->path     ? channel_send("profile", "", 0)
                  : file->fd >= 0 ? core_syscall(__NR_close, file->fd, 0, 0, 0, 0, 0)
                                  : 0;
    Long error = file->error ? file->error : closed;

    Side before = root_choose_side(SIDE_OUTSIDE);

    if (file->temporary && !error) {
        error = core_syscall(__NR_renameat, VKI_AT_FDCWD, (UWord)file->temporary, VKI_AT_FDCWD,
                             (UWord)file->path, 0, 0);
    }
    /* An older profile must not pass for this run's. */
    if (file->temporary && error) {
        VG_(unlink)(file->temporary);
        VG_(unlink)(file->path);
    }
    root_choose_side(before);
    VG_(free)(file);
    return error;
}

static void put_byte(HChar byte, void *data)
{
    OutputFile *file = data;

    if (file->used == sizeof file->bytes) {
        flush(file);
    }
    file->bytes[file->used++] = byte;
}

void file_put(OutputFile *file, const HChar *text)
{
    while (*text) {
        put_byte(*text++, file);
    }
}

void file_vprintf(OutputFile *file, const HChar *format, va_list arguments)
{
    VG_(vcbprintf)(put_byte, file, format, arguments);
}

void file_printf(OutputFile *file, const HChar *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    file_vprintf(file, format, arguments);
    va_end(arguments);
}

void file_number(OutputFile *file, ULong number)
{
    HChar digits[24];
    HChar *first = digits + sizeof digits;

    *--first = '\0';
    do {
        *--first = (HChar)('0' + number % 10);
        number /= 10;
    } while (number);
    file_put(file, first);
}

void file_hex(OutputFile *file, ULong number, UInt digits)
{
    for (UInt i = MAX(digits, (67U - __builtin_clzll(number | 1)) / 4); i-- > 0;) {
        put_byte("0123456789abcdef"[number >> 4 * i & 15], file);
    }
}

/* The length of the printable UTF-8 character at `text`, or 0. */
static UInt character_length(const UChar *text)
{
    static const UInt lowest[] = {0, ' ', 0xa0, 0x800, 0x10000};
    UInt length = *text < 0x80 ? 1 : *text < 0xc0 ? 0 : *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
    UInt value = length == 1 ? *text : *text & 0xff >> length;

    for (UInt i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) {
            return 0;
        }
        value = value << 6 | (text[i] & 0x3f);
    }

    Bool is_surrogate = value >= 0xd800 && value < 0xe000;
    Bool breaks_line = value == 0x2028 || value == 0x2029;

    return value < lowest[length] || value == 0x7f || value > 0x10ffff || is_surrogate ||
                   breaks_line
               ? 0
               : length;
}

void file_text(OutputFile *file, const HChar *text)
{
    for (const HChar *at = text; *at;) {
        UInt length = character_length((const UChar *)at);

        if (length == 0 || (*at == ' ' && (at == text || !at[1]))) {
            file_printf(file, "\\x%02x", (UInt)(UChar)*at++);
            continue;
        }
        while (length-- > 0) {
            put_byte(*at++, file);
        }
    }
}
