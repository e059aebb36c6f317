/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A seeded property: a random profile, written in a random dialect of the format, is read as what
 * went into it, and is still that after our writer and reader, and twice that when added to itself.
 * TCGPROF_SEED=N starts from another seed.
 */
#include "unit.h"

#include <inttypes.h>
#include <string.h>

#include "format/sum.h"
#include "format/write.h"

#define N_ROUNDS 200
#define N_FUNCTIONS 8
#define N_FILES 3
#define N_LINES 6
#define N_EVENTS 3

static const char *const names[N_FUNCTIONS] = {
    "main", "f(int, char)", "jit:a b", "operator()", "größe", "=1+1", "# x", "fn=g",
};
static const char *const files[N_FILES] = {"/a.c", "/b c.h", "???"};

/* The truth, in plain arrays. Function i's own file is i % N_FILES. */
typedef struct Model {
    Count self[N_FUNCTIONS][N_FILES][N_LINES][N_EVENTS];
    Count calls[N_FUNCTIONS][N_FUNCTIONS];
    Count called[N_FUNCTIONS][N_FUNCTIONS][N_EVENTS];
    Count stacks[N_FUNCTIONS][N_EVENTS]; /* the contexts' self costs, by function */
    Count totals[N_EVENTS];
} Model;

typedef struct Generator {
    GRand *random;
    GString *text;
    Model model;
    gboolean has_addresses;
    gboolean is_defined[2][N_FUNCTIONS]; /* the ids of files, and of functions */
    int line;
} Generator;

#define PUT(generator, ...) g_string_append_printf((generator)->text, __VA_ARGS__)

static int pick(Generator *generator, int limit)
{
    return g_rand_int_range(generator->random, 0, limit);
}

static void put_name(Generator *generator, const char *key, gboolean is_function, int id)
{
    const char *name = (is_function ? names : files)[id];

    if (pick(generator, 4) == 0) {
        PUT(generator, "%s=%s\n", key, name);
    } else if (generator->is_defined[is_function][id]) {
        PUT(generator, "%s=(%d)\n", key, id + 1);
    } else {
        PUT(generator, "%s=(%d) %s\n", key, id + 1, name);
        generator->is_defined[is_function][id] = TRUE;
    }
}

static void put_position(Generator *generator, int line)
{
    if (generator->has_addresses) {
        PUT(generator, "0x%x ", 0x1000 + pick(generator, 64));
    }
    if (pick(generator, 2)) {
        PUT(generator, "%d", line);
    } else if (line == generator->line) {
        PUT(generator, "*");
    } else {
        PUT(generator, "%+d", line - generator->line);
    }
    generator->line = line;
}

/* Gives the first `n_given` counts, and adds them to each sum that is not NULL. */
static void put_costs(Generator *generator, int n_given, Count *sum, Count *total)
{
    for (int i = 0; i < n_given; i++) {
        Count count = (Count)g_rand_int(generator->random) << 20 >> pick(generator, 56);
        PUT(generator, pick(generator, 8) ? " %" PRIu64 : " 0x%" PRIx64, count);
        sum[i] += count;
        if (total) {
            total[i] += count;
        }
    }
    PUT(generator, "\n");
}

static void put_call(Generator *generator, int caller)
{
    int callee = pick(generator, N_FUNCTIONS);
    int count = 1 + pick(generator, 1000);

    put_name(generator, "cfi", FALSE, callee % N_FILES);
    put_name(generator, "cfn", TRUE, callee);
    PUT(generator, "calls=%d %s99\n", count, generator->has_addresses ? "0x99 " : "");
    generator->model.calls[caller][callee] += count;
    put_position(generator, pick(generator, N_LINES));
    put_costs(generator, 1 + pick(generator, N_EVENTS), generator->model.called[caller][callee],
              NULL);
}

static void put_function(Generator *generator, int function)
{
    Model *model = &generator->model;
    int file = function % N_FILES;

    put_name(generator, "fl", FALSE, file);
    put_name(generator, "fn", TRUE, function);
    for (int left = pick(generator, 12); left > 0; left--) {
        int line = pick(generator, N_LINES);
        switch (pick(generator, 6)) {
        case 0:
            file = pick(generator, N_FILES);
            put_name(generator, pick(generator, 2) ? "fi" : "fe", FALSE, file);
            break;
        case 1:
            put_call(generator, function);
            break;
        default:
            put_position(generator, line);
            put_costs(generator, 1 + pick(generator, N_EVENTS), model->self[function][file][line],
                      model->totals);
        }
    }
}

