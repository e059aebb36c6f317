/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/file.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

static gboolean is_written_through(const char *path)
{
    struct stat status;

    return lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static gboolean fail_to_write(const char *path, int code, GError **error)
{
    return fail(error, "cannot write %s: %s", path, g_strerror(code));
}

gboolean file_check_writable(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);

    if (*path == '\0') {
        return fail(error, "the name of the file to write is empty");
    }
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return fail_to_write(path, EISDIR, error);
    }
    if (!is_written_through(path) && access(folder, W_OK | X_OK) != 0) {
        return fail_to_write(path, errno, error);
    }
    return TRUE;
}

gboolean file_check_distinct(const char *output, const char *input, GError **error)
{
    struct stat a, b;

    if (output && input && stat(output, &a) == 0 && stat(input, &b) == 0 && S_ISREG(a.st_mode) &&
        a.st_dev == b.st_dev && a.st_ino == b.st_ino) {
        return fail(error, "writing %s would replace the input %s: name another file", output,
                    input);
    }
    return TRUE;
}

gboolean file_replace(const char *path, const char *bytes, gsize length, GError **error)
{
    if (!is_written_through(path)) {
        return g_file_set_contents(path, bytes, (gssize)length, error);
    }
    FILE *out = fopen(path, "we");
    if (!out) {
        return fail_to_write(path, errno, error);
    }
    gboolean is_written = fwrite(bytes, 1, length, out) == length;
    return (fclose(out) == 0 && is_written) || fail_to_write(path, errno, error);
}
