# Builds the tool inside a Valgrind source tree, with Valgrind's own framework.
# "make valgrind-tree" puts it there. tcgprof's own build does not use this file.

include $(top_srcdir)/Makefile.tool.am
include tool/sources.am

noinst_PROGRAMS =
if VGCONF_PLATFORMS_INCLUDE_AMD64_LINUX
noinst_PROGRAMS += tcgprof-amd64-linux
endif
if VGCONF_PLATFORMS_INCLUDE_ARM64_LINUX
noinst_PROGRAMS += tcgprof-arm64-linux
endif

check_wraps = $(SHELL) $(top_srcdir)/build-aux/check-wraps.sh
link_tool = $(top_builddir)/coregrind/link_tool_exe_linux @VALT_LOAD_ADDRESS_PRI@ $(LINK)

tcgprof_amd64_linux_SOURCES = $(TCGPROF_TOOL_SOURCES) $(tcgprof_amd64_files)
tcgprof_amd64_linux_CPPFLAGS = -I$(srcdir)/tool -I$(srcdir)/tool/host/amd64 $(AM_CPPFLAGS_AMD64_LINUX)
tcgprof_amd64_linux_CFLAGS = $(AM_CFLAGS_AMD64_LINUX) $(tcgprof_amd64_cflags)
tcgprof_amd64_linux_DEPENDENCIES = $(TOOL_DEPENDENCIES_AMD64_LINUX)
tcgprof_amd64_linux_LDADD = $(TOOL_LDADD_AMD64_LINUX)
tcgprof_amd64_linux_LDFLAGS = $(TOOL_LDFLAGS_AMD64_LINUX) $(TCGPROF_TOOL_WRAPS)
tcgprof_amd64_linux_LINK = \
	$(check_wraps) $(top_builddir)/coregrind/libcoregrind-amd64-linux.a $(TCGPROF_TOOL_WRAPS) && \
	$(link_tool) $(tcgprof_amd64_linux_CFLAGS) $(tcgprof_amd64_linux_LDFLAGS)

tcgprof_arm64_linux_SOURCES = $(TCGPROF_TOOL_SOURCES) $(tcgprof_arm64_files)
tcgprof_arm64_linux_CPPFLAGS = -I$(srcdir)/tool -I$(srcdir)/tool/host/arm64 $(AM_CPPFLAGS_ARM64_LINUX)
tcgprof_arm64_linux_CFLAGS = $(AM_CFLAGS_ARM64_LINUX) $(tcgprof_arm64_cflags)
tcgprof_arm64_linux_DEPENDENCIES = $(TOOL_DEPENDENCIES_ARM64_LINUX)
tcgprof_arm64_linux_LDADD = $(TOOL_LDADD_ARM64_LINUX)
tcgprof_arm64_linux_LDFLAGS = $(TOOL_LDFLAGS_ARM64_LINUX) $(TCGPROF_TOOL_WRAPS)
tcgprof_arm64_linux_LINK = \
	$(check_wraps) $(top_builddir)/coregrind/libcoregrind-arm64-linux.a $(TCGPROF_TOOL_WRAPS) && \
	$(link_tool) $(tcgprof_arm64_linux_CFLAGS) $(tcgprof_arm64_linux_LDFLAGS)
