# What every bats file gets from `load ../common`. The benchmark uses it too.
#
#   $SRC  $BUILD  $TCGPROF   the source, the build folder ($TCGPROF_BUILD), and the command
#   $TOOL_DIR                the folder with the tool, valgrind and vgdb

SRC=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${TCGPROF_BUILD:?set TCGPROF_BUILD to the build folder, or run make check}
TCGPROF=$BUILD/bin/tcgprof
TOOL_DIR=$BUILD/libexec/tcgprof
export SRC BUILD TCGPROF TOOL_DIR

# under TOOL [VALGRIND_OPTION...] PROGRAM...
# Runs PROGRAM under a tool of $BUILD's Valgrind, for at most $UNDER_TIMEOUT seconds.
# A hung Valgrind ignores SIGTERM.
under() {
    local folder=$BUILD/libexec/tcgprof
    VALGRIND_LIB=$folder timeout -s KILL "${UNDER_TIMEOUT:-120}" \
        "$folder/valgrind" --tool="$1" "${@:2}"
}

# part NAME
# Prints the path of a large part, such as qemu-debug, which is built on first use.
part() {
    "$SRC/tests/support/part" "$@"
}

# guest TARGET NAME [CFLAGS...]
# Prints the path of tests/programs/NAME or tests/bench/NAME, compiled for qemu-TARGET.
guest() {
    "$SRC/tests/support/guest" "$BUILD/test-cache/guests" "$@"
}

# sysroot TARGET
# Prints the folder for QEMU's -L, which a dynamically linked guest needs.
sysroot() {
    "$SRC/tests/support/target" sysroot "$1"
}

# build_327
# Prints a build folder whose tool is up to date and linked with Valgrind 3.27:
#     BUILD=$(build_327) under tcgprof PROGRAM
build_327() {
    local folder=$TCGPROF_BUILD/test-cache/valgrind-3.27 prefix
    prefix=$(part valgrind-3.27) || return
    mkdir -p "$folder"
    (
        flock 9
        cd "$folder" || exit
        link_source
        if [[ ! -f Makefile ]]; then
            source/configure --enable-werror CFLAGS=-O0 \
                PKG_CONFIG_PATH="$prefix/lib/pkgconfig" || exit
        fi
        make -j"$(nproc)"
    ) 9>"$folder.lock" >"$folder.log" 2>&1 || {
        tail -n 30 "$folder.log" >&2
        return 1
    }
    echo "$folder"
}

# link_source
# Fills ./source with links to the source files, and none to built ones. Autoconf refuses a second
# build from a source folder that is itself configured, as $SRC may be.
link_source() {
    mkdir -p source/tests
    cp -rsf "$SRC"/{configure,configure.ac,aclocal.m4,Makefile.am,Makefile.in} \
        "$SRC"/{build-aux,docs,tcgprof} source/
    cp -rsf "$SRC"/tests/{tests.am,bench,unit,support} source/tests/
    find source \( -name '*.[oad]' -o -name '*.Po' -o -name .dirstamp -o -xtype l \) -delete
}

# alike TEXT TEXT
# Fails, and shows the difference, unless the two are the same. Two commands that both fail print
# the same nothing, so an empty text fails too.
alike() {
    [[ -n $1 ]] || echo 'there is nothing to compare' >&2
    [[ -n $1 ]] && diff -u - <(echo "$2") <<<"$1"
}
