/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compare/conclusion.h"

#include "base/foreach.h"
#include "base/text.h"
#include "compare/compare.h"
#include "names/match.h"
#include "names/setup.h"

#include <math.h>
#include <string.h>

/* As parts of a change. */
#define FAIR_PART 0.2
#define MOST 0.5

/* A guest instruction's cost is called much the same if it moved by less than this part. */
#define MUCH_THE_SAME 0.05

/* Real time alone moves a boot's Gi by less than this part. */
#define NOISE_IN_GI 0.01

/* How often the main loop entered generated code, and what it cost without the look-up helper. */
typedef struct MainLoop {
    double entries;
    double cost;
} MainLoop;

typedef struct Concluder {
    GString *text;
    Profile *profiles[2];
    double change;    /* in Ir */
    double gi_growth; /* 0.1 for a tenth more guest instructions */
    MainLoop loops[2];
} Concluder;

/* What else a kind of cause makes QEMU do, beyond the cost that is recorded for it. */
typedef enum Aftermath {
    AFTERMATH_NONE,
    AFTERMATH_REFILLS,     /* the page walks of the kind tlb-refill */
    AFTERMATH_TRANSLATION, /* of the code that was thrown away */
    AFTERMATH_MAIN_LOOP,   /* the way out of generated code, and back */
} Aftermath;

static const char *const aftermath_texts[] = {
    [AFTERMATH_REFILLS] = "the page walks after them",
    [AFTERMATH_TRANSLATION] = "translating it again",
    [AFTERMATH_MAIN_LOOP] = "the main loop around them",
};

/* One kind leads to those after it, as a flush does to misses. So the first that matters is named.
 */
static const struct Kind {
    const char *key;
    const char *title;
    const char *noun;
    Aftermath aftermath;
    gboolean follows_gi; /* more of the same work brings more of it, which is then no cause */
} kinds[] = {
    {"spin", "a guest that spins", "waits", AFTERMATH_NONE, FALSE},
    {"exclusive", "stopping every other thread", "stops", AFTERMATH_MAIN_LOOP, FALSE},
    {"device-code", "code that is translated each time it runs", "translations", AFTERMATH_NONE,
     FALSE},
    {"invalidation", "translated code that is thrown away", "invalidations", AFTERMATH_TRANSLATION,
     FALSE},
    {"tlb-flush", "flushes of the soft TLB", "flushes", AFTERMATH_REFILLS, FALSE},
    {"syscall", "system calls", "calls", AFTERMATH_MAIN_LOOP, FALSE},
    {"device", "accesses to a device", "accesses", AFTERMATH_NONE, FALSE},
    {"interrupt", "interrupts or exceptions", "deliveries", AFTERMATH_MAIN_LOOP, FALSE},
    {"tlb-fill", "misses in the soft TLB", "misses", AFTERMATH_NONE, TRUE},
    {"exit", "leaving generated code to find the next TB", "exits", AFTERMATH_NONE, TRUE},
};

typedef struct Suspect {
    Comparison *rows;
    const Change *row; /* the one that has most of the change, or NULL */
    gint64 aftermath;
    double part; /* of the whole change */
} Suspect;

void text_add_change(GString *text, gint64 change)
{
    g_autofree char *size = count_to_text(ABS(change));

    g_string_append_printf(text, "%c%s", change < 0 ? '-' : '+', size);
}

char *each_to_text(Count cost, Count calls)
{
    g_autofree char *number = g_strdup_printf("%.1f", (double)cost / (double)MAX(calls, 1));

    return text_with_separators(number);
}

static void add_counts(GString *text, const Count counts[2])
{
    g_autofree char *before = count_to_text(counts[0]);
    g_autofree char *after = count_to_text(counts[1]);

    g_string_append_printf(text, "%s -> %s", before, after);
}

static void add_each(GString *text, const Count costs[2], const Count calls[2])
{
    g_autofree char *before = each_to_text(costs[0], calls[0]);
    g_autofree char *after = each_to_text(costs[1], calls[1]);

    g_string_append_printf(text, "%s -> %s", before, after);
}

