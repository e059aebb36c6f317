/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/perf-script.h"

#include "base/error.h"
#include "base/text.h"
#include "format/build.h"
#include "format/events.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define FRAME "([0-9a-f]+) (.*?) \\(([/\\[].*|[^()]*)\\)"
#define NUMBER "(0x[0-9a-f]+|0)"

/* The kinds of line. A sample has its one frame on its own line, or a stack on those that follow.
 */
enum {
    LINE_FRAME,
    LINE_MAPPING,
    LINE_LOST,
    LINE_SAMPLE,
    LINE_KINDS
};

static const char *const patterns[LINE_KINDS] = {
    "^\\t *" FRAME "$",
    " PERF_RECORD_MMAP2? (\\d+)/\\d+: \\[" NUMBER "\\(" NUMBER "\\) @ " NUMBER
    "[^\\]]*\\]: \\S+ (.*)$",
    " PERF_RECORD_LOST",
    "^ *(.*?) +(-?\\d+) +(\\d+) +(\\S+?)(:[ukhGHpPSDWe]+)?:(?: +" FRAME ")? *$",
};

typedef struct Parser {
    const PerfVisitor *visitor;
    GRegex *lines[LINE_KINDS];
    PerfSample sample;  /* the one in hand, if it has an event */
    GPtrArray *strings; /* its text */
    gboolean has_lost;
} Parser;

static const char *text_of(Parser *parser, const GMatchInfo *match, int group)
{
    char *text = g_match_info_fetch(match, group);

    g_ptr_array_add(parser->strings, text);
    return text ? text : "";
}

static guint64 number_of(Parser *parser, const GMatchInfo *match, int group, guint base)
{
    return g_ascii_strtoull(text_of(parser, match, group), NULL, base);
}

/* "branch-misses" and "cpu_core/branch-misses/u" are both BranchMisses. */
static const char *event_name(const char *given)
{
    g_auto(GStrv) parts = g_strsplit(given, "/", 3);
    const char *name = parts[1] ? parts[1] : given;
    g_autoptr(GString) text = g_string_new(NULL);

    if (g_str_equal(name, "cpu-clock") || g_str_equal(name, "task-clock")) {
        return EVENT_TIME;
    }
    for (const char *p = name; *p; p++) {
        if (g_ascii_isalnum(*p)) {
            g_string_append_c(text, p > name && g_ascii_isalnum(p[-1]) ? *p : g_ascii_toupper(*p));
        }
    }
    return g_intern_string(text->len ? text->str : "Samples");
}

static void add_frame(Parser *parser, const GMatchInfo *match, int first_group)
{
    PerfFrame frame = {number_of(parser, match, first_group, 16),
                       text_of(parser, match, first_group + 1),
                       text_of(parser, match, first_group + 2)};

    frame.symbol = g_str_equal(frame.symbol, "[unknown]") ? NULL : frame.symbol;
    if (g_pattern_match_simple("/tmp/perf-*.map", frame.object) ||
        g_str_has_prefix(frame.object, "/memfd:tcg-jit")) {
        frame.object = NAME_JIT_OBJECT;
    } else if (g_str_equal(frame.object, "[kernel.kallsyms]")) {
        frame.object = "[kernel]";
    }
    g_array_append_val(parser->sample.frames, frame);
}

static void end_sample(Parser *parser)
{
    PerfSample *sample = &parser->sample;

    if (sample->event) {
        g_array_append_vals(sample->frames, &(PerfFrame){.object = "[unknown]"},
                            sample->frames->len == 0);
        parser->visitor->sample(sample, parser->visitor->data);
    }
    sample->event = NULL;
    g_array_set_size(sample->frames, 0);
    g_ptr_array_set_size(parser->strings, 0);
}

