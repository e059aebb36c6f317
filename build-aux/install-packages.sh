#!/bin/sh
# Usage: install-packages.sh PACKAGE[=COMMAND]...
#
# Installs those of the Debian or Ubuntu packages that are missing, through sudo unless run by
# root. PACKAGE=COMMAND is also satisfied by that command, wherever it came from.
set -eu

if ! command -v apt-get >/dev/null; then
    echo "This needs Debian or Ubuntu. docs/building.md lists what to install elsewhere." >&2
    exit 1
fi

missing=
for package; do
    case $package in
    *=*) ! command -v "${package#*=}" >/dev/null || continue ;;
    esac
    package=${package%=*}
    dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null |
        grep -qx installed || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

sudo=
if [ "$(id -u)" != 0 ]; then
    sudo=sudo
    if ! command -v sudo >/dev/null; then
        echo "Packages are missing, and there is no sudo. As root, run: apt-get install$missing" >&2
        exit 1
    fi
fi

echo "Installing$missing"
apt="$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300"
# One unreachable third-party repository fails the update, though we need nothing from it.
$apt update || echo "apt-get update failed; trying with the lists it has" >&2
# shellcheck disable=SC2086 # one word per package
$apt -o Acquire::Retries=3 install --yes --no-install-recommends $missing >/dev/null
