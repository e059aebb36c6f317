/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/options.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_options.h"

#include "base/names.h"

#define INHERITED_OPTION "--tcgprof-inherited="
#define INHERITED_NUMBERS (sizeof(Inherited) / sizeof(ULong))

Options options = {
    .out_file = "callgrind.out.%p",
    .guest_debug_dir = SYSTEM_DEBUG_DIR,
    .count_rep_once = True,
    .channel = -1,
    .keyboard = -1,
    .process_id = "1",
    .root_path = "",
    .vgdb_host = "???",
    .collect_atstart = True,
    .instr_atstart = True,
    .code_cache_bytes = 1 << 30,
    .max_contexts = 2000000,
    .caches = {{32768, 8, 64}, {32768, 8, 64}, {8388608, 16, 64}},
};

static const HChar *const detail_names[] = {"function", "block", "buffer"};
static const HChar *const deterministic_names[] = {"qemu", "full", "no"};
static const HChar *const engine_names[] = {"auto", "direct", "vex"};
static const HChar *const predictor_names[] = {"no", "yes", "history"};
static const HChar *const cache_names[CACHE_KINDS] = {"--I1", "--D1", "--LL"};
const HChar *const watch_names[WATCH_KINDS] = {"--toggle-collect", "--dump-before", "--dump-after",
                                               "--zero-before"};

/* Callgrind's options that we lack. One is accepted with the value that says what we do anyway. */
static const struct {
    const HChar *name;
    const HChar *accepted_value;
    const HChar *nearest;
} lacking[] = {
    {"--dump-line", "yes", "lines are always recorded"},
    {"--compress-strings", "yes", "names are always compressed"},
    {"--compress-pos", "no", "positions are always absolute"},
    {"--compress-mangled", "no", "names never hold their callers; see 'tcgprof calls'"},
    {"--combine-dumps", "no", "each dump is a file; give several to a tcgprof report to add them"},
    {"--dump-every-bb", "0", "use --dump-before, 'vgdb dump' or 'tcgprof watch'"},
    {"--dump-bb", "no", "use --dump-instr=yes and 'tcgprof top --by block'"},
    {"--collect-bus", "no", "use --dump-instr=yes, and look at the locked instructions"},
    {"--collect-systime", "no", "time does not repeat; see the phase 'syscall', or strace -c"},
    {"--collect-alloc", "no", "use 'tcgprof calls malloc', or Valgrind's DHAT"},
    {"--separate-callers", "0", "every call stack is recorded; see 'tcgprof calls'"},
    {"--separate-recs", "1", "recursion is folded into the outermost call; see 'tcgprof calls'"},
    {"--skip-plt", "yes", "a PLT stub always counts as part of its caller"},
    {"--skip-direct-rec", "yes", "recursion is folded into the outermost call"},
    {"--fn-skip", NULL, "drop rows by pattern in 'tcgprof top'"},
    {"--simulate-wb", "no", "--cache-sim=yes has no write-back model"},
    {"--simulate-hwpref", "no", "--cache-sim=yes has no prefetcher"},
    {"--cacheuse", "no", "--cache-sim=yes counts misses only"},
    {"--simulate-cache", NULL, "use --cache-sim"},
};

/* The value in "NAME=VALUE", or NULL for another option. */
static const HChar *value_of(const HChar *argument, const HChar *name)
{
    SizeT length = VG_(strlen)(name);

    return starts_with(argument, name) && argument[length] == '=' ? argument + length + 1 : NULL;
}

XArray *options_values(const HChar *name)
{
    XArray *values = NULL;

    for (Word i = 0; i < array_size(VG_(args_for_valgrind)); i++) {
        const HChar *value = value_of(list_at(VG_(args_for_valgrind), i), name);

        if (value) {
            list_add(&values, value);
        }
    }
    return values;
}

const HChar *options_last_value(const HChar *name)
{
    XArray *values = options_values(name);
    const HChar *last = values ? list_at(values, array_size(values) - 1) : NULL;

    array_free(values);
    return last;
}