static void begin_sample(Parser *parser, const GMatchInfo *match)
{
    const char *modifiers = text_of(parser, match, 5);

    parser->sample = (PerfSample){
        .thread = text_of(parser, match, 1),
        .pid = (int)number_of(parser, match, 2, 10),
        .period = MIN(number_of(parser, match, 3, 10), G_MAXUINT32),
        .event = event_name(text_of(parser, match, 4)),
        .lacks_kernel = strchr(modifiers, 'u') && !strchr(modifiers, 'k'),
        .frames = parser->sample.frames,
    };
    if (*text_of(parser, match, 6)) {
        add_frame(parser, match, 6);
    }
}

static void take_line(Parser *parser, const char *line)
{
    const PerfVisitor *visitor = parser->visitor;
    g_autoptr(GMatchInfo) match = NULL;
    guint kind = 0;

    while (kind < LINE_KINDS && !g_regex_match(parser->lines[kind], line, 0, &match)) {
        g_clear_pointer(&match, g_match_info_unref);
        kind++;
    }
    if (kind == LINE_FRAME) {
        return add_frame(parser, match, 1);
    }
    end_sample(parser);
    parser->has_lost |= kind == LINE_LOST;
    if (kind == LINE_SAMPLE) {
        begin_sample(parser, match);
    } else if (kind == LINE_MAPPING && visitor->mapping) {
        visitor->mapping(&(PerfMapping){(int)number_of(parser, match, 1, 10),
                                        number_of(parser, match, 2, 0),
                                        number_of(parser, match, 3, 0),
                                        number_of(parser, match, 4, 0), text_of(parser, match, 5)},
                         visitor->data);
    }
}

/* Returns whether perf lost any samples. */
static gboolean parse(FILE *stream, const PerfVisitor *visitor)
{
    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(PerfFrame));
    Parser parser = {visitor, .sample.frames = frames, .strings = strings};
    g_autofree char *line = NULL;

    for (guint kind = 0; kind < LINE_KINDS; kind++) {
        parser.lines[kind] = g_regex_new(patterns[kind], G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    }
    for (size_t size = 0; getline(&line, &size, stream) >= 0;) {
        take_line(&parser, line);
    }
    end_sample(&parser);
    for (guint kind = 0; kind < LINE_KINDS; kind++) {
        g_regex_unref(parser.lines[kind]);
    }
    return parser.has_lost;
}

gboolean perf_script(const char *path, const PerfVisitor *visitor, Profile *profile, GError **error)
{
    g_autofree char *input = g_canonicalize_filename(path, NULL);
    const char *const argv[] = {"perf",
                                "script",
                                "--force",
                                "--no-inline",
                                "--show-mmap-events",
                                "--show-lost-events",
                                "--fields=comm,pid,event,period,ip,sym,dso",
                                "--input",
                                input,
                                NULL};
    int errors = memfd_create("perf's errors", MFD_CLOEXEC);
    char said[500] = "";
    int output, status;
    GPid pid;

    if (!g_spawn_async_with_pipes_and_fds(
            NULL, argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, -1, -1,
            errors, NULL, NULL, 0, &pid, NULL, &output, NULL, NULL)) {
        close(errors);
        return fail(
            error,
            "%s was recorded by perf, and reading it needs perf, which cannot be run: " PERF_CURE,
            path);
    }

    FILE *stream = fdopen(output, "r");

    if (parse(stream, visitor)) {
        profile_warn(profile, "perf lost some samples, so the figures that it sampled are too low: "
                              "record again while the machine is less busy");
    }
    fclose(stream);
    TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    gboolean has_spoken = pread(errors, said, sizeof(said) - 1, 0) > 0;
    close(errors);
    return status == 0 || fail(error, "perf cannot read %s: %s", path,
                               has_spoken ? g_strstrip(said) : "it gave no reason");
}

Function *perf_frame_function(Profile *profile, const PerfFrame *frame)
{
    g_autofree char *name =
        frame->symbol ? g_strdup(frame->symbol)
                      : g_strdup_printf("(no symbol, in %s)", text_basename(frame->object));

    return profile_function(profile, profile_intern(profile, frame->object),
                            profile_intern(profile, NAME_UNKNOWN), profile_intern(profile, name));
}