void text_add_calls(GString *text, const char *noun, const Count costs[2], const Count calls[2])
{
    double change = (double)costs[1] - (double)costs[0];
    double from_calls =
        change ? (double)change_from_calls(costs[0], calls[0], costs[1], calls[1]) / change : 1;

    if (from_calls >= FAIR_PART) {
        g_string_append_printf(text, "%s %s, ", calls[1] > calls[0] ? "more" : "fewer", noun);
        add_counts(text, calls);
        g_string_append(text, 1 - from_calls >= FAIR_PART ? ", and " : "");
    }
    if (1 - from_calls >= FAIR_PART) {
        g_string_append_printf(text, "%s %s, ", change > 0 ? "costlier" : "cheaper", noun);
        add_each(text, costs, calls);
        g_string_append(text, " each");
    }
}

static gint64 phase_change(const Concluder *concluder, Phase phase)
{
    return (gint64)concluder->profiles[1]->phases[phase][0] -
           (gint64)concluder->profiles[0]->phases[phase][0];
}

static gboolean has_other_guest_code(const Concluder *concluder)
{
    FOREACH_ITEM (const GuestFile, file, concluder->profiles[1]->guest_files) {
        if (!profile_has_guest_code(concluder->profiles[0], file)) {
            return TRUE;
        }
    }
    return FALSE;
}

/* Returns whether the guest's work is the same, so that the change is QEMU's own. */
static gboolean add_work(const Concluder *concluder, const Count gi[2])
{
    Profile *const *profiles = concluder->profiles;
    const Count ir[2] = {profiles[0]->totals[0], profiles[1]->totals[0]};
    double from_work = concluder->gi_growth * (double)ir[0] / concluder->change;
    double each_growth = (double)ir[1] / (double)ir[0] / (1 + concluder->gi_growth) - 1;
    gboolean is_one_build = profiles_share_build(profiles[0], profiles[1]);
    gboolean is_same =
        !has_other_guest_code(concluder) &&
        (gi[0] == gi[1] || (!is_one_build && fabs(concluder->gi_growth) < NOISE_IN_GI &&
                            fabs(from_work) < FAIR_PART));
    GString *text = concluder->text;

    if (is_same) {
        g_string_append_printf(text,
                               "The guest ran %s instructions, and QEMU ran them at another cost: ",
                               gi[0] == gi[1] ? "the same number of" : "nearly the same number of");
    } else {
        g_string_append_printf(text, "The guest did other work, on %s: Gi ",
                               is_one_build ? "the same QEMU" : "another QEMU");
        add_counts(text, gi);
        g_string_append(text,
                        fabs(each_growth) < MUCH_THE_SAME ? ", at much the same cost: " : ", at ");
    }
    add_each(text, ir, gi);
    g_string_append(text, " Ir each. ");
    return is_same;
}

/* NULL if one of the profiles cannot tell. */
static Comparison *compare_by(const Concluder *concluder, const char *key)
{
    return comparison_new(concluder->profiles, 2, key_named(key), "Ir", NULL);
}

static MainLoop main_loop_of(const Profile *profile)
{
    MainLoop loop = {0, (double)profile->phases[PHASE_DISPATCH][0]};

    FOREACH (const Function, function, profile->functions) {
        FOREACH (const Call, call, function->callers) {
            if (function->is_jit && !call->caller->is_jit &&
                g_str_equal(function->name, NAME_JIT_PREFIX "(prologue)")) {
                loop.entries += (double)call->count;
            }
        }
        loop.cost -= g_str_equal(function->name, "helper_lookup_tb_ptr")
                         ? (double)function->inclusive[0]
                         : 0;
    }
    return loop;
}

/* The part of a change in cost that `events` have, if they are among `all` that led to it. */
static gint64 part_for(double cost, double events, double all)
{
    return events * all > 0 && events * cost > 0 ? (gint64)(cost * MIN(events / all, 1)) : 0;
}

