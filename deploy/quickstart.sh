#!/usr/bin/env bash
# quickstart.sh [FILE...]: installs what is missing, builds Tripod into build/, and scans the files.
# With none, it scans a demo app. Options are passed on to `tripod scan`.
set -euo pipefail
top=$(realpath "$(dirname "$0")/..")

(
  cd "$top"
  source deploy/install.sh
  install_build_packages
  build_into build
  if [ $# -eq 0 ]; then
    install_fixture_packages
    tests/fixtures/build_app.sh tests/fixtures/demo build/demo.apk
  fi
) >&2

[ $# -gt 0 ] || set -- "$top/build/demo.apk"
exec "$top/build/bin/tripod" scan "$@"