static UInt parse_choice(const HChar *argument, const HChar *value, const HChar *const names[3])
{
    for (UInt i = 0; i < 3; i++) {
        if (VG_STREQ(value, names[i])) {
            return i;
        }
    }
    VG_(fmsg_bad_option)(argument, "Use %s, %s or %s.\n", names[0], names[1], names[2]);
    return 0;
}

/* Reads exactly `count` numbers with commas between them. */
static Bool parse_numbers(const HChar *text, ULong *numbers, UInt count)
{
    for (UInt i = 0; i < count; i++) {
        HChar *end;

        numbers[i] = VG_(strtoull10)(text, &end);
        if (end == text || *end != (i + 1 < count ? ',' : '\0')) {
            return False;
        }
        text = end + 1;
    }
    return True;
}

static CacheGeometry parse_geometry(const HChar *argument, const HChar *value)
{
    ULong n[3];
    Bool valid = parse_numbers(value, n, 3) && n[0] <= 1U << 30 && n[1] >= 1 && n[1] <= n[0] &&
                 n[2] >= 32 && n[2] <= n[0] && VG_(log2_64)(n[2]) >= 0 &&
                 n[0] % (n[1] * n[2]) == 0 && VG_(log2_64)(n[0] / (n[1] * n[2])) >= 0;

    if (!valid) {
        VG_(fmsg_bad_option)
        (argument, "Give SIZE,WAYS,LINE, such as 32768,8,64. The size is at most 1 GiB, the line\n"
                   "a power of two of 32 or more, and SIZE / (WAYS * LINE) a power of two.\n");
    }
    return (CacheGeometry){n[0], n[1], n[2]};
}

static void add_watch(WatchKind kind, const HChar *pattern)
{
    /* Only the guest's stack tells when one of its functions is left. */
    options.guest_stacks |=
        starts_with(pattern, "jit:") && (kind == WATCH_TOGGLE_COLLECT || kind == WATCH_DUMP_AFTER);
    if (kind == WATCH_TOGGLE_COLLECT) {
        options.collect_atstart = False;
    }
    list_add(&options.watches[kind], pattern);
}

static const HChar *awaited_text(const HChar *argument, const HChar *text)
{
    if (!text[0] || VG_(strlen)(text) > LONGEST_AWAITED_BYTES) {
        VG_(fmsg_bad_option)(argument, "Give from 1 to %d bytes of text.\n", LONGEST_AWAITED_BYTES);
    }
    return text;
}

static void add_step(const HChar *text, Bool is_typed)
{
    options.script =
        options.script ? options.script : array_new("tcgprof.script", sizeof(ScriptStep));
    VG_(addToXA)(options.script, &(ScriptStep){text, is_typed});
}

static Bool parse_script(const HChar *argument)
{
    const HChar *value;

    if ((value = value_of(argument, "--from"))) {
        options.from = awaited_text(argument, value);
    } else if ((value = value_of(argument, "--until"))) {
        options.until = awaited_text(argument, value);
    } else if ((value = value_of(argument, "--mark"))) {
        list_add(&options.marks, awaited_text(argument, value));
    } else if ((value = value_of(argument, "--expect"))) {
        add_step(awaited_text(argument, value), False);
    } else if ((value = value_of(argument, "--send"))) {
        add_step(value, True);
    }
    return value != NULL;
}

