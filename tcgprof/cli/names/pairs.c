/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "names/pairs.h"

#include <math.h>
#include <string.h>

#include "names/names.h"

/*
 * A distance adds up logarithms of ratios, so 0.7 is a factor of two in the self cost of a call.
 * The limit rises only when nothing nearer is left, so that the surest pairs vouch for the others.
 */
static const double limits[] = {0.1, 0.3, 0.6, 1.0, 1.4, 1.8};
#define LEAST_LEAD 0.05 /* over the nearest rival, besides a share of the distance */
#define LEAD_SHARE 0.7
#define WEIGHT_OF_CALLS 0.6
#define WEIGHT_OF_INCLUSIVE 0.1
#define WEIGHT_OF_SHAPE 0.3
#define WEIGHT_OF_NEIGHBOURS 1.5
#define WEIGHT_OF_PLACE 0.4

/* A function is new if its callers' partners have nothing unpaired for all but this share. */
#define SURE_BUT_FOR 0.05

#define GUEST_LABEL 1

typedef enum Relation {
    CALLED_BY,
    CALLS,
} Relation;

/* All the calls between a function and the neighbours that have one label. */
typedef struct Link {
    guint key; /* the label times 2, plus a Relation */
    Count calls;
    double weight; /* grows with the calls */
} Link;

typedef struct Node {
    const Function *function;
    guint label; /* the same for what is the same in both builds; 0 while it is unpaired */
    gboolean is_unnamed;
    struct Node *beside[2]; /* the nameless functions that ran before and after it in its file */
    double calls, self, inclusive, callers, callees; /* logarithms; the costs are of one call */
    GArray *links;                                   /* Link, by key; only if it is open */
    struct Node *partner;
    struct Node *nearest; /* these four are of the current round */
    double distance, next_distance;
    const struct Node *last_seen_by;
} Node;

typedef struct Side {
    Node *nodes; /* by the function's index */
    guint n_nodes;
    GPtrArray *open; /* Node: those that no name gave a label. In a boot they are few */
} Side;

#define FOREACH_OF(node, side) \
    for (Node *node = (side)->nodes; node < (side)->nodes + (side)->n_nodes; node++)

static guint64 offset_of(const Node *node)
{
    const char *plus = strrchr(node->function->name, '+');

    return g_ascii_strtoull(plus ? plus + 1 : node->function->name, NULL, 16);
}

static int compare_places(gconstpointer first, gconstpointer second)
{
    const Node *a = *(Node *const *)first;
    const Node *b = *(Node *const *)second;
    int order = strcmp(a->function->object, b->function->object);

    return order ? order : count_order(offset_of(a), offset_of(b));
}

static Side side_new(const Profile *profile)
{
    Side side = {g_new0(Node, profile->functions->len + 1), profile->functions->len,
                 g_ptr_array_new()};
    g_autoptr(GPtrArray) unnamed = g_ptr_array_new();

    FOREACH (const Function, function, profile->functions) {
        Node *node = &side.nodes[function->index];
        if (function->is_jit) {
            *node = (Node){.function = function, .label = GUEST_LABEL};
            continue;
        }
        double calls = (double)MAX(function->calls, 1);
        *node = (Node){
            .function = function,
            .is_unnamed = function_is_unnamed(function),
            .calls = log(calls),
            .self = log(2 + (double)function->self[0] / calls),
            .inclusive = log(2 + (double)function->inclusive[0] / calls),
            .callers = log(1 + function->callers->len),
            .callees = log(1 + function->callees->len),
        };
        if (node->is_unnamed) {
            g_ptr_array_add(unnamed, node);
        }
    }
    g_ptr_array_sort(unnamed, compare_places);
    for (guint i = 1; i < unnamed->len; i++) {
        ((Node *)unnamed->pdata[i])->beside[0] = unnamed->pdata[i - 1];
        ((Node *)unnamed->pdata[i - 1])->beside[1] = unnamed->pdata[i];
    }
    return side;
}

/* Gives a label to each name that both sides have, and returns the last. */
static guint label_namesakes(const Side *sides)
{
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint last = GUEST_LABEL;

    /* The first side lists its names, the second labels those, and the first takes the labels. */
    for (guint pass = 0; pass < 3; pass++) {
        FOREACH_OF (node, &sides[pass % 2]) {
            g_assert(node->function);
            if (node->is_unnamed || node->label) {
                continue;
            }
            g_autofree char *name = portable_name(node->function->name);
            node->label = GPOINTER_TO_UINT(g_hash_table_lookup(labels, name));
            if (pass == 0 || (pass == 1 && !node->label && g_hash_table_contains(labels, name))) {
                node->label = pass ? ++last : 0;
                g_hash_table_insert(labels, g_steal_pointer(&name), GUINT_TO_POINTER(node->label));
            }
        }
    }
    return last;
}

