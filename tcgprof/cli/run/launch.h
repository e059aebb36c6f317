/* The command line and environment of a run. Both are freed with g_strfreev(). */
#ifndef TCGPROF_RUN_LAUNCH_H
#define TCGPROF_RUN_LAUNCH_H

#include "run/run.h"

/* What the files in a run's folder start with. */
#define RUN_PROFILE_NAME "profile"
#define RUN_LOG_NAME "log"

char **launch_argv(const RunSpec *spec, const char *folder, GError **error);
char **launch_environment(const RunSpec *spec, const char *folder, GError **error);

#endif
