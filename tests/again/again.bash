# The programs in this folder run some of the other tests again, in another setting.
set -euo pipefail
# shellcheck source=tests/common.bash
source "$(dirname "${BASH_SOURCE[0]}")/../common.bash"

# again PATTERN FILE...: runs the tests of these files whose names match, and prints TAP.
again() {
    cd "$SRC/tests"
    exec ${SETTING:+"$SETTING"} bats --tap --print-output-on-failure --filter "$@"
}

# again_on_arm64 PATTERN FILE...: the same, with the tool on an emulated Arm host.
again_on_arm64() {
    UNDER_TIMEOUT=900 SETTING=support/beside-arm64 again "$@"
}
