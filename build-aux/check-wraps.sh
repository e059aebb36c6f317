#!/bin/sh
# Usage: check-wraps.sh CORE_LIBRARY -Wl,--wrap=FUNCTION...
#
# The linker routes a call to a wrapper only if it goes from one object file to another. So a core
# that was optimised as a whole, or a release that moved a function, would go round it unnoticed.
set -eu
library=$1
shift
called=$(${NM:-nm} --undefined-only "$library")

for option; do
    if ! echo "$called" | grep -q " ${option#*=}\$"; then
        echo "tcgprof cannot work with this Valgrind: its calls to ${option#*=} would not reach the tool." >&2
        echo "Use a Valgrind without link-time optimisation. Releases 3.19 and 3.27 are tested." >&2
        exit 1
    fi
done
