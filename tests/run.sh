#!/usr/bin/env bash
# run.sh [--sanitize]: installs what is missing, builds, and runs every test.
#
# Tests on real apps need TRIPOD_TEST_DATA and skip without it; TRIPOD_NO_SKIPS=1 fails them instead.
set -euo pipefail
[ -z "${TRIPOD_TEST_DATA:-}" ] || TRIPOD_TEST_DATA=$(realpath -e "$TRIPOD_TEST_DATA")
cd "$(dirname "$0")/.."
source deploy/install.sh

case "${1:-}" in
  "") build=build sanitize=OFF ;;
  --sanitize) build=build/sanitize sanitize=ON ;;
  *) echo "usage: tests/run.sh [--sanitize]" >&2 && exit 2 ;;
esac

install_build_packages
install_fixture_packages
install_packages apksigner dexdump libbenchmark-dev libgmock-dev libgtest-dev openssl unzip zip
install_packages binutils-multiarch llvm
install_packages chromium fonts-dejavu-core groff-base iproute2 systemd
install_packages clang-19 lld-19 llvm-19 # For the native probes.
unpack_package prometheus # For promtool.
use_python tests/requirements.txt

# Debian 12 has no llama-server, which one test needs.
llama=${XDG_CACHE_HOME:-$HOME/.cache}/tripod/llama
if [ ! -e "$llama/complete" ] && ! command -v llama-server >/dev/null; then
  echo "Installing llama-server from conda-forge"
  if python tests/support/install_conda.py "$llama" "llama.cpp * cpu*"; then
    touch "$llama/complete"
  else
    echo "llama-server could not be installed, so its test will be skipped" >&2
  fi
fi
[ ! -e "$llama/complete" ] || PATH=$PATH:$llama/bin

build_into "$build" -DTRIPOD_TESTS=ON -DTRIPOD_SANITIZE="$sanitize"
ctest --test-dir "$build" --output-on-failure --parallel "$(nproc)"
# By file, since the tests of one may share what they build.
TRIPOD_BIN=$PWD/$build/bin python -m pytest tests/e2e -q -rs \
  --numprocesses auto --maxprocesses 4 --dist loadfile
