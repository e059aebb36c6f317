/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The commands. Each gets its own name as argv[0], parses its options, prints, and returns a
 * status. main() checks that standard output was written.
 */
#ifndef TCGPROF_COMMANDS_COMMANDS_H
#define TCGPROF_COMMANDS_COMMANDS_H

enum {
    STATUS_OK = 0,
    STATUS_FOUND = 1, /* a regression or an unstable run */
    STATUS_USAGE = 2, /* bad usage or input */
    STATUS_COMMAND_FAILED = 3,
    STATUS_RECORD_FAILED = 125, /* from `record` only, whose other statuses are its command's */
};

int command_record(int argc, char **argv);
int command_stat(int argc, char **argv);
int command_top(int argc, char **argv);
int command_calls(int argc, char **argv);
int command_annotate(int argc, char **argv);
int command_diff(int argc, char **argv);
int command_stability(int argc, char **argv);
int command_check(int argc, char **argv);
int command_export(int argc, char **argv);
int command_html(int argc, char **argv);
int command_watch(int argc, char **argv);

#endif
