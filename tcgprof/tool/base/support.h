/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Valgrind's stand-ins for libc, which every module needs, and shorter forms of its containers. */
#ifndef TCGPROF_BASE_SUPPORT_H
#define TCGPROF_BASE_SUPPORT_H

#include "pub_tool_basics.h"
#include "pub_tool_vki.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_xarray.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* -1, 0 or 1, for comparison functions. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#define HASH_START 0xcbf29ce484222325ULL

static inline XArray *array_new(const HChar *tag, SizeT element_size)
{
    return VG_(newXA)(VG_(malloc), tag, VG_(free), (Word)element_size);
}

/* A null array is an empty one. */
static inline Word array_size(const XArray *array)
{
    return array ? VG_(sizeXA)(array) : 0;
}

/* A list is an array of pointers, which is made when the first is added. */
static inline void list_add(XArray **list, const void *item)
{
    if (!*list) {
        *list = array_new("tcgprof.list", sizeof item);
    }
    VG_(addToXA)(*list, &item);
}

static inline void *list_at(const XArray *list, Word index)
{
    return *(void **)VG_(indexXA)(list, index);
}

static inline void array_sort(XArray *array, XACmpFn_t compare)
{
    if (array) {
        VG_(setCmpFnXA)(array, compare);
        VG_(sortXA)(array);
    }
}

static inline void array_free(XArray *array)
{
    if (array) {
        VG_(deleteXA)(array);
    }
}

static inline void keep_node(void *node)
{
    (void)node;
}

/* Frees a table, which may be NULL, but not its nodes. */
static inline void table_forget(VgHashTable **table)
{
    if (*table) {
        VG_(HT_destruct)(*table, keep_node);
    }
    *table = NULL;
}

/* FNV-1a. */
static inline ULong hash_bytes(ULong hash, const void *data, SizeT size)
{
    for (SizeT i = 0; i < size; i++) {
        hash = (hash ^ ((const UChar *)data)[i]) * 0x100000001b3ULL;
    }
    return hash;
}

static inline ULong hash_word(ULong hash, ULong word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15ULL;
    return hash ^ (hash >> 29);
}

static inline Bool starts_with(const HChar *text, const HChar *prefix)
{
    for (; *prefix && *text == *prefix; prefix++) {
        text++;
    }
    return !*prefix;
}

static inline Bool ends_with(const HChar *text, const HChar *suffix)
{
    SizeT length = VG_(strlen)(text);
    SizeT suffix_length = VG_(strlen)(suffix);

    return length >= suffix_length && VG_(strcmp)(text + length - suffix_length, suffix) == 0;
}

#endif
