#!/bin/bash
# Usage: install-packages.sh PACKAGE[=COMMAND]...
#
# Installs those of the packages that are missing, with apt, dnf, pacman or zypper, through sudo
# unless run by root. With none of these, it lists the packages and leaves the rest to configure.
# A PACKAGE has Debian's name. PACKAGE=COMMAND is also satisfied by that command, wherever it came
# from.
set -euo pipefail

# The names that differ. "-" is nothing, and "aur:" is a package that pacman itself cannot fetch.
# Debian            dnf                 pacman      zypper
names='
binutils-multiarch  binutils,binutils-aarch64-linux-gnu,binutils-arm-linux-gnu,binutils-riscv64-linux-gnu binutils,aarch64-linux-gnu-binutils,riscv64-linux-gnu-binutils binutils
libc6-dbg           -                   -           -
libc6-dev           glibc-devel,glibc-static glibc  glibc-devel,glibc-static
libcsv-dev          libcsv-devel        aur:libcsv  libcsv-devel
libdw-dev           elfutils-devel      libelf      libdw-devel
libglib2.0-dev      glib2-devel         glib2       glib2-devel
libjansson-dev      jansson-devel       jansson     libjansson-devel
pkg-config          pkgconfig           pkgconf     pkgconfig
qemu-user           qemu-user           qemu-user   qemu-linux-user
valgrind            valgrind,valgrind-gdb,valgrind-tools-devel valgrind valgrind,valgrind-devel
'

# local_names PACKAGE: prints what it is called here.
local_names() {
    local -A columns=([apt-get]=0 [dnf]=1 [pacman]=2 [zypper]=3)
    local row
    while read -ra row; do
        if [[ ${row[0]-} == "$1" ]]; then
            set -- "${row[${columns[$manager]}]}"
            break
        fi
    done <<<"$names"
    [[ $1 == - ]] || echo "${1//,/ }"
}

installed() {
    case $manager in
    apt-get) [[ $'\n'$(dpkg-query --show --showformat '${db:Status-Status}\n' "$1") == *$'\n'installed* ]] ;;
    pacman) pacman --deptest "$1" ;;
    *) rpm --query --whatprovides "$1" ;;
    esac >/dev/null 2>&1
}

install_missing() {
    local sudo=() command
    case $manager in
    apt-get) command=(apt-get install --yes --no-install-recommends) ;;
    dnf) command=(dnf install --assumeyes) ;;
    pacman) command=(pacman --sync --needed --noconfirm) ;;
    zypper) command=(zypper --non-interactive install) ;;
    esac
    if [[ $(id -u) != 0 ]]; then
        sudo=(sudo)
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing, and there is no sudo. As root, run: ${command[*]} $*" >&2
            exit 1
        fi
    fi

    echo "Installing $*"
    if [[ $manager == apt-get ]]; then
        local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
        # One unreachable third-party repository fails the update, though we need nothing from it.
        "${sudo[@]}" "${apt[@]}" update ||
            echo "apt-get update failed; trying with the lists it has" >&2
        command=("${apt[@]}" -o Acquire::Retries=3 "${command[@]:1}")
    fi
    if ! "${sudo[@]}" "${command[@]}" "$@" >/dev/null; then
        echo "$manager could not install them. If its lists are old, upgrade the system first." >&2
        exit 1
    fi
}

for manager in apt-get dnf pacman zypper ''; do
    ! command -v "$manager" >/dev/null || break
done
if [[ -z $manager ]]; then
    echo "There is no apt, dnf, pacman or zypper here, so nothing is installed for you."
    echo "You need what Debian calls: ${*%=*}"
    exit 0
fi

missing=() by_hand=()
for package; do
    if [[ $package == *=* ]] && command -v "${package#*=}" >/dev/null; then
        continue
    fi
    for name in $(local_names "${package%=*}"); do
        if installed "${name#aur:}"; then
            continue
        elif [[ $name == aur:* ]]; then
            by_hand+=("${name#aur:}")
        else
            missing+=("$name")
        fi
    done
done
((${#missing[@]} == 0)) || install_missing "${missing[@]}"
if ((${#by_hand[@]} > 0)); then
    echo "pacman does not have ${by_hand[*]}. Install it from the AUR, then run this again." >&2
    exit 1
fi
