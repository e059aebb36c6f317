/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the commands' command lines share: --help, suggestions for misspelt options, --format,
 * `-- COMMAND...` with its options, and getting the profile that a report is about.
 *
 *     g_auto(Arguments) arguments = {0};
 *     if (!arguments_parse(&arguments, &syntax, entries, argc, argv)) {
 *         return arguments.status;
 *     }
 *     g_autoptr(Profile) profile = arguments_load(&arguments, 0, READ_FUNCTIONS, NULL);
 *     if (!profile) {
 *         return arguments.status;
 *     }
 *     ...print...
 *     return arguments.status;
 *
 * Declare text options as G_OPTION_ARG_FILENAME, which takes the bytes as they are in any locale.
 * They start as NULL, and their values last as long as the Arguments.
 */
#ifndef TCGPROF_COMMANDS_ARGUMENTS_H
#define TCGPROF_COMMANDS_ARGUMENTS_H

#include "base/error.h"
#include "commands/commands.h"
#include "query/keys.h"
#include "query/select.h"
#include "run/collect.h"
#include "table/table.h"
#include "table/terminal.h"

#define DEFAULT_PROFILE "callgrind.out.tcgprof"

/* The entries for --keep and --drop, which fill a Filter. */
#define FILTER_ENTRIES(filter)                                        \
    {"keep",                                                          \
     'k',                                                             \
     0,                                                               \
     G_OPTION_ARG_FILENAME_ARRAY,                                     \
     &(filter)->keep,                                                 \
     "Only rows whose name, file or object matches",                  \
     "PATTERN"},                                                      \
    {                                                                 \
        "drop", 'x', 0, G_OPTION_ARG_FILENAME_ARRAY, &(filter)->drop, \
            "Not these rows; * and ? are wildcards", "PATTERN"        \
    }

typedef enum Takes {
    TAKES_FORMAT = 1,        /* --format=text|csv|json|markdown */
    TAKES_RUN_OPTIONS = 2,   /* --env, --tool-option, and those of the tool that have a short way */
    TAKES_COMMAND = 4,       /* -- COMMAND... */
    TAKES_QUESTION = 8,      /* --by, --where, --phase and --within */
    TAKES_SYMBOLS = 32,      /* --guest-symbols, and --time */
    TAKES_OWN_QEMU_DIR = 64, /* it has a --qemu-dir of its own, in place of the shared one */
    TAKES_RUN = TAKES_RUN_OPTIONS | TAKES_COMMAND,
    TAKES_RECORDING = TAKES_RUN | TAKES_SYMBOLS, /* a report on profiles, or on a new recording */
} Takes;

typedef struct Syntax {
    const char *operands; /* "[PROFILE... | -- COMMAND...]" */
    const char *summary;
    const char *examples; /* lines indented by two spaces */
    Takes takes;
} Syntax;

/* Lists end with NULL, and may be empty but are never NULL after arguments_parse(). */
typedef struct Arguments {
    const char *name; /* of the command */
    char **operands;  /* before any "--" */
    guint n_operands;
    char **command; /* after it */
    char **environment;
    gboolean inherits_environment;
    char **tool_options;
    gboolean wants_time;
    Format format;
    const Key *key;      /* of --by, or NULL; several are joined into one */
    gboolean by_profile; /* --by has KEY_PROFILE too, and `key` is then a joined one */
    Selection selection;
    GPtrArray *guest_symbols; /* as guest_symbols_open() gives them, or NULL */
    GPtrArray *values;        /* owns the text and lists that the options were given */
    int status;               /* what to return, unless the command has worse news */
} Arguments;

void arguments_clear(Arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

/* FALSE if the help or an error has been printed. `entries`, the command's own, may be NULL. */
gboolean arguments_parse(Arguments *arguments, const Syntax *syntax, const GOptionEntry *entries,
                         int argc, char **argv);

/* --by, --where, --within and --phase as they were given. Each can be NULL. */
typedef struct QuestionText {
    char **by;
    char **where;
    char **within;
    const char *phase;
} QuestionText;

/* Fills the key and the selection of `arguments`. `--where profile=` drops operands instead. */
gboolean question_parse(Arguments *arguments, const QuestionText *text, GError **error);

/* For --help. */
void question_print_keys(void);

/* The command, environment and tool options of the command line. It points into `arguments`. */
RunSpec arguments_run_spec(const Arguments *arguments);

/* Gives the tool an option, which any that it was given before overrides. */
void arguments_add_default(Arguments *arguments, const char *option);

/* If there is a command to record, these give the tool an option, or count an event; or NULL. */
void arguments_need_option(Arguments *arguments, const char *option);
void arguments_need_event(Arguments *arguments, const char *event);

/*
 * Gives the tool what --by, --where and --within need, and returns how much of a profile must be
 * read for them. `key` is that of --by, or the command's default.
 */
ReadFlags arguments_need_key(Arguments *arguments, const Key *key);

/* Whether the first operand can be a function. If not, an error has been printed. */
gboolean arguments_have_function(Arguments *arguments);

/* Fails if writing `path`, which may be NULL, would replace a file that is to be read. */
gboolean arguments_check_output(const Arguments *arguments, const char *path, GError **error);

/*
 * The profile to report on: a new recording of `-- COMMAND...`, with the further tool option
 * `needed` if that is not NULL; or the sum of the operands from `first_operand` on; or else
 * DEFAULT_PROFILE. The selection is applied to it. Prints its warnings, or the error. If the
 * recorded command failed, the profile is returned and the status is STATUS_COMMAND_FAILED.
 */
Profile *arguments_load(Arguments *arguments, guint first_operand, ReadFlags flags,
                        const char *needed);

/* Likewise, but an array with a Profile for each operand, and then the command's or the default. */
GPtrArray *arguments_load_each(Arguments *arguments, ReadFlags flags, const char *needed);

/*
 * The functions that `name` means, as profile_find_functions() gives them. If they lie in several
 * files, only those of the costliest one's are kept, and a note says how to name the others.
 */
GPtrArray *choose_functions(const Profile *profile, const char *name, GError **error);

/* Says in one line why the counts of a new recording may not repeat, if that is so. */
void note_noise(const Profile *profile);

/* Prints profile_cautions(). */
void warn_about_profile(const Profile *profile);

/* Prints each text as a warning. */
void print_warnings(const GPtrArray *texts);

/* These print an error and return STATUS_USAGE. The second also points to --help. */
int report_error(const GError *error);
int report_usage(const Arguments *arguments, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