static gint64 aftermath_of(const Concluder *concluder, const struct Kind *kind, const Change *row,
                           const Comparison *refills)
{
    double more_calls = (double)row->calls[1] - (double)row->calls[0];
    double more_tbs = (double)concluder->profiles[1]->translated.tbs -
                      (double)concluder->profiles[0]->translated.tbs;
    const MainLoop *loops = concluder->loops;

    for (guint i = 0; refills && i < refills->changes->len; i++) {
        const Change *refill = refills->changes->pdata[i];

        if (g_str_equal(refill->key, row->key)) {
            return part_for((double)refill->delta, more_calls, more_calls);
        }
    }
    if (kind->aftermath == AFTERMATH_TRANSLATION) {
        /* A full buffer throws every TB away. The other rows count TBs. */
        return part_for((double)phase_change(concluder, PHASE_TRANSLATE), more_calls,
                        g_str_equal(row->key, "tb_flush, full buffer") ? more_calls : more_tbs);
    }
    /* But for a system call, the cause's own cost is a part of the main loop's. */
    return kind->aftermath == AFTERMATH_MAIN_LOOP
               ? part_for(loops[1].cost - loops[0].cost -
                              (g_str_equal(kind->key, "syscall") ? 0 : (double)row->delta),
                          more_calls, loops[1].entries - loops[0].entries)
               : 0;
}

static Suspect find_suspect(const Concluder *concluder, const struct Kind *kind)
{
    Suspect suspect = {compare_by(concluder, kind->key), NULL, 0, 0};
    g_autoptr(Comparison) refills =
        kind->aftermath == AFTERMATH_REFILLS ? compare_by(concluder, "tlb-refill") : NULL;
    double most = 0;

    for (guint i = 0; suspect.rows && i < suspect.rows->changes->len; i++) {
        const Change *row = suspect.rows->changes->pdata[i];
        gint64 aftermath = aftermath_of(concluder, kind, row, refills);
        double expected = kind->follows_gi ? (double)row->cost[0] * concluder->gi_growth : 0;
        double part = ((double)row->delta + (double)aftermath - expected) / concluder->change;

        suspect.part += part;
        if (part > most && (double)(row->delta + aftermath) / concluder->change > 0) {
            most = part;
            suspect.row = row;
            suspect.aftermath = aftermath;
        }
    }
    return suspect;
}

/* The row that has `least` of a change in cost or, if no cost moved, in calls; or NULL. */
static const Change *find_leader(const Comparison *rows, const Change *whole, double least)
{
    for (guint i = 0; rows && i < rows->changes->len; i++) {
        const Change *row = rows->changes->pdata[i];
        double part = whole->delta ? (double)row->delta / (double)whole->delta
                                   : ((double)row->calls[1] - (double)row->calls[0]) /
                                         ((double)whole->calls[1] - (double)whole->calls[0]);

        if (part >= least) {
            return row;
        }
    }
    return NULL;
}

static const char *guest_name(const Change *row)
{
    return row && g_str_has_prefix(row->name, NAME_JIT_PREFIX) &&
                   row->name[strlen(NAME_JIT_PREFIX)] != '('
               ? row->name
               : NULL;
}

static void add_suspect(const Concluder *concluder, const struct Kind *kind, const Suspect *suspect)
{
    const Change *row = suspect->row;
    g_autoptr(Comparison) payers = comparison_new_shares(suspect->rows, row->key, "Ir");
    const Change *payer = find_leader(payers, row, FAIR_PART);
    GString *text = concluder->text;

    g_string_append_printf(text, "%s is %s (%s)", suspect->part >= MOST ? "The cause" : "One cause",
                           kind->title, row->name);
    if (guest_name(payer)) {
        g_string_append_printf(text, ", %s %s",
                               payer == find_leader(payers, row, MOST) ? "from" : "partly from",
                               payer->name);
    }
    g_string_append(text, ": ");
    if (row->cost[0] && row->cost[1] && row->calls[0] && row->calls[1]) {
        text_add_calls(text, kind->noun, row->cost, row->calls);
    } else {
        g_string_append_printf(text, "%s ", kind->noun);
        add_counts(text, row->calls);
    }
    g_string_append(text, ", for ");
    text_add_change(text, row->delta);
    if (suspect->aftermath) {
        g_string_append(text, ", and about ");
        text_add_change(text, suspect->aftermath);
        g_string_append_printf(text, " in %s", aftermath_texts[kind->aftermath]);
    }
    g_string_append(text, ". ");
}

