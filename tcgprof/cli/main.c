/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tcgprof command: its table of commands. */
#include <errno.h>
#include <string.h>

#include "base/choice.h"
#include "commands/commands.h"
#include "table/terminal.h"

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"record", command_record, "run a command and save its profile"},
    {"stat", command_stat, "totals, phases, host instructions per guest instruction"},
    {"top", command_top, "rank functions, helpers, guest functions, opcodes or TBs"},
    {"calls", command_calls, "who calls a function, and what it calls"},
    {"annotate", command_annotate, "a function's lines and instructions, with costs"},
    {"diff", command_diff, "what changed between profiles"},
    {"stability", command_stability, "whether a command's counts repeat, and where not"},
    {"check", command_check, "run benchmarks, and fail if one got slower"},
    {"export", command_export, "write a profile for flamegraph.pl, speedscope or KCachegrind"},
    {"html", command_html, "write a page with a flame graph, tables and source"},
    {"watch", command_watch, "show where the cost goes while a command runs"},
};

static void print_usage(FILE *out)
{
    fputs("Usage: tcgprof COMMAND [OPTION...] [PROFILE... | -- PROGRAM...]\n\n"
          "Count exactly where QEMU's host instructions go.\n\nCommands:\n",
          out);
    for (guint i = 0; i < G_N_ELEMENTS(commands); i++) {
        fprintf(out, "  %-10s %s\n", commands[i].name, commands[i].summary);
    }
    fputs("\nExamples:\n"
          "  tcgprof stat -- qemu-x86_64 ./prog\n"
          "  tcgprof record -- qemu-x86_64 ./prog && tcgprof top --by helper\n\n"
          "`tcgprof COMMAND --help` lists a command's options; `man tcgprof` says more.\n",
          out);
}

static int run_command(int argc, char **argv)
{
    int command = choice_find(argv[0], CHOICES(commands));

    if (command >= 0) {
        return commands[command].run(argc, argv);
    }
    g_autofree char *hint = suggestion(argv[0], CHOICES(commands));
    print_note("unknown command '%s'%s\nSee `tcgprof --help`.", argv[0], hint);
    return STATUS_USAGE;
}

static int dispatch(int argc, char **argv)
{
    static const char *const help[] = {"--help", "-h", "help", NULL};

    if (argc < 2) {
        print_usage(stderr);
        return STATUS_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("tcgprof " PACKAGE_VERSION);
        return STATUS_OK;
    }
    if (!g_strv_contains(help, argv[1])) {
        return run_command(argc - 1, argv + 1);
    }
    if (argc > 2) {
        return run_command(2, (char *[]){argv[2], (char *)"--help", NULL});
    }
    print_usage(stdout);
    return STATUS_OK;
}

int main(int argc, char **argv)
{
    int status = dispatch(argc, argv);

    if (fflush(stdout) != 0 || ferror(stdout)) {
        print_note("cannot write to standard output: %s", g_strerror(errno));
        return STATUS_USAGE;
    }
    return status;
}
