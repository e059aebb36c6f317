/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "run/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "code/image.h"
#include "run/vgdb.h"

#define FIXED_PATH "/usr/local/bin:/usr/bin:/bin"

char *tool_folder_path(const char *name)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *relative =
        g_build_filename(self ? self : "/", "../../libexec/tcgprof", name, NULL);

    return g_canonicalize_filename(relative, "/");
}

/* A name without a slash is looked up in our PATH, which the command will not have. */
static char *find_program(const RunSpec *spec, GError **error)
{
    const char *name = spec->argv[0];
    g_autofree char *path = spec->directory && *name != '/'
                                ? g_build_filename(spec->directory, name, NULL)
                                : g_strdup(name);

    if (!strchr(name, '/')) {
        g_autofree char *found = g_find_program_in_path(name);
        if (!found) {
            fail(error, "cannot run %s: it is not in PATH%s", name,
                 g_file_test(path, G_FILE_TEST_EXISTS) ? "; put ./ before it" : "");
            return NULL;
        }
        return g_canonicalize_filename(found, NULL);
    }
    gboolean is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    if (is_folder || access(path, X_OK) != 0) {
        fail(error, "cannot run %s: %s", path, g_strerror(is_folder ? EISDIR : errno));
        return NULL;
    }
    g_autoptr(Image) image = spec->runner == RUNNER_NATIVE ? NULL : image_open(path, NULL);
    guint own = image_machine_of_host(HOST_NAME);
    guint machine = image ? image->header.e_machine : own;
    /* The tool finds an emulator for any program but those that the kernel may run by itself. */
    if (spec->runner == RUNNER_CALLGRIND ? machine != own
                                         : machine == (own == EM_X86_64 ? EM_386 : EM_ARM)) {
        fail(error, "%s is for another processor: put its QEMU before it, as in qemu-aarch64 %s",
             path, name);
        return NULL;
    }
    /* Valgrind would take it for an option. */
    return g_strconcat(*name == '-' ? "./" : "", name, NULL);
}

static void add_file_option(GStrvBuilder *argv, const char *option, const char *folder,
                            const char *name)
{
    g_autoptr(GString) text = g_string_new(folder);

    g_string_replace(text, "%", "%%", 0);
    g_autofree char *argument = g_strdup_printf("%s=%s/%s", option, text->str, name);
    g_strv_builder_add(argv, argument);
}

static gboolean add_tool_options(GStrvBuilder *argv, const char *const *options, GError **error)
{
    static const char *const ours[] = {"--tool=", "--tcgprof-out-file", "--callgrind-out-file"};

    for (; options && *options; options++) {
        g_autofree char *option = g_strconcat(**options == '-' ? "" : "--", *options, NULL);
        for (guint i = 0; i < G_N_ELEMENTS(ours); i++) {
            if (g_str_has_prefix(option, ours[i])) {
                return fail(error, "%s cannot be a tool option; `record -o FILE` names the profile",
                            option);
            }
        }
        g_strv_builder_add(argv, option);
    }
    return TRUE;
}

static char *find_launcher(void)
{
    g_autofree char *link = tool_folder_path("valgrind");

    return realpath(link, NULL);
}

/* Valgrind's launcher would look for a tool for a foreign program's processor, so ours is run
 * itself. */
static gboolean add_valgrind(GStrvBuilder *argv, const RunSpec *spec, const char *folder,
                             int channel, GError **error)
{
    g_autofree char *link = tool_folder_path("valgrind");
    g_autofree char *tool = tool_folder_path("tcgprof-" HOST_NAME "-linux");
    g_autofree char *launcher = find_launcher();

    if (!launcher) {
        return fail(error, "cannot find Valgrind at %s: %s; build and install tcgprof again", link,
                    g_strerror(errno));
    }
    g_strv_builder_add_many(argv, spec->runner == RUNNER_TCGPROF ? tool : launcher,
                            "--command-line-only=yes", "-q", "--trace-children=yes",
                            spec->vgdb ? "--vgdb=yes" : "--vgdb=no", NULL);
    if (spec->vgdb == VGDB_USERS) {
        vgdb_add_options(argv);
    } else if (spec->vgdb == VGDB_OURS) {
        g_autofree char *prefix = g_strdup_printf("--vgdb-prefix=%s/vgdb", folder);
        g_strv_builder_add(argv, prefix);
    }
    if (spec->runner == RUNNER_CALLGRIND) {
        g_strv_builder_add(argv, "--tool=callgrind");
        add_file_option(argv, "--callgrind-out-file", folder, RUN_PROFILE_NAME ".%p");
    } else {
        g_autofree char *log = g_strdup_printf("--log-fd=%d", channel);
        g_autofree char *socket = g_strdup_printf("--tcgprof-channel=%d", channel);
        g_strv_builder_add_many(argv, "--tool=tcgprof", "--read-inline-info=yes", "--causes=yes",
                                log, socket, NULL);
    }
    return add_tool_options(argv, spec->tool_options, error);
}

