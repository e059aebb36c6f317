/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/destination.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"

gboolean destination_open(Destination *destination, const char *path, GError **error)
{
    if (!path || strcmp(path, "-") == 0) {
        destination->out = stdout;
        return TRUE;
    }
    return destination_open_file(destination, path, error);
}

gboolean destination_open_file(Destination *destination, const char *path, GError **error)
{
    if (!file_check_writable(path, error)) {
        return FALSE;
    }
    destination->path = path;
    destination->out = open_memstream(&destination->bytes, &destination->length);
    return destination->out || fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

gboolean destination_commit(Destination *destination, GError **error)
{
    if (fflush(destination->out) != 0 && destination->path) {
        return fail(error, "cannot write %s: %s", destination->path, g_strerror(errno));
    }
    return !destination->path ||
           file_replace(destination->path, destination->bytes, destination->length, error);
}

void destination_clear(Destination *destination)
{
    if (destination->path && destination->out) {
        fclose(destination->out);
        free(destination->bytes);
    }
}
