AC_PREREQ([2.69])
AC_INIT([tcgprof],
        m4_esyscmd_s([sed -n 's/^.define TCGPROF_VERSION "\(.*\)"/\1/p' tcgprof/tool/base/version.h]))
AC_SUBST([CONFIGURE_DEPENDENCIES], ['$(top_srcdir)/tcgprof/tool/base/version.h'])
AC_CONFIG_SRCDIR([tcgprof/tool/sources.am])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects serial-tests tar-ustar -Wno-portability])
AM_SILENT_RULES([yes])

dnl TCGPROF_MISSING(WHAT, PACKAGE): stop, and name the cure.
AC_DEFUN([TCGPROF_MISSING],
         [AC_MSG_ERROR([$1 is missing. On Debian or Ubuntu, install the package $2.])])

AC_CANONICAL_HOST
AS_CASE([$host], [x86_64-*-linux* | aarch64-*-linux*], [],
        [AC_MSG_ERROR([tcgprof supports only amd64 and arm64 Linux hosts, and this is $host.
The guest that QEMU emulates can have any architecture.])])

AC_CHECK_PROGS([any_compiler], [gcc cc clang])
AS_IF([test -z "$CC$any_compiler"], [TCGPROF_MISSING([A C compiler], [gcc])])
AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_LN_S
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [TCGPROF_MISSING([pkg-config], [pkg-config])])

