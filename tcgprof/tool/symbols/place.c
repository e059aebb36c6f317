/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "symbols/place.h"

#include "base/names.h"
#include "base/options.h"
#include "base/table.h"

static const struct {
    const HChar *name;
    const HChar *description;
} events[EVENT_KINDS] = {
    {"Ir", "host instructions"},
    {"Bc", "conditional branches"},
    {"Bi", "indirect branches"},
    {"Gi", "guest instructions"},
    {"Bcm", "conditional branches mispredicted"},
    {"Bim", "indirect branches mispredicted"},
    {"Dr", "data reads"},
    {"Dw", "data writes"},
    {"I1mr", "instruction misses, first level"},
    {"D1mr", "read misses, first level"},
    {"D1mw", "write misses, first level"},
    {"ILmr", "instruction misses, last level"},
    {"DLmr", "read misses, last level"},
    {"DLmw", "write misses, last level"},
};

const HChar *event_name(Event event)
{
    return events[event].name;
}

const HChar *event_description(Event event)
{
    return events[event].description;
}

Place *place_in_other_thread(const Place *place, UInt thread)
{
    PlaceKey key = place->key;

    key.thread = thread;
    return place_intern(&key);
}

static Word functions_differ(const void *a, const void *b)
{
    const Function *left = a;
    const Function *right = b;

    return left->object != right->object || left->file != right->file || left->name != right->name;
}

static Table functions = {.differ = functions_differ};

Function *function_intern(FunctionKind kind, const HChar *object, const HChar *file,
                          const HChar *name)
{
    Function wanted = {
        .node.key = hash_word(hash_word((UWord)object, (UWord)file), (UWord)name),
        .object = object,
        .file = file,
        .name = name,
        .kind = kind,
    };

    return table_intern(&functions, &wanted, sizeof wanted, 0);
}

Function *function_root(void)
{
    static Function *root;

    return root = root ? root
                       : function_intern(FUNCTION_ROOT, name_unknown(), name_unknown(),
                                         name_intern("(root)"));
}

Function *function_in_jit(FunctionKind kind, const HChar *file, const HChar *name)
{
    return function_intern(kind, name_intern(JIT_OBJECT), file, name_intern(name));
}

Int function_order(const Function *a, const Function *b)
{
    if (a->object != b->object) {
        return VG_(strcmp)(a->object, b->object);
    }
    if (a->file != b->file) {
        return VG_(strcmp)(a->file, b->file);
    }
    return a->name == b->name ? 0 : VG_(strcmp)(a->name, b->name);
}

static Word places_differ(const void *a, const void *b)
{
    const PlaceKey *left = &((const Place *)a)->key;
    const PlaceKey *right = &((const Place *)b)->key;

    return left->function != right->function || left->file != right->file ||
           left->inlined != right->inlined || left->address != right->address ||
           left->line != right->line || left->thread != right->thread ||
           left->part != right->part || left->mode != right->mode || left->bytes != right->bytes;
}

static Table places = {.differ = places_differ};

Place *place_intern(const PlaceKey *key)
{
    static Place *last;
    Place wanted = {.key = *key};

    if (last && !places_differ(last, &wanted)) {
        return last;
    }
    wanted.node.key = hash_word(hash_word((UWord)key->function + key->line, key->address),
                                (UWord)key->file + (UWord)key->bytes + key->thread);
    return last = table_intern(&places, &wanted, sizeof wanted, cost_bytes());
}

Place *place_of_function(Function *function)
{
    return place_intern(&(PlaceKey){.function = function, .file = function->file});
}

const XArray *functions_all(void)
{
    return functions.all;
}

const XArray *places_all(void)
{
    return places.all;
}
