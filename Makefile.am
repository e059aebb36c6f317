# One non-recursive build. Each part adds to these variables in a fragment of its own.
# The build folder mirrors an installation: bin/tcgprof and libexec/tcgprof/.

bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
noinst_LIBRARIES =
check_LIBRARIES =
dist_man_MANS =
TESTS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = NEWS autogen.sh quickstart .ci/run build-aux/install-packages.sh docs

include tcgprof/tool/sources.am
include build-aux/tool.am
include tcgprof/cli/cli.am
include tests/unit/unit.am
include tests/tests.am
include tests/bench/bench.am
include build-aux/lint.am
include build-aux/release.am