# Valgrind: what the tool links with, and the files it needs beside it when it runs.
PKG_CHECK_EXISTS([valgrind], [],
                 [AC_MSG_ERROR([Valgrind is missing. On Debian or Ubuntu, install the package valgrind.
For one installed elsewhere, add its lib/pkgconfig folder to PKG_CONFIG_PATH.])])
AC_SUBST([VALGRIND_VERSION], [$($PKG_CONFIG --modversion valgrind)])
PKG_CHECK_MODULES([VALGRIND], [valgrind >= 3.19], [],
                  [AC_MSG_ERROR([Valgrind $VALGRIND_VERSION is too old: tcgprof needs 3.19 or later.
Add a newer one's lib/pkgconfig folder to PKG_CONFIG_PATH.])])
AC_SUBST([VALGRIND_PLATFORM], [$($PKG_CONFIG --variable=platform valgrind)])
AC_SUBST([VALGRIND_ARCH], [$($PKG_CONFIG --variable=arch valgrind)])
AC_SUBST([VALGRIND_LOAD_ADDRESS], [$($PKG_CONFIG --variable=valt_load_address valgrind)])
valgrind_prefix=$($PKG_CONFIG --variable=prefix valgrind)
valgrind_libdir=$($PKG_CONFIG --variable=libdir valgrind)/valgrind

AS_IF([test ! -f "$valgrind_libdir/libcoregrind-$VALGRIND_PLATFORM.a"],
      [AC_MSG_ERROR([$valgrind_libdir has no libcoregrind-$VALGRIND_PLATFORM.a.
Install Valgrind's static libraries: the package valgrind on Debian or Ubuntu.])])
# valgrind.pc leaves this library out.
AS_IF([test -f "$valgrind_libdir/libgcc-sup-$VALGRIND_PLATFORM.a"],
      [VALGRIND_LIBS="$VALGRIND_LIBS -lgcc-sup-$VALGRIND_PLATFORM"])

# The linker cannot wrap calls within libraries that were built with --enable-lto.
for library in coregrind vex; do
    library=lib$library-$VALGRIND_PLATFORM.a
    AS_IF([grep -qs '\.gnu\.lto_' "$valgrind_libdir/$library"],
          [AC_MSG_NOTICE([compiling $library, which was left for link-time optimisation])
           mkdir -p plain-valgrind
           AS_IF([CC=$CC $SHELL "$srcdir/build-aux/plain-archive.sh" "$valgrind_libdir/$library" \
                      "plain-valgrind/$library" >&AS_MESSAGE_LOG_FD 2>&1],
                 [VALGRIND_LIBS="-Lplain-valgrind $VALGRIND_LIBS"],
                 [AC_MSG_ERROR([this Valgrind was built with link-time optimisation, and $CC cannot finish it.
Set CC to the GCC that built it, or use a Valgrind built without --enable-lto.])])],
          [rm -f "plain-valgrind/$library"])
done

AC_SUBST([VALGRIND_CORE], [plain-valgrind/libcoregrind-$VALGRIND_PLATFORM.a])
AS_IF([test ! -f "$VALGRIND_CORE"],
      [VALGRIND_CORE=$valgrind_libdir/libcoregrind-$VALGRIND_PLATFORM.a])
AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])

# A distribution's packaging can strip the code out of static libraries.
AC_CACHE_CHECK([whether a tool can be linked with Valgrind's core], [tcgprof_cv_core_links],
               [echo 'extern int vgPlain_printf(const char *, ...);
                      static void begin(void) { vgPlain_printf(""); }
                      void (*vgPlain_tl_pre_clo_init)(void) = begin;' >conftest.c
                AS_IF([$CC -fno-pie -fno-stack-protector -static -no-pie -nodefaultlibs -nostartfiles \
                           -u _start -o conftest conftest.c $VALGRIND_LIBS >&AS_MESSAGE_LOG_FD 2>&1],
                      [tcgprof_cv_core_links=yes], [tcgprof_cv_core_links=no])])
AS_IF([test "$tcgprof_cv_core_links" = no],
      [AC_MSG_ERROR([no tool can be linked with the libraries in $valgrind_libdir; config.log says why.
Their code may have been stripped. Build Valgrind from its release tarball, with
    ./configure --prefix=\$HOME/.local --enable-only64bit && make install
and add its lib/pkgconfig folder to PKG_CONFIG_PATH.])])

AC_MSG_CHECKING([for Valgrind's tool folder])
AC_SUBST([VALGRIND_TOOL_DIR], [])
for folder in "$valgrind_prefix/libexec/valgrind" "$valgrind_libdir"; do
    AS_IF([test -f "$folder/vgpreload_core-$VALGRIND_PLATFORM.so"],
          [VALGRIND_TOOL_DIR=$folder; break])
done
AC_MSG_RESULT([${VALGRIND_TOOL_DIR:-no}])
AS_IF([test -z "$VALGRIND_TOOL_DIR"],
      [TCGPROF_MISSING([vgpreload_core-$VALGRIND_PLATFORM.so under $valgrind_prefix], [valgrind])])

# Debian's valgrind is a script that changes the environment and then runs valgrind.bin.
AC_SUBST([VALGRIND_LAUNCHER], [$valgrind_prefix/bin/valgrind])
AS_IF([test -x "$VALGRIND_LAUNCHER.bin"], [VALGRIND_LAUNCHER=$VALGRIND_LAUNCHER.bin])
AS_IF([test ! -x "$VALGRIND_LAUNCHER"], [TCGPROF_MISSING([$VALGRIND_LAUNCHER], [valgrind])])

# The command's libraries.
PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.68], [], [TCGPROF_MISSING([GLib 2.68], [libglib2.0-dev])])
PKG_CHECK_MODULES([JANSSON], [jansson], [], [TCGPROF_MISSING([Jansson], [libjansson-dev])])
PKG_CHECK_MODULES([LIBDW], [libdw], [], [TCGPROF_MISSING([libdw], [libdw-dev])])
AC_CHECK_HEADER([csv.h], [], [TCGPROF_MISSING([libcsv], [libcsv-dev])])
AC_CHECK_LIB([csv], [csv_init], [:], [TCGPROF_MISSING([libcsv], [libcsv-dev])])
AC_SUBST([CLI_CFLAGS], ["$GLIB_CFLAGS $JANSSON_CFLAGS $LIBDW_CFLAGS"])
AC_SUBST([CLI_LIBS], ["$GLIB_LIBS $JANSSON_LIBS $LIBDW_LIBS -lelf -lcsv -lm"])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AC_SUBST([WARN_CFLAGS], ["-Wall -Wextra"])
AS_IF([test "$enable_werror" = yes], [WARN_CFLAGS="$WARN_CFLAGS -Werror"])
# Otherwise GCC hides a call to an undeclared VG_(name), because the macro is in a system header.
# That also uncovers VG_STREQ, which compares arrays with NULL.
AS_IF([$CC -Werror -ftrack-macro-expansion=0 -E - </dev/null >/dev/null 2>&1],
      [AC_SUBST([TOOL_WARN_CFLAGS], ["-ftrack-macro-expansion=0 -Wno-address"])])

# make distcheck sets this, to run fewer tests.
AC_SUBST([TCGPROF_DISTCHECK])

# Where things go.
AC_ARG_ENABLE([valgrind-link],
              [AS_HELP_STRING([--enable-valgrind-link],
                              [on installing, link the tool into Valgrind's own folder, so that
                               the plain valgrind --tool=tcgprof works (default: yes, unless
                               --prefix is given)])],
              [],
              [AS_IF([test "$prefix" = NONE], [enable_valgrind_link=yes], [enable_valgrind_link=no])])
AM_CONDITIONAL([VALGRIND_LINK], [test "$enable_valgrind_link" = yes])
AC_SUBST([bashcompletiondir], ['${datadir}/bash-completion/completions'])
AS_IF([test "${bindir%/*}/libexec" != "$libexecdir"],
      [AC_MSG_ERROR([the tcgprof command finds the tool in ../libexec from its own folder.
Use --prefix, or give --bindir and --libexecdir the same parent.])])

# sources.am defines these. Naming them here stops Automake from taking them for misspellings.
m4_foreach_w([name], [TCGPROF_TOOL_SOURCES TCGPROF_TOOL_WRAPS],
             [AC_SUBST(name)AM_SUBST_NOTMAKE(name)])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
AC_MSG_NOTICE([tcgprof $PACKAGE_VERSION, for Valgrind $VALGRIND_VERSION in $valgrind_prefix])
