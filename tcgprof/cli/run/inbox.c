/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "run/inbox.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/choice.h"
#include "base/error.h"
#include "base/foreach.h"

#define MOST_DATAGRAM_BYTES (256 * 1024)
#define MOST_LOG_BYTES 4000

/* The first three come from the process that has made this one. Their text is its program. */
typedef enum Kind {
    KIND_FORK = ORIGIN_FORK,
    KIND_EXEC = ORIGIN_EXEC,
    KIND_UNCOUNTED = ORIGIN_UNCOUNTED,
    KIND_BYTES,   /* of a profile */
    KIND_PROFILE, /* which is now whole */
    KIND_ENDED,
    KIND_UNTIL,
    KIND_UNSEEN,
} Kind;

static const char *const kind_names[] = {"",        "fork",  "exec",  "uncounted", "bytes",
                                         "profile", "ended", "until", "unseen"};

static int compare_ids(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED)
{
    return strverscmp(a, b);
}

static void sender_free(gpointer data)
{
    Sender *sender = data;

    g_free(sender->program);
    g_ptr_array_unref(sender->profiles);
    g_byte_array_unref(sender->arriving);
    g_free(sender);
}

/* A child can be heard from before its parent has announced it. */
static Sender *sender_for(Inbox *inbox, const char *id)
{
    Sender *sender = g_tree_lookup(inbox->senders, id);

    if (!sender) {
        char *key = g_strdup(id);
        sender = g_new0(Sender, 1);
        sender->id = key;
        sender->origin = g_str_equal(id, FIRST_ID) ? ORIGIN_FIRST : ORIGIN_FORK;
        sender->profiles = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
        sender->arriving = g_byte_array_new();
        g_tree_insert(inbox->senders, key, sender);
    }
    return sender;
}

Inbox *inbox_new(GError **error)
{
    int sockets[2];

    if (socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0, sockets) != 0) {
        fail(error, "cannot start a process: %s", g_strerror(errno));
        return NULL;
    }
    Inbox *inbox = g_new(Inbox, 1);
    *inbox = (Inbox){
        .socket = sockets[0],
        .tools_socket = sockets[1],
        .senders = g_tree_new_full(compare_ids, NULL, g_free, sender_free),
        .log = g_string_new(NULL),
    };
    sender_for(inbox, FIRST_ID);
    return inbox;
}

void inbox_free(Inbox *inbox)
{
    close(inbox->socket);
    close(inbox->tools_socket);
    g_tree_unref(inbox->senders);
    g_string_free(inbox->log, TRUE);
    g_free(inbox->unseen);
    g_clear_pointer(&inbox->folded, profile_free);
    g_clear_error(&inbox->fold_error);
    g_free(inbox);
}

/* `message` is "KIND PROCESS TEXT", and has a zero byte at `end`. */
static void take_message(Inbox *inbox, char *message, const char *end)
{
    int kind = choice_find(strsep(&message, " "), CHOICES(kind_names));
    const char *id = strsep(&message, " ");

    if (kind <= 0 || !message) {
        return;
    }
    Sender *sender = sender_for(inbox, id);
    if (kind == KIND_BYTES) {
        g_byte_array_append(sender->arriving, (const guint8 *)message, end - message);
    } else if (kind == KIND_PROFILE) {
        inbox->bytes_waiting += sender->arriving->len;
        g_ptr_array_add(sender->profiles, g_byte_array_free_to_bytes(sender->arriving));
        sender->arriving = g_byte_array_new();
    } else if (kind == KIND_ENDED) {
        sender->has_ended = TRUE;
    } else if (kind == KIND_UNTIL) {
        inbox->has_until = TRUE;
    } else if (kind == KIND_UNSEEN) {
        g_free(inbox->unseen);
        inbox->unseen = g_utf8_make_valid(message, -1);
    } else {
        sender->origin = kind;
        g_free(sender->program);
        sender->program = g_strdup(message);
    }
}

void inbox_read(Inbox *inbox)
{
    static char datagram[MOST_DATAGRAM_BYTES + 1];
    gssize size;

    while ((size = recv(inbox->socket, datagram, MOST_DATAGRAM_BYTES, MSG_DONTWAIT)) >= 0) {
        datagram[size] = '\0';
        if (size > 0 && !datagram[0]) {
            take_message(inbox, datagram + 1, datagram + size);
        } else if (inbox->log->len < MOST_LOG_BYTES) {
            g_string_append(inbox->log, datagram);
        }
    }
}

gboolean inbox_has_first_end(const Inbox *inbox)
{
    const Sender *last = g_tree_lookup(inbox->senders, FIRST_ID);

    FOREACH_NODE (node, inbox->senders) {
        const Sender *sender = g_tree_node_value(node);
        const char *dot = strrchr(sender->id, '.');

        if (sender->origin >= ORIGIN_EXEC && dot == sender->id + strlen(last->id) &&
            g_str_has_prefix(sender->id, last->id)) {
            last = sender;
        }
    }
    return last->has_ended;
}

gboolean inbox_has_every_end(const Inbox *inbox)
{
    FOREACH_NODE (node, inbox->senders) {
        if (!((const Sender *)g_tree_node_value(node))->has_ended) {
            return FALSE;
        }
    }
    return TRUE;
}
