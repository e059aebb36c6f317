/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "html/page.h"

#include <stdlib.h>
#include <string.h>

#include "html/page-parts.h"

#define DATA_MARK "@DATA@"

extern const unsigned char page_template[]; /* html.am makes it */

/* With each '<' escaped, no text can end the script element that holds the document. */
void page_write(json_t *document, FILE *out)
{
    const char *template = (const char *)page_template;
    const char *mark = strstr(template, DATA_MARK);
    char *data = json_dumps(document, JSON_COMPACT | JSON_REAL_PRECISION(12));

    fwrite(template, 1, mark - template, out);
    for (char *rest = data; rest;) {
        fputs(strsep(&rest, "<"), out);
        fputs(rest ? "\\u003c" : "", out);
    }
    fputs(mark + strlen(DATA_MARK), out);
    free(data);
    json_decref(document);
}

gboolean page_write_profiles(Profile *const *profiles, guint n_profiles, const PageSpec *spec,
                             FILE *out, GError **error)
{
    g_assert(n_profiles >= 1 && n_profiles <= STACKS_MAX_PROFILES);
    Subject subject = {
        .profiles = profiles, .n_profiles = n_profiles, .n_sharing = 1, .spec = *spec};
    json_t *report = page_report(&subject, error);

    if (report) {
        page_write(json_pack("{so}", "report", report), out);
    }
    return report != NULL;
}