static Bool parse_tabled(const HChar *argument)
{
    /* These are needed before the options are parsed, so their modules read them. */
    static const HChar *const early[] = {"--qemu-dir", "--tcgprof-binfmt", "--tcgprof-root",
                                         "--tcgprof-argv0"};
    const HChar *value;

    for (UInt i = 0; i < COUNT_OF(early); i++) {
        if (value_of(argument, early[i])) {
            return True;
        }
    }
    for (UInt kind = 0; kind < CACHE_KINDS; kind++) {
        if ((value = value_of(argument, cache_names[kind]))) {
            options.caches[kind] = parse_geometry(argument, value);
            return True;
        }
    }
    for (UInt kind = 0; kind < WATCH_KINDS; kind++) {
        if ((value = value_of(argument, watch_names[kind]))) {
            add_watch(kind, value);
            return True;
        }
    }
    for (UInt i = 0; i < COUNT_OF(lacking); i++) {
        if (starts_with(argument, lacking[i].name)) {
            value = value_of(argument, lacking[i].name);
            if (!VG_STREQ(value, lacking[i].accepted_value)) {
                VG_(fmsg_bad_option)
                (argument, "tcgprof lacks Callgrind's %s: %s.\n", lacking[i].name,
                 lacking[i].nearest);
            }
            return True;
        }
    }
    return False;
}

Bool options_parse(const HChar *argument)
{
    const HChar *value;

    if (VG_STR_CLO(argument, "--jit-detail", value)) {
        options.jit_detail = parse_choice(argument, value, detail_names);
        return True;
    }
    if (VG_STR_CLO(argument, "--deterministic", value)) {
        options.deterministic = parse_choice(argument, value, deterministic_names);
        return True;
    }
    if (VG_STR_CLO(argument, "--count-rep", value)) {
        options.count_rep_once = VG_STREQ(value, "once");
        if (!options.count_rep_once && !VG_STREQ(value, "pass")) {
            VG_(fmsg_bad_option)(argument, "Use pass or once.\n");
        }
        return True;
    }
    if (VG_STR_CLO(argument, "--branch-sim", value)) {
        options.branch_sim = parse_choice(argument, value, predictor_names);
        return True;
    }
    if (VG_STR_CLO(argument, "--engine", value)) {
        options.engine = parse_choice(argument, value, engine_names);
        return True;
    }
    if (VG_STR_CLO(argument, "--alias", value)) {
        if (value[0] != '/' || !VG_(strstr)(value, "=/")) {
            VG_(fmsg_bad_option)(argument, "Give two absolute paths, as SHOWN=REAL.\n");
        }
        list_add(&options.aliases, value);
        return True;
    }
    if (starts_with(argument, INHERITED_OPTION)) {
        return parse_numbers(argument + VG_(strlen)(INHERITED_OPTION), (ULong *)&options.inherited,
                             INHERITED_NUMBERS);
    }
    return VG_STR_CLO(argument, "--tcgprof-out-file", options.out_file) ||
           VG_STR_CLO(argument, "--callgrind-out-file", options.out_file) ||
           VG_STR_CLO(argument, "--tcgprof-process", options.process_id) ||
           VG_STR_CLO(argument, "--tcgprof-root-path", options.root_path) ||
           VG_STR_CLO(argument, "--tcgprof-vgdb-user", options.vgdb_user) ||
           VG_STR_CLO(argument, "--tcgprof-vgdb-host", options.vgdb_host) ||
           VG_INT_CLO(argument, "--tcgprof-channel", options.channel) ||
           VG_INT_CLO(argument, "--tcgprof-keyboard", options.keyboard) ||
           VG_STR_CLO(argument, "--guest-image", options.guest_image) ||
           VG_STR_CLO(argument, "--guest-debug-dir", options.guest_debug_dir) ||
           VG_BOOL_CLO(argument, "--detail", options.detail) ||
           VG_BOOL_CLO(argument, "--dump-instr", options.dump_instr) ||
           VG_BOOL_CLO(argument, "--keep-host-code", options.keep_host_code) ||
           VG_BOOL_CLO(argument, "--guest-stacks", options.guest_stacks) ||
           VG_BOOL_CLO(argument, "--collect-jumps", options.collect_jumps) ||
           VG_BOOL_CLO(argument, "--causes", options.causes) ||
           VG_BOOL_CLO(argument, "--dump-ops", options.dump_ops) ||
           VG_BOOL_CLO(argument, "--cache-sim", options.cache_sim) ||
           VG_BOOL_CLO(argument, "--separate-threads", options.separate_threads) ||
           VG_BOOL_CLO(argument, "--collect-atstart", options.collect_atstart) ||
           VG_BOOL_CLO(argument, "--instr-atstart", options.instr_atstart) ||
           VG_BINT_CLO(argument, "--code-cache-bytes", options.code_cache_bytes, 4096, 1 << 30) ||
           VG_BINT_CLO(argument, "--max-contexts", options.max_contexts, 1, 100000000) ||
           (VG_(Clo_Mode)() == cloP && (parse_tabled(argument) || parse_script(argument)));
}

