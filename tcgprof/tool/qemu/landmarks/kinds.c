/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/landmarks/kinds.h"

#include "base/names.h"
#include "base/notes.h"
#include "qemu/program.h"
#include "symbols/debug-file.h"
#include "valgrind/core.h"

static const Landmark no_landmarks[] = {{NULL}};

CauseKind spin_kind = {
    .name = "spin",
    .landmarks = no_landmarks,
    .not_in_unicorn = "an engine of Unicorn's has one vCPU.",
};

CauseKind device_code_kind = {
    .name = "device-code",
    .landmarks = no_landmarks,
    .not_in_unicorn = "Unicorn runs no code from a device.",
    .not_in_user_mode = "user mode has no devices.",
};

CauseKind *const cause_kinds[] = {
    &syscall_kind,  &tlb_fill_kind,   &tlb_flush_kind,
    &device_kind,   &interrupt_kind,  &invalidation_kind,
    &exit_kind,     &tlb_refill_kind, &exclusive_kind,
    &big_lock_kind, &spin_kind,       &device_code_kind,
    NULL,
};

/* What the symbols say of one landmark. */
typedef struct {
    const Landmark *landmark;
    CauseKind *kind;
    const HChar *altered; /* a symbol which shows that some calls would be missed or misread */
    Bool found;
    Bool needed;
} Search;

static XArray *searches;
static XArray *sites;

static void add_site(Search *search, ULong address)
{
    for (Word i = 0; i < array_size(sites); i++) {
        const LandmarkSite *site = VG_(indexXA)(sites, i);

        if (site->address == address && site->landmark == search->landmark) {
            return;
        }
    }
    VG_(addToXA)(sites, &(LandmarkSite){address, search->landmark, search->kind});
    search->found = True;
}

static void take_symbol(Search *search, const ElfSymbol *symbol)
{
    const HChar *suffix = symbol->name + VG_(strcspn)(symbol->name, ".");
    Bool is_clone = VG_(strstr)(suffix, ".isra") || VG_(strstr)(suffix, ".constprop");

    if (VG_(strstr)(suffix, ".cold")) {
        return;
    }
    /* A compiler splits off a part so that it can inline the rest. */
    if (VG_(strstr)(suffix, ".part") || (search->landmark->reads_arguments && is_clone)) {
        search->altered = name_intern(symbol->name);
    } else {
        add_site(search, symbol->address);
    }
}

static void match_symbol(void *data, const ElfSymbol *symbol)
{
    Search *first = VG_(indexXA)(searches, 0);

    (void)data;
    for (Search *search = first, *end = first + array_size(searches); search < end; search++) {
        const Landmark *landmark = search->landmark;

        if (program_names(symbol->name, landmark->function)) {
            take_symbol(search, symbol);
        }
        search->needed |=
            landmark->needed_with && program_names(symbol->name, landmark->needed_with);
    }
}

static void search_program(void)
{
    Elf elf;
    Elf debug;

    if (!array_size(searches) || !elf_map(&elf, program_tcg_object())) {
        return;
    }
    elf_each_function(&elf, &elf, match_symbol, NULL);
    if (debug_file_map(&debug, &elf, program_tcg_object())) {
        elf_each_function(&debug, &elf, match_symbol, NULL);
        elf_unmap(&debug);
    }
    for (Word i = 0; i < array_size(searches); i++) {
        Search *search = VG_(indexXA)(searches, i);
        ULong address = !search->found && search->landmark->find ? search->landmark->find(&elf) : 0;

        if (address) {
            add_site(search, address);
        }
    }
    elf_unmap(&elf);
}

static const HChar *lack_of(const CauseKind *kind)
{
    Bool any = False;

    for (Word i = 0; i < array_size(searches); i++) {
        const Search *search = VG_(indexXA)(searches, i);

        if (search->kind != kind) {
            continue;
        }
        if (search->needed && search->altered) {
            return name_printf("the compiler has turned %s into %s. Build QEMU with "
                               "--extra-cflags='-fno-partial-inlining -fno-ipa-sra -fno-ipa-cp'.",
                               search->landmark->function, search->altered);
        }
        if (search->needed && !search->found) {
            return program.library
                       ? name_printf(
                             "this Unicorn has no symbol %s. Use a build that is not stripped.",
                             search->landmark->function)
                       : name_printf(
                             "this QEMU has no symbol %s. Use a build%s that is not stripped, with "
                             "-g and without link-time optimisation.",
                             search->landmark->function,
                             kind->since ? name_printf(" of QEMU %s or later", kind->since) : "");
        }
        any |= search->found;
    }
    return any ? NULL : kind->none_found;
}

static Int order_sites(const void *a, const void *b)
{
    const LandmarkSite *left = a;
    const LandmarkSite *right = b;

    return left->address != right->address ? ORDER(left->address, right->address)
                                           : VG_(strcmp)(left->kind->name, right->kind->name);
}

const XArray *kinds_locate(void)
{
    searches = array_new("tcgprof.searches", sizeof(Search));
    sites = array_new("tcgprof.landmarks", sizeof(LandmarkSite));
    for (UInt i = 0; cause_kinds[i]; i++) {
        CauseKind *kind = cause_kinds[i];

        kind->index = i;
        kind->lack = program.library             ? kind->not_in_unicorn
                     : program.mode == QEMU_NONE ? "the program is not QEMU."
                     : program.mode == QEMU_USER ? kind->not_in_user_mode
                                                 : kind->not_in_system_mode;
        for (const Landmark *at = program.library && kind->in_unicorn ? kind->in_unicorn
                                                                      : kind->landmarks;
             at->function && !kind->lack; at++) {
            Search search = {at, kind, .needed = !at->is_optional};

            VG_(addToXA)(searches, &search);
        }
    }
    search_program();
    for (CauseKind *const *kind = cause_kinds; *kind; kind++) {
        (*kind)->lack = (*kind)->lack ? (*kind)->lack : lack_of(*kind);
    }
    for (Word i = array_size(sites) - 1; i >= 0; i--) {
        if (((const LandmarkSite *)VG_(indexXA)(sites, i))->kind->lack) {
            VG_(removeIndexXA)(sites, i);
        }
    }
    array_sort(sites, order_sites);
    array_free(searches);
    return sites;
}

/* Of the other functions that ran an inlined copy of this one, the first by name; or NULL. */
static const HChar *inlined_into(const HChar *function)
{
    const HChar *name = name_intern(function);
    const HChar *first = NULL;

    for (Word i = 0; i < array_size(places_all()); i++) {
        const Place *place = list_at(places_all(), i);
        const HChar *outer = place->key.inlined == name ? place->key.function->name : NULL;

        if (outer && place->cost[EVENT_IR] && !program_names(outer, name) &&
            (!first || VG_(strcmp)(outer, first) < 0)) {
            first = outer;
        }
    }
    return first;
}

void kinds_check_inlined(void)
{
    for (Word i = 0; i < array_size(sites); i++) {
        const LandmarkSite *site = VG_(indexXA)(sites, i);
        const HChar *function = site->landmark->function;
        const HChar *outer = site->landmark->is_optional ? NULL : inlined_into(function);

        if (outer) {
            note_warning("the compiler has inlined %s into %s, so the rows by %s miss those calls. "
                         "Give that function __attribute__((noinline)).",
                         function, outer, site->kind->name);
        }
    }
}
