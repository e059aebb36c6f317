# The programs in this folder run some of the other tests again, in another setting.
set -euo pipefail
# shellcheck source=tests/common.bash
source "$(dirname "${BASH_SOURCE[0]}")/../common.bash"

# again PATTERN FILE...: runs the tests of these files whose names match, and prints TAP.
again() {
    cd "$SRC/tests"
    exec bats --tap --print-output-on-failure --filter "$@"
}