void options_finish(void)
{
    options.keep_host_code |= options.detail;
    options.dump_ops |= options.detail;
    options.collect_jumps |= options.detail && !options.separate_threads;
    options.dump_instr |= options.keep_host_code;
    if (options.guest_stacks && options.jit_detail != DETAIL_FUNCTION) {
        options_refuse(
            "--guest-stacks=yes",
            "Guest stacks, which a jit: name in --toggle-collect or --dump-after needs too, "
            "are of functions. Leave out --jit-detail.");
    }
    if (options.collect_jumps && options.separate_threads) {
        options_refuse("--collect-jumps=yes",
                       "Jumps are not counted by thread. Leave out --separate-threads.");
    }
}

void options_refuse(const HChar *option, const HChar *reason)
{
    VG_(fmsg)("Bad option: %s\n", option);
    VG_(fmsg)("%s\n", reason);
    VG_(exit)(1);
}

void options_usage(void)
{
    VG_(printf)
    ("    --tcgprof-out-file=FILE     where the profile goes [callgrind.out.%%p]\n"
     "    --callgrind-out-file=FILE   the same\n"
     "    --jit-detail=function|block|buffer\n"
     "                                a row per guest function, per TB, or in all [function]\n"
     "    --guest-image=FILE          in system mode, what names guest code: an ELF file,\n"
     "                                FILE@0xADDRESS, a System.map or a copy of kallsyms\n"
     "    --guest-debug-dir=DIR       where guests' separate debug files are [/usr/lib/debug]\n"
     "    --deterministic=qemu|full|no\n"
     "                                qemu removes the noise of QEMU, Valgrind and the kernel.\n"
     "                                full also pins the guest's time, randomness, ids and\n"
     "                                thread order: keys made under it are not secret [qemu]\n"
     "    --qemu-dir=PATH             run foreign programs with the QEMUs in this folder\n"
     "    --alias=SHOWN=REAL          the program sees this file or folder under another path\n"
     "    --engine=auto|direct|vex    run the program's own instructions, or VEX's translation of\n"
     "                                them, which is slower. Both write the same profile [auto]\n"
     "    --detail=no|yes             all that any report can use: the next two, ops, jumps and\n"
     "                                the arguments of each process [no]\n"
     "    --dump-instr=no|yes          costs per instruction and per TB [no]\n"
     "    --keep-host-code=no|yes     also keep the bytes of executed TBs, up to 16 MiB [no]\n"
     "    --guest-stacks=no|yes       follow the guest's calls and returns [no]\n"
     "    --collect-jumps=no|yes      record where jumps within a function go [no]\n"
     "    --count-rep=once|pass       count a host rep once, or each pass as Callgrind does "
     "[once]\n"
     "    --causes=no|yes             record why: system calls, TLB misses, devices, exits [no]\n"
     "    --dump-ops=no|yes           record TCG ops, and what each host instruction is for [no]\n"
     "    --read-inline-info=no|yes   record inlined functions by name [no]\n"
     "    --max-contexts=N            call stacks kept; later ones are merged [2000000]\n"
     "    --branch-sim=no|yes|history count mispredicted branches, as Callgrind does or with a\n"
     "                                history of indirect ones [no]\n"
     "    --cache-sim=no|yes          count memory accesses and cache misses [no]\n"
     "    --I1=SIZE,WAYS,LINE         the instruction cache [32768,8,64]\n"
     "    --D1=SIZE,WAYS,LINE         the data cache [32768,8,64]\n"
     "    --LL=SIZE,WAYS,LINE         the last-level cache [8388608,16,64]\n"
     "    --separate-threads=no|yes   one profile per thread [no]\n"
     "    --collect-atstart=yes|no    count from the start [yes]\n"
     "    --instr-atstart=yes|no      with no, wait until instrumentation is switched on [yes]\n"
     "    --from=TEXT                 count from when the program writes this\n"
     "    --until=TEXT                end the run when it writes this\n"
     "    --mark=TEXT                 begin a new stretch of the timeline there\n"
     "    --expect=TEXT               wait for this output before the next --send\n"
     "    --send=TEXT                 type this line on the program's standard input\n"
     "    --toggle-collect=PATTERN    flip counting while in this function, or jit:NAME\n"
     "    --dump-before=PATTERN       write a profile on entering this function, or jit:NAME\n"
     "    --dump-after=PATTERN        write a profile on leaving this function, or jit:NAME\n"
     "    --zero-before=PATTERN       zero the counts on entering this function, or jit:NAME\n");
}