/* Returns whether any kind of cause has a fair part of the change. */
static gboolean add_cause(const Concluder *concluder)
{
    Suspect suspects[G_N_ELEMENTS(kinds)];
    double least = FAIR_PART;
    gboolean is_named = FALSE;

    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++) {
        suspects[i] = find_suspect(concluder, &kinds[i]);
        least = MAX(least, MIN(suspects[i].part, 1) * 2 * FAIR_PART);
    }
    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (!is_named && suspects[i].row && suspects[i].part >= least) {
            add_suspect(concluder, &kinds[i], &suspects[i]);
            is_named = TRUE;
        }
        g_clear_pointer(&suspects[i].rows, comparison_free);
    }
    return is_named;
}

/* The same guest instructions cost more or less in generated code itself. */
static void add_generated_code(const Concluder *concluder)
{
    const Change whole = {.delta = phase_change(concluder, PHASE_JIT)};
    g_autoptr(Comparison) ops = compare_by(concluder, "op");
    g_autoptr(Comparison) fields = compare_by(concluder, "state");
    const Change *op = find_leader(ops, &whole, FAIR_PART);
    const Change *field = find_leader(fields, &whole, MOST);

    g_string_append(concluder->text, "The cause is the code that TCG generates");
    if (op) {
        g_string_append_printf(concluder->text, ": the op %s has ", op->name);
        text_add_change(concluder->text, op->delta);
    }
    if (field) {
        g_string_append_printf(concluder->text, ", and uses of the field %s have ", field->name);
        text_add_change(concluder->text, field->delta);
    }
    g_string_append(concluder->text,
                    ops ? ". " : "; with --detail and debug info, this names the op. ");
}

static void add_guest_function(const Concluder *concluder)
{
    g_autoptr(Comparison) guests = compare_by(concluder, "guest");
    const Change *guest =
        find_leader(guests, &(Change){.delta = (gint64)concluder->change}, FAIR_PART);
    Count gi[2] = {0};

    if (!guest_name(guest)) {
        g_string_append(concluder->text,
                        guests ? "No one guest function has a fifth of the change. " : "");
        return;
    }
    for (guint i = 0; i < 2; i++) {
        const Grouping *grouping = guests->groupings->pdata[i];
        const Group *group = g_hash_table_lookup(grouping->by_key, guest->key);

        gi[i] = group ? group->cost[profile_event(grouping->profile, "Gi")] : 0;
    }
    g_string_append_printf(concluder->text, "The guest function %s has ", guest->name);
    text_add_change(concluder->text, guest->delta);
    g_string_append(concluder->text, ": ");
    if (gi[0] && gi[1]) {
        text_add_calls(concluder->text, "instructions", guest->cost, gi);
    } else {
        g_string_append_printf(concluder->text, "it ran only in the %s run", gi[0] ? "old" : "new");
    }
    g_string_append(concluder->text, ". ");
}

void conclusion_add(GString *text, Profile *old, Profile *new)
{
    const Count gi[2] = {profile_total(old, "Gi"), profile_total(new, "Gi")};
    Concluder concluder = {text,
                           {old, new},
                           (double)new->totals[0] - (double)old->totals[0],
                           (double)gi[1] / (double)MAX(gi[0], 1) - 1,
                           {main_loop_of(old), main_loop_of(new)}};

    if (!gi[0] || !gi[1] || concluder.change == 0) {
        return;
    }

    gboolean is_same_work = add_work(&concluder, gi);

    if (is_same_work && !g_str_equal(profile_host(old), profile_host(new))) {
        g_string_append_printf(text,
                               "The cause is the host, %s -> %s: --by opcode and --by helper "
                               "compare what each costs there. ",
                               profile_host(old), profile_host(new));
        return;
    }
    if (add_cause(&concluder)) {
        return;
    }
    if (is_same_work && (double)phase_change(&concluder, PHASE_JIT) / concluder.change >= MOST) {
        add_generated_code(&concluder);
    }
    add_guest_function(&concluder);
}