static void add_link(Node *node, guint label, Relation relation, Count calls)
{
    if (!node->links) {
        return;
    }
    Link link = {2 * label + relation, calls, log(2 + (double)calls)};
    guint at = node->links->len;

    while (at > 0 && g_array_index(node->links, Link, at - 1).key >= link.key) {
        at--;
    }
    Link *known = at < node->links->len ? &g_array_index(node->links, Link, at) : NULL;
    if (known && known->key == link.key) {
        known->calls = count_sum(known->calls, calls);
        known->weight = log(2 + (double)known->calls);
    } else {
        g_array_insert_val(node->links, at, link);
    }
}

/* Tells the neighbours of a node that has just got its label. */
static void announce(const Side *side, const Node *node)
{
    FOREACH (const Call, call, node->function->callees) {
        add_link(&side->nodes[call->callee->index], node->label, CALLED_BY, call->count);
    }
    FOREACH (const Call, call, node->function->callers) {
        add_link(&side->nodes[call->caller->index], node->label, CALLS, call->count);
    }
}

/* From 0, for the same calls to and from the same neighbours, to 1 for none in common. */
static double links_differ(const GArray *first, const GArray *second)
{
    const Link *a = (const Link *)first->data, *a_end = a + first->len;
    const Link *b = (const Link *)second->data, *b_end = b + second->len;
    double shared = 0, all = 0;

    while (a < a_end || b < b_end) {
        int order = a == a_end ? 1 : b == b_end ? -1 : count_order(a->key, b->key);
        if (order != 0) {
            all += (order < 0 ? a++ : b++)->weight;
            continue;
        }
        const Link *most = a->calls > b->calls ? a : b;
        all += most->weight;
        /* Having the neighbour at all says more than how often it is called. */
        shared +=
            most->weight * sqrt((1 + (double)MIN(a->calls, b->calls)) / (1 + (double)most->calls));
        a++;
        b++;
    }
    return 1 - shared / all;
}

/* A linker keeps the order of a source file's functions. */
static double places_differ(const Node *a, const Node *b)
{
    double differ = 0;

    for (guint i = 0; a->is_unnamed && b->is_unnamed && i < G_N_ELEMENTS(a->beside); i++) {
        const Node *x = a->beside[i], *y = b->beside[i];
        gboolean is_alike = x && y &&
                            (x->label || y->label
                                 ? x->label == y->label
                                 : fabs(x->calls - y->calls) + fabs(x->self - y->self) < limits[0]);
        differ += is_alike ? 0 : 0.5;
    }
    return differ;
}

static void consider(Node *node, Node *other, double distance)
{
    node->next_distance = MIN(node->next_distance, MAX(node->distance, distance));
    if (distance < node->distance) {
        node->distance = distance;
        node->nearest = other;
    }
}

static double needed_lead(double distance)
{
    return LEAST_LEAD + LEAD_SHARE * distance;
}

static void compare(Node *a, Node *b, double limit)
{
    if (b->last_seen_by == a || !(a->is_unnamed || b->is_unnamed)) {
        return;
    }
    double shape = fabs(a->callers - b->callers) + fabs(a->callees - b->callees);
    double distance = WEIGHT_OF_CALLS * fabs(a->calls - b->calls) + fabs(a->self - b->self) +
                      WEIGHT_OF_INCLUSIVE * fabs(a->inclusive - b->inclusive) +
                      WEIGHT_OF_SHAPE * shape;

    b->last_seen_by = a;
    if (distance <= limit + needed_lead(limit)) {
        distance += WEIGHT_OF_NEIGHBOURS * links_differ(a->links, b->links) +
                    WEIGHT_OF_PLACE * places_differ(a, b);
        consider(a, b, distance);
        consider(b, a, distance);
    }
}

