#!/usr/bin/env bats
# quickstart's use of each package manager. These are mocks, which log what they are asked.

load ../common

# mock NAME SHELL_CODE
mock() {
    printf '#!/bin/bash\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# machine MANAGER INSTALLED...: a machine on which only these are installed, and we are not root.
machine() {
    local query="[[ ' ${*:2} ' == *\" \${!#} \"* ]]"
    mock rpm "$query"
    mock dpkg-query "$query && echo installed"
    mock "$1" "[[ \$1 != --deptest ]] || { $query; exit; }; echo $1 \"\$*\" >>asked"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p bin build source/build-aux
    cp "$SRC/quickstart" source/
    cp "$SRC/build-aux/install-packages.sh" source/build-aux/
    ln -s -t bin /usr/bin/{cat,dirname,env,mkdir}
    mock id 'echo 1000'
    mock sudo 'echo -n "sudo " >>asked; exec "$@"'
    # Getting this far is success.
    mock autogen.sh 'exit 77'
    mv bin/autogen.sh source/
}

quickstart() {
    run env PATH="$PWD/bin" TCGPROF_BUILD="$PWD/build" source/quickstart "$@"
}

@test "dnf is asked for what is missing, by Fedora's names" {
    machine dnf autoconf automake binutils gcc glibc-devel make valgrind
    quickstart
    [ "$status" -eq 77 ]
    [ "$(<source/asked)" = "sudo dnf install --assumeyes binutils-aarch64-linux-gnu \
binutils-arm-linux-gnu binutils-riscv64-linux-gnu glibc-static libcsv-devel elfutils-devel \
glib2-devel jansson-devel pkgconfig qemu-user valgrind-gdb valgrind-tools-devel" ]
}

@test "zypper is asked by openSUSE's names, and root needs no sudo" {
    machine zypper autoconf automake binutils gcc glibc-devel glibc-static make pkgconfig
    mock id 'echo 0'
    quickstart
    [ "$status" -eq 77 ]
    [ "$(<source/asked)" = "zypper --non-interactive install libcsv-devel libdw-devel glib2-devel \
libjansson-devel qemu-linux-user valgrind valgrind-devel" ]
}

@test "pacman installs what it has, and the user is sent to the AUR for the rest" {
    machine pacman autoconf automake binutils gcc glibc make pkgconf
    quickstart
    [ "$status" -eq 1 ]
    [ "$(<source/asked)" = "sudo pacman --sync --needed --noconfirm aarch64-linux-gnu-binutils \
riscv64-linux-gnu-binutils libelf glib2 jansson qemu-user \
valgrind" ]
    [[ ${lines[-1]} == *libcsv*AUR* ]]

    rm source/asked
    machine pacman {aarch64,riscv64}-linux-gnu-binutils autoconf automake binutils gcc glibc make pkgconf libelf glib2 jansson qemu-user \
        valgrind libcsv
    quickstart
    [ "$status" -eq 77 ]
    [ ! -e source/asked ]
}

@test "apt updates its lists first, and a command stands for its package" {
    machine apt-get autoconf automake binutils-multiarch gcc libc6-dbg libc6-dev libdw-dev \
        libglib2.0-dev libjansson-dev make qemu-user
    mock pkg-config 'exit 1'
    quickstart
    [ "$status" -eq 77 ]
    [[ $(<source/asked) == "sudo apt-get "*$' update\nsudo apt-get '*"-recommends libcsv-dev valgrind" ]]
}

@test "without sudo, or when the manager fails, it stops and says what to do" {
    machine dnf
    mock dnf 'exit 1'
    quickstart
    [ "$status" -eq 1 ]
    [[ $output == *"dnf could not install"* ]]
    rm bin/sudo
    quickstart
    [ "$status" -eq 1 ]
    [[ $output == *"As root, run: dnf install --assumeyes autoconf "* ]]
}

@test "with no known manager it lists what it needs and builds, but the tests are refused" {
    quickstart
    [ "$status" -eq 77 ]
    [[ $output == *"You need "*" libcsv-dev "*" pkg-config qemu-user valgrind"* ]]
    quickstart check
    [ "$status" -eq 1 ]
    [[ $output == *"need Debian"* ]]
}

@test "a Valgrind without its static libraries is named, with the cure" {
    machine zypper
    mock pkg-config "echo '$PWD/lib'"
    quickstart
    [ "$status" -eq 1 ]
    [[ $output == *"static libraries"*PKG_CONFIG_PATH* ]]
    mkdir -p lib/valgrind
    touch lib/valgrind/libcoregrind-amd64-linux.a
    quickstart
    [ "$status" -eq 77 ]
}