static char **make_argv(const RunSpec *spec, const char *folder, int channel, GError **error)
{
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_autofree char *program = find_program(spec, error);

    if (!program ||
        (spec->runner != RUNNER_NATIVE && !add_valgrind(argv, spec, folder, channel, error))) {
        return NULL;
    }
    g_strv_builder_add(argv, program);
    g_strv_builder_addv(argv, (const char **)spec->argv + 1);
    return g_strv_builder_end(argv);
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static gboolean set_variable(char ***environment, const char *setting, GError **error)
{
    const char *equals = strchr(setting, '=');
    g_autofree char *name = g_strndup(setting, strcspn(setting, "="));
    const char *value = equals ? equals + 1 : g_getenv(name);

    if (*name == '\0') {
        return fail(error, "'%s' names no variable: give NAME=VALUE, or NAME", setting);
    }
    if (!value) {
        return fail(error, "cannot pass on %s, which is not set: give %s=VALUE", name, name);
    }
    *environment = g_environ_setenv(*environment, name, value, TRUE);
    return TRUE;
}

static char **make_environment(const RunSpec *spec, const char *folder, GError **error)
{
    g_auto(GStrv) environment = spec->inherits_environment
                                    ? g_get_environ()
                                    : g_environ_setenv(NULL, "PATH", FIXED_PATH, TRUE);
    g_auto(GStrv) ours = g_listenv();

    if (spec->own_tmpdir) {
        g_autofree char *path = g_build_filename(folder, "tmp", NULL);
        if (mkdir(path, 0700) != 0) {
            fail(error, "cannot make %s: %s", path, g_strerror(errno));
            return NULL;
        }
        environment = g_environ_setenv(environment, "TMPDIR", path, TRUE);
    }

    for (char **name = ours; *name; name++) {
        if (g_str_has_prefix(*name, "QEMU_")) {
            set_variable(&environment, *name, NULL);
        }
    }
    for (const char *const *setting = spec->environment; setting && *setting; setting++) {
        if (!set_variable(&environment, *setting, error)) {
            return NULL;
        }
    }
    /* Their order moves the counts too. */
    qsort(environment, g_strv_length(environment), sizeof(*environment), compare_strings);
    if (spec->runner != RUNNER_NATIVE) {
        g_autofree char *tools = tool_folder_path("");
        environment = g_environ_setenv(environment, "VALGRIND_LIB", tools, TRUE);
    }
    if (spec->runner == RUNNER_TCGPROF) {
        g_autofree char *launcher = find_launcher();

        environment = g_environ_setenv(environment, "VALGRIND_LAUNCHER", launcher, TRUE);
    }
    return g_steal_pointer(&environment);
}

char *launch_output_path(const char *folder, int fd)
{
    return g_build_filename(folder, fd == STDOUT_FILENO ? "stdout" : "stderr", NULL);
}

static gboolean open_streams(const RunSpec *spec, const char *folder, int *streams, GError **error)
{
    RunOutput output = spec->output;

    if (output == RUN_OUTPUT_TO_STDERR) {
        streams[STDOUT_FILENO] = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3);
    }
    for (int fd = 0; output == RUN_OUTPUT_CAPTURE && fd <= STDERR_FILENO; fd++) {
        g_autofree char *path = fd == STDIN_FILENO
                                    ? g_strdup(spec->input ? spec->input : "/dev/null")
                                    : launch_output_path(folder, fd);
        streams[fd] = open(path, O_CLOEXEC | (fd ? O_WRONLY | O_CREAT | O_APPEND : O_RDONLY), 0600);
        if (streams[fd] < 0) {
            return fail(error, "cannot open %s: %s", path, g_strerror(errno));
        }
    }
    return TRUE;
}

char *launch_qemu_option(const char *place)
{
    g_autofree char *path = g_canonicalize_filename(place, NULL);

    return g_strconcat("--qemu-dir=", path, NULL);
}

const char *launch_find_option(const RunSpec *spec, const char *names)
{
    g_autofree char *pattern = g_strdup_printf("^(--)?(%s)=", names);
    const char *const *option = spec->tool_options;

    while (option && *option && !g_regex_match_simple(pattern, *option, G_REGEX_RAW, 0)) {
        option++;
    }
    return option ? *option : NULL;
}

gboolean launch_needs_folder(const RunSpec *spec)
{
    return spec->output == RUN_OUTPUT_CAPTURE || spec->vgdb == VGDB_OURS || spec->own_tmpdir ||
           spec->runner == RUNNER_CALLGRIND;
}

gboolean launch_prepare(Launch *launch, const RunSpec *spec, const char *folder, int channel,
                        GError **error)
{
    launch->channel = spec->runner == RUNNER_TCGPROF ? channel : -1;
    launch->argv = make_argv(spec, folder, channel, error);
    launch->environment = launch->argv ? make_environment(spec, folder, error) : NULL;
    return launch->environment && open_streams(spec, folder, launch->streams, error);
}

void launch_clear(Launch *launch)
{
    g_strfreev(launch->argv);
    g_strfreev(launch->environment);
    for (guint i = 0; i < G_N_ELEMENTS(launch->streams); i++) {
        if (launch->streams[i] >= 0) {
            close(launch->streams[i]);
        }
    }
}
