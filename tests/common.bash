# What every bats file gets from `load ../common`. The benchmark uses it too.
#
#   $SRC  $BUILD  $TCGPROF   the source, the build folder ($TCGPROF_BUILD), and the command
#   $TOOL_DIR                the folder with the tool, valgrind and vgdb

SRC=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${TCGPROF_BUILD:?set TCGPROF_BUILD to the build folder, or run make check}
TCGPROF=$BUILD/bin/tcgprof
TOOL_DIR=$BUILD/libexec/tcgprof
export SRC BUILD TCGPROF TOOL_DIR

# on_host COMMAND...
# Runs COMMAND where the tool is being tested: here, or on the Arm host of support/beside-arm64.
# That host can use only the temporary folders, gives COMMAND no input, and has its own environment.
# Use "${ON_HOST[@]}" where the shell's own report of a fatal signal must stay out of COMMAND's errors.
if [[ -z ${ARM64_HOST-} ]]; then
    HOST_TARGET=x86_64 HOST_TOOL_DIR=libexec/tcgprof ON_HOST=()
    on_host() { "$@"; }
else
    # shellcheck disable=SC2034 # profile.bash uses it
    HOST_TARGET=aarch64 HOST_TOOL_DIR=test-cache/arm64/libexec/tcgprof ON_HOST=(on_host)
    on_host() {
        local status streams
        streams=$(mktemp -d "$ARM64_HOST/streams.XXXXXX")
        printf '(cd %q && exec %s) </dev/null >%q/out 2>%q/err; echo $?\n' \
            "$PWD" "${*@Q}" "$streams" "$streams" >"$ARM64_HOST/requests"
        read -r status <"$ARM64_HOST/answers"
        cat "$streams/out"
        cat "$streams/err" >&2
        return "$status"
    }
fi
export HOST_TOOL_DIR

# under TOOL [VALGRIND_OPTION...] PROGRAM...
# Runs PROGRAM under a tool of $BUILD's Valgrind, for at most $UNDER_TIMEOUT seconds.
# A hung Valgrind ignores SIGTERM.
under() {
    local folder=$BUILD/$HOST_TOOL_DIR
    VALGRIND_LIB=$folder "${ON_HOST[@]}" timeout -s KILL "${UNDER_TIMEOUT:-120}" \
        "$folder/valgrind" --tool="$1" "${@:2}"
}

# part NAME
# Prints the path of a large part, such as qemu-debug, which is built on first use.
part() {
    [[ -z ${ARM64_HOST-} ]] || set -- "${1/#qemu-11.1/arm64-qemu}"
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

# other_build NAME CONFIGURE_OPTION...
# Prints a second build folder, which is up to date.
other_build() {
    local folder=$TCGPROF_BUILD/test-cache/$1
    mkdir -p "$folder"
    (
        flock 9
        cd "$folder" || exit
        [[ -f $SRC/configure ]] || (cd "$SRC" && ./autogen.sh) || exit
        link_source
        [[ -f Makefile ]] || source/configure --enable-werror "${@:2}" || exit
        make -j"$(nproc)"
    ) 9>"$folder.lock" >"$folder.log" 2>&1 </dev/null || {
        tail -n 30 "$folder.log" >&2
        return 1
    }
    echo "$folder"
}

# build_327
# Prints a build folder whose tool is linked with Valgrind 3.27:
#     BUILD=$(build_327) under tcgprof PROGRAM
build_327() {
    local prefix
    prefix=$(part valgrind-3.27) || return
    other_build valgrind-3.27 CFLAGS=-O0 PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
}

# build_arm64
# Prints a build folder for the host that tests/support/on-arm64 starts.
build_arm64() {
    local root
    root=$(part arm64-host) || return
    "$SRC/build-aux/install-packages.sh" gcc-aarch64-linux-gnu libc6-dev-arm64-cross >&2 || return
    PKG_CONFIG_SYSROOT_DIR=$root other_build arm64 --host=aarch64-linux-gnu \
        CC="aarch64-linux-gnu-gcc --sysroot=$root" CFLAGS=-Og PKG_CONFIG=pkg-config \
        PKG_CONFIG_LIBDIR="$root/usr/lib/aarch64-linux-gnu/pkgconfig:$root/usr/share/pkgconfig"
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