/* Each unpaired node finds its nearest among those that share a link with it. */
static void find_nearest(const Side *sides, double limit)
{
    g_autoptr(GHashTable) linked =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_slist_free);

    for (guint side = 2; side-- > 0;) {
        FOREACH (Node, node, sides[side].open) {
            node->nearest = NULL;
            node->last_seen_by = NULL;
            node->distance = node->next_distance = INFINITY;
            for (guint i = 0; !node->label && i < node->links->len; i++) {
                gpointer key = GUINT_TO_POINTER(g_array_index(node->links, Link, i).key);
                GSList *others = g_hash_table_lookup(linked, key);
                if (side == 1) {
                    g_hash_table_steal(linked, key);
                    g_hash_table_insert(linked, key, g_slist_prepend(others, node));
                }
                for (; side == 0 && others; others = others->next) {
                    compare(node, others->data, limit);
                }
            }
        }
    }
}

static void pair(const Side *sides, Node *a, Node *b, guint label)
{
    a->label = b->label = label;
    a->partner = b;
    b->partner = a;
    announce(&sides[0], a);
    announce(&sides[1], b);
}

/* The program's own entry point, and not the dynamic loader's; or NULL. */
static Node *entry_of(const Side *side, const Profile *profile)
{
    const Context *costliest = NULL;

    FOREACH (const Context, context, profile->contexts) {
        if (context->phase == PHASE_INIT && context->function->object == profile->program_object &&
            (!costliest || context->inclusive[0] > costliest->inclusive[0])) {
            costliest = context;
        }
    }
    return costliest ? &side->nodes[costliest->function->index] : NULL;
}

/* Whether it found any pair. */
static gboolean pair_nearest(const Side *sides, double limit, guint *last_label)
{
    guint before = *last_label;

    find_nearest(sides, limit);
    FOREACH (Node, a, sides[0].open) {
        Node *b = a->nearest;
        /* Functions move between releases, so one that is out of place needs no greater lead. */
        if (b && b->nearest == a && a->distance <= limit &&
            MIN(a->next_distance, b->next_distance) - a->distance >=
                needed_lead(a->distance - WEIGHT_OF_PLACE * places_differ(a, b))) {
            pair(sides, a, b, ++*last_label);
        }
    }
    return *last_label != before;
}

static Partner *partners_of(const Side *side, const Side *other, guint last_label)
{
    Partner *partners = g_new0(Partner, side->n_nodes + 1);
    g_autofree Count *loose =
        g_new0(Count, last_label + 1); /* the most calls to an unpaired callee */

    FOREACH_OF (node, other) {
        FOREACH (const Call, call, node->function->callees) {
            if (!other->nodes[call->callee->index].label) {
                loose[node->label] = MAX(loose[node->label], call->count);
            }
        }
    }
    FOREACH_OF (node, side) {
        double unanswered = 0;
        FOREACH (const Call, call, node->function->callers) {
            guint label = side->nodes[call->caller->index].label;
            unanswered += label && (double)loose[label] < SURE_BUT_FOR * (double)call->count
                              ? (double)call->count
                              : 0;
        }
        partners[node->function->index] = (Partner){
            node->partner ? node->partner->function : NULL,
            !node->label && unanswered > (1 - SURE_BUT_FOR) * (double)node->function->calls};
    }
    return partners;
}

void pair_functions(const Profile *old, const Profile *new, Partner **of_old, Partner **of_new)
{
    Side sides[2] = {side_new(old), side_new(new)};
    guint last_label = label_namesakes(sides);

    for (guint i = 0; i < 2; i++) {
        FOREACH_OF (node, &sides[i]) {
            if (!node->label) {
                node->links = g_array_new(FALSE, FALSE, sizeof(Link));
                g_ptr_array_add(sides[i].open, node);
            }
        }
        FOREACH_OF (node, &sides[i]) {
            if (node->label) {
                announce(&sides[i], node);
            }
        }
    }

    /* By its calls alone, a static program's entry point is more like the dynamic loader's. */
    Node *entries[2] = {entry_of(&sides[0], old), entry_of(&sides[1], new)};

    if (entries[0] && entries[1] && !entries[0]->label && !entries[1]->label &&
        (entries[0]->is_unnamed || entries[1]->is_unnamed)) {
        pair(sides, entries[0], entries[1], ++last_label);
    }
    for (guint i = 0; i < G_N_ELEMENTS(limits); i++) {
        while (pair_nearest(sides, limits[i], &last_label)) {
        }
    }
    *of_old = partners_of(&sides[0], &sides[1], last_label);
    *of_new = partners_of(&sides[1], &sides[0], last_label);
    for (guint i = 0; i < 2; i++) {
        FOREACH (Node, node, sides[i].open) {
            g_array_unref(node->links);
        }
        g_ptr_array_unref(sides[i].open);
        g_free(sides[i].nodes);
    }
}
