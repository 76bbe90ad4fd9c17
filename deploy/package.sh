#!/usr/bin/env bash
# package.sh: installs what is missing, builds Tripod, and prints the path of its .deb.
set -euo pipefail
cd "$(dirname "$0")/.."
source deploy/install.sh

{
  install_build_packages
  install_packages dpkg-dev file
  build_into build
  rm -f build/tripod_*.deb
  (cd build && umask 022 && cpack)
} >&2
realpath build/tripod_*.deb
