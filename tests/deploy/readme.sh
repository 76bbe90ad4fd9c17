#!/usr/bin/env bash
# readme.sh ROOT [quickstart]: as root, clones this repository's HEAD into a minimal Debian 12 at
# ROOT, and runs the README's two commands there, or only the first, as a user who has sudo. That
# user also scans an app from outside the checkout. It makes ROOT if it must, and lends it our ccache.
set -euo pipefail
root=$(realpath -m -- "${1:?usage: readme.sh ROOT [quickstart]}")
cd "$(dirname "$0")/../.."
source tests/deploy/common.sh

fresh_debian "$root"
install_packages ccache git
rm -rf "$root/srv/tripod.git"
git clone -q --bare "file://$PWD" "$root/srv/tripod.git"
cache=$(ccache --get-config cache_dir)
mkdir -p "$cache"
# The mirrors that we reach may be signed by an authority of our own.
cp "${SSL_CERT_FILE:-/etc/ssl/certs/ca-certificates.crt}" "$root/srv/authorities.pem"

commands='
  set -euo pipefail
  export CCACHE_DIR=/mnt/ccache CCACHE_READONLY=1 CCACHE_NOSTATS=1 CCACHE_TEMPDIR=/tmp/ccache
  export CCACHE_STATSLOG=~/ccache.log && rm -f ~/ccache.log
  export SSL_CERT_FILE=/srv/authorities.pem PIP_CERT=/srv/authorities.pem
  [ -d tripod ] || git clone -q file:///srv/tripod.git tripod
  cd tripod && git pull -q
  deploy/quickstart.sh
  mkdir -p ~/elsewhere && cp build/demo.apk ~/elsewhere/app.apk
  (cd ~/elsewhere && ../tripod/build/bin/tripod scan app.apk) | grep ^MALICIOUS'
[ "${2:-}" = quickstart ] || commands+=$'\ntests/run.sh'
# ccache keys its entries by the locale too.
echo "export LANG=${LANG:-}; $commands" >"$root/srv/commands.sh"

in_debian "$root" "$cache:/mnt/ccache" -- '
  apt-get update -qq
  apt-get install -y -qq --no-install-recommends git sudo >/dev/null
  id analyst >/dev/null 2>&1 || useradd --create-home --shell /bin/bash analyst
  echo "analyst ALL=(ALL) NOPASSWD: ALL" >/etc/sudoers.d/analyst
  chown -R analyst: /srv
  su - analyst -c "bash /srv/commands.sh"
' || die "the README's commands do not work in $root"
echo "The README's commands work in a fresh Debian 12"