static void put_contexts(Generator *generator)
{
    Count given[N_EVENTS] = {0};

    for (int id = 1, n_contexts = pick(generator, 20); id <= n_contexts; id++) {
        int function = pick(generator, N_FUNCTIONS);
        PUT(generator, "fl=%s\nfn=(%d) %s\n", files[function % N_FILES], 100 + id, names[function]);
        PUT(generator, "# tcgprof: context %d %d %d %s 1", id, pick(generator, id), 100 + id,
            phase_names[pick(generator, PHASE_COUNT)]);
        for (int event = 0; event < N_EVENTS; event++) {
            Count left = generator->model.totals[event] - given[event];
            Count cost = left / (1 + pick(generator, 20));
            given[event] += cost;
            generator->model.stacks[function][event] += cost;
            PUT(generator, " %" PRIu64, cost);
        }
        PUT(generator, "\n");
    }
}

static void generate(Generator *generator)
{
    const Count *totals = generator->model.totals;

    generator->has_addresses = pick(generator, 2);
    PUT(generator, "version: 1\n# tcgprof: format 1\npositions: %sline\nevents: Ir Bc Bi\n",
        generator->has_addresses ? "instr " : "");
    for (int left = 1 + pick(generator, 20); left > 0; left--) {
        put_function(generator, pick(generator, N_FUNCTIONS));
    }
    put_contexts(generator);
    PUT(generator, "totals: %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", totals[0], totals[1],
        totals[2]);
    if (pick(generator, 2)) {
        g_string_replace(generator->text, "\n", "\r\n", 0);
    }
}

static guint index_of(const char *text, const char *const *texts, guint n_texts)
{
    guint i = 0;

    while (i < n_texts - 1 && strcmp(text, texts[i]) != 0) {
        i++;
    }
    g_assert_cmpstr(text, ==, texts[i]);
    return i;
}

static void add_function(Model *model, const Function *function)
{
    guint id = index_of(function->name, names, N_FUNCTIONS);

    for (guint i = 0; i < function->files->len; i++) {
        const FunctionFile *portion = function->files->pdata[i];
        for (guint j = 0; j < portion->sites->len; j++) {
            const Site *site = &g_array_index(portion->sites, Site, j);
            g_assert_cmpuint(site->line, <, N_LINES);
            if (!site->callee) {
                costs_add(model->self[id][index_of(portion->file, files, N_FILES)][site->line],
                          site->costs, N_EVENTS);
            }
        }
    }
    for (guint i = 0; i < function->callees->len; i++) {
        const Call *call = function->callees->pdata[i];
        guint callee = index_of(call->callee->name, names, N_FUNCTIONS);
        model->calls[id][callee] += call->count;
        costs_add(model->called[id][callee], call->inclusive, N_EVENTS);
    }
}

static void assert_holds(const Profile *profile, const Model *truth, Count times)
{
    Model found = {0};

    g_assert_nonnull(profile);
    costs_add(found.totals, profile->totals, N_EVENTS);
    for (guint i = 0; i < profile->functions->len; i++) {
        add_function(&found, profile->functions->pdata[i]);
    }
    for (guint i = 0; i < profile->contexts->len; i++) {
        const Context *context = profile->contexts->pdata[i];
        costs_add(found.stacks[index_of(context->function->name, names, N_FUNCTIONS)],
                  context->self, N_EVENTS);
    }
    for (gsize offset = 0; offset < sizeof(Model); offset += sizeof(Count)) {
        g_assert_cmpuint(G_STRUCT_MEMBER(Count, &found, offset), ==,
                         times * G_STRUCT_MEMBER(Count, truth, offset));
    }
}

static Profile *sum_of(Profile *first, Profile *second)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();

    g_ptr_array_add(parts, first);
    g_ptr_array_add(parts, second);
    return profile_sum(parts, NULL);
}

static void check_seed(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    Generator generator = {.random = random, .text = text};

    generate(&generator);
    g_autoptr(Profile) profile = read_text(text->str, &error);
    g_assert_no_error(error);
    assert_holds(profile, &generator.model, 1);

    g_autoptr(GString) written = profile_to_text(profile);
    g_autoptr(Profile) again = read_text(written->str, NULL);
    assert_holds(again, &generator.model, 1);

    g_autoptr(Profile) sum = sum_of(profile, again);
    assert_holds(sum, &generator.model, 2);
}

static void test_generated_profiles(void)
{
    const char *chosen = g_getenv("TCGPROF_SEED");
    guint32 first = chosen ? g_ascii_strtoull(chosen, NULL, 10) : 1;

    for (guint32 round = 0; round < N_ROUNDS; round++) {
        g_test_message("seed %u", first + round);
        check_seed(first + round);
    }
}

