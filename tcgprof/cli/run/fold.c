/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "run/fold.h"

#include <string.h>

#include "base/error.h"
#include "base/foreach.h"
#include "format/build.h"
#include "format/read.h"
#include "format/sum.h"

#define BATCH_BYTES ((gsize)16 << 20)
#define BYTES_PER_STACK 64
#define MOST_BYTES_WAITING ((gsize)256 << 20)

gboolean sender_read(const Sender *sender, ReadFlags flags, GPtrArray *parts, GError **error)
{
    FOREACH (GBytes, text, sender->profiles) {
        FILE *stream = fmemopen((void *)g_bytes_get_data(text, NULL), g_bytes_get_size(text), "r");
        Profile *part = profile_read_stream(stream, RECORDING_NAME, flags, error);

        fclose(stream);
        if (!part) {
            return FALSE;
        }
        FOREACH (Process, process, part->processes) {
            process->id = profile_intern(part, sender->id);
        }
        g_ptr_array_add(parts, part);
    }
    return TRUE;
}

static gboolean is_ancestor(const Sender *elder, const Sender *sender)
{
    return g_str_has_prefix(sender->id, elder->id) && sender->id[strlen(elder->id)] == '.';
}

/* Children come before their parent, as they usually end before it. */
static int compare_senders(gconstpointer first, gconstpointer second)
{
    const Sender *a = *(Sender *const *)first;
    const Sender *b = *(Sender *const *)second;

    return is_ancestor(a, b) ? 1 : is_ancestor(b, a) ? -1 : strverscmp(a->id, b->id);
}

/* Each batch copies the sum so far, so it should be at least as large as that. */
static gsize batch_size(const Inbox *inbox)
{
    return MAX(BATCH_BYTES,
               inbox->folded ? (gsize)inbox->folded->contexts->len * BYTES_PER_STACK : 0);
}

static void add_batch(Inbox *inbox, GPtrArray *parts)
{
    if (parts->len > 0 && !inbox->fold_error) {
        if (inbox->folded) {
            g_ptr_array_insert(parts, 0, inbox->folded);
        }
        inbox->folded = parts->len == 1 ? g_ptr_array_steal_index(parts, 0)
                                        : profile_sum(parts, &inbox->fold_error);
    }
    g_ptr_array_set_size(parts, 0);
}

/* Returns the bytes that this frees. */
static gsize take_profiles(Inbox *inbox, Sender *sender, GPtrArray *parts)
{
    gsize bytes = 0;

    if (!inbox->fold_error) {
        sender_read(sender, READ_SITES, parts, &inbox->fold_error);
    }
    FOREACH (GBytes, text, sender->profiles) {
        bytes += g_bytes_get_size(text);
    }
    g_ptr_array_set_size(sender->profiles, 0);
    sender->is_folded = TRUE;
    inbox->bytes_waiting -= bytes;
    return bytes;
}

/*
 * The order of the parts decides that of the saved file, which must repeat. So a child that is
 * still running holds up those after it, unless they take too much memory.
 */
static void fold(Inbox *inbox, gboolean is_finished)
{
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
    gboolean is_full = inbox->bytes_waiting > MOST_BYTES_WAITING;
    gsize batch_bytes = 0;

    FOREACH_NODE (node, inbox->senders) {
        Sender *sender = g_tree_node_value(node);

        if (!sender->is_folded && !g_str_equal(sender->id, FIRST_ID)) {
            g_ptr_array_add(children, sender);
        }
    }
    g_ptr_array_sort(children, compare_senders);
    FOREACH (Sender, child, children) {
        if (is_finished || child->has_ended || child->origin == ORIGIN_UNCOUNTED) {
            batch_bytes += take_profiles(inbox, child, parts);
        } else if (!is_full) {
            break;
        }
        if (batch_bytes >= batch_size(inbox)) {
            add_batch(inbox, parts);
            batch_bytes = 0;
        }
    }
    add_batch(inbox, parts);
}

void fold_some(Inbox *inbox)
{
    if (inbox->bytes_waiting > inbox->bytes_left + batch_size(inbox)) {
        fold(inbox, FALSE);
        inbox->bytes_left = inbox->bytes_waiting;
    }
}

gboolean fold_all(Inbox *inbox, GError **error)
{
    fold(inbox, TRUE);
    return !inbox->fold_error || fail(error, "%s", inbox->fold_error->message);
}