void options_debug_usage(void)
{
    VG_(printf)
    ("    --code-cache-bytes=N        flush the direct engine's code sooner, at this size\n");
}

Bool options_watch(WatchKind kind, const HChar *function_name)
{
    for (Word i = 0; i < array_size(options.watches[kind]); i++) {
        if (name_matches(list_at(options.watches[kind], i), function_name)) {
            return True;
        }
    }
    return False;
}

const HChar *options_deterministic_name(void)
{
    return deterministic_names[options.deterministic];
}

const HChar *options_describe(void)
{
    const HChar *text = name_printf(
        "--deterministic=%s --jit-detail=%s%s%s%s%s", options_deterministic_name(),
        detail_names[options.jit_detail],
        options.branch_sim ? name_printf(" --branch-sim=%s", predictor_names[options.branch_sim])
                           : "",
        options.cache_sim ? " --cache-sim=yes" : "",
        options.collect_atstart ? "" : " --collect-atstart=no",
        options.instr_atstart ? "" : " --instr-atstart=no");

    text = name_printf("%s%s", text, options.count_rep_once ? " --count-rep=once" : "");
    for (UInt kind = 0; options.cache_sim && kind < CACHE_KINDS; kind++) {
        const CacheGeometry *cache = &options.caches[kind];

        text = name_printf("%s %s=%u,%u,%u", text, cache_names[kind], cache->size_bytes,
                           cache->ways, cache->line_bytes);
    }
    for (UInt kind = 0; kind < WATCH_KINDS; kind++) {
        for (Word i = 0; i < array_size(options.watches[kind]); i++) {
            text = name_printf("%s %s=%s", text, watch_names[kind],
                               (const HChar *)list_at(options.watches[kind], i));
        }
    }
    return text;
}

void options_hand_down(const Inherited *inherited)
{
    XArray *arguments = VG_(args_for_valgrind);
    const HChar *numbers = "";

    /* What the last program handed down comes last, from this option on. */
    for (Word i = 0; i < array_size(arguments); i++) {
        if (starts_with(list_at(arguments, i), INHERITED_OPTION)) {
            VG_(dropTailXA)(arguments, array_size(arguments) - i);
        }
    }
    for (UInt i = 0; i < INHERITED_NUMBERS; i++) {
        numbers = name_printf("%s%s%llu", numbers, i ? "," : "", ((const ULong *)inherited)[i]);
    }
    options_pass_on(name_printf(INHERITED_OPTION "%s", numbers));
    options_pass_on(name_printf("--tcgprof-out-file=%s", options.out_file));
}

void options_pass_on(const HChar *option)
{
    list_add(&VG_(args_for_valgrind), option);
}