static void test_every_record_is_written(void)
{
    g_autofree char *text = by_hand_text();
    g_autoptr(Profile) profile = read_text(text, NULL);
    g_autoptr(GString) first = profile_to_text(profile);
    g_autoptr(Profile) again = read_text(first->str, NULL);
    g_autoptr(GString) second = profile_to_text(again);

    g_assert_cmpuint(again->contexts->len, ==, profile->contexts->len);
    g_assert_cmpuint(again->guest_insns->len, ==, profile->guest_insns->len);
    g_assert_cmpuint(again->tbs->len, ==, profile->tbs->len);
    g_assert_cmpuint(again->host_code->len, ==, profile->host_code->len);
    g_assert_cmpuint(again->setup->len, ==, profile->setup->len);
    for (RecordKind kind = 0; kind < RECORD_KINDS; kind++) {
        g_assert_cmpuint(again->records[kind]->len, ==, profile->records[kind]->len);
    }
    g_assert_cmpstr(first->str, ==, second->str);
}

static const char optional_records[] = "version: 1\n# tcgprof: format 1\nevents: Ir\n"
                                       "fl=(1) a.c\nfn=(1) f\n3 50\n"
                                       "jcnd=4/10 +2\n*\n"
                                       "jcnd=7 1 9\n4\n"
                                       "jfi=(2) b.h\njump=6 20\n5\n"
                                       "jfn=(2) g\njump=1 1\n6\n"
                                       "# tcgprof: qemu system\n"
                                       "# tcgprof: phase jit 50\n"
                                       "# tcgprof: guest-stacks\n"
                                       "# tcgprof: translated-code 2 9 400\n"
                                       "# tcgprof: causes device yes\n"
                                       "# tcgprof: causes syscall no It has none.\n"
                                       "# tcgprof: cause device 1 3 40 serial write\n"
                                       "# tcgprof: cause device 0 1 5 pit read\n"
                                       "totals: 50\n";

static void assert_holds_optional_records(const Profile *profile, Count times)
{
    const Function *function = profile->functions->pdata[0];
    const FunctionFile *portion = function->files->pdata[0];
    const Jump *jumps = (const Jump *)portion->jumps->data;
    const Record *causes = (const Record *)profile->records[RECORD_CAUSE]->data;

    g_assert_cmpuint(portion->jumps->len, ==, 3 * times);
    g_assert_true(jumps[0].line == 3 && jumps[0].target_line == 5);
    g_assert_true(jumps[0].is_conditional && jumps[0].taken == 4 && jumps[0].executed == 10);
    g_assert_true(jumps[1].taken == 1 && jumps[1].executed == 7);
    g_assert_true(!jumps[2].is_conditional && jumps[2].taken == 6);
    g_assert_cmpstr(jumps[2].target_file, ==, "b.h");
    g_assert_true(profile->has_guest_stacks);
    g_assert_cmpuint(profile->translated.tbs, ==, 2 * times);
    g_assert_cmpuint(profile->translated.guest_insns, ==, 9 * times);
    g_assert_cmpuint(profile->translated.host_bytes, ==, 400 * times);
    g_assert_null(profile_cause_kind(profile, "device")->lack);
    g_assert_cmpstr(profile_cause_kind(profile, "syscall")->lack, ==, "It has none.");
    g_assert_cmpuint(profile->records[RECORD_CAUSE]->len, ==, 2);
    g_assert_true(causes[0].at.guest == function && causes[0].calls == 3 * times &&
                  causes[0].costs[0] == 40 * times);
    g_assert_cmpstr(causes[0].at.labels->text, ==, "serial write");
    g_assert_null(causes[1].at.guest);
}

static void test_optional_records(void)
{
    g_autoptr(Profile) profile = read_text(optional_records, NULL);
    g_autoptr(GString) written = profile_to_text(profile);
    g_autoptr(Profile) again = read_text(written->str, NULL);
    g_autoptr(Profile) sum = sum_of(profile, again);

    assert_holds_optional_records(profile, 1);
    assert_holds_optional_records(again, 1);
    assert_holds_optional_records(sum, 2);
}

static void test_sum_lacks_the_causes_that_a_part_lacks(void)
{
    g_autofree char *text = by_hand_text();
    g_autoptr(Profile) without = read_text(text, NULL);
    g_autoptr(Profile) with = read_text(optional_records, NULL);
    g_autoptr(Profile) sum = sum_of(with, without);

    g_assert_nonnull(strstr(profile_cause_kind(sum, "device")->lack, "--causes=yes"));
}

void add_round_trip_tests(void)
{
    g_test_add_func("/round-trip/generated-profiles", test_generated_profiles);
    g_test_add_func("/round-trip/every-record", test_every_record_is_written);
    g_test_add_func("/round-trip/optional-records", test_optional_records);
    g_test_add_func("/round-trip/sum-lacks-the-causes-that-a-part-lacks",
                    test_sum_lacks_the_causes_that_a_part_lacks);
}
