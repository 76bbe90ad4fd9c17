#!/usr/bin/env bash
# package.sh ROOT [DEB]: as root, installs the .deb in a minimal Debian 12 at ROOT, scans an app
# there as a user who is not root, and purges it. It makes ROOT and the package if it must.
set -euo pipefail
root=$(realpath -m -- "${1:?usage: package.sh ROOT [DEB]}")
deb=${2:+$(realpath -e -- "$2")}
cd "$(dirname "$0")/../.."
source tests/deploy/common.sh

stage_package "$root" "$deb"

# shellcheck disable=SC2016  # The shell in there expands these.
in_debian "$root" -- '
  apt-get update -qq
  apt-get install -y -qq --no-install-recommends /srv/tripod.deb >/dev/null
  id analyst >/dev/null 2>&1 || useradd --create-home analyst
  as_analyst() { su - analyst -c "$1" 2>&1; }
  [[ $(as_analyst "tripod scan /srv/demo.apk") == MALICIOUS* ]]
  for program in /usr/libexec/tripod/*; do
    [[ $(ldd "$program") != *"not found"* ]]
  done
  [[ $(as_analyst "tripod knowledge search sms") == *T1636* ]]
  # The webhook posts to the metrics port of its own daemon, which takes no POST.
  as_analyst "TRIPOD_WEB_METRICS_LISTEN=19470 TRIPOD_WEBHOOK_URL=http://127.0.0.1:19470/metrics \
    TRIPOD_WEBHOOK_SECRET=whsec_$(head -c 32 /dev/urandom | base64) tripodd >log 2>&1 &"
  timeout 60 su - analyst -c "until tripod health; do sleep 0.2; done" >/dev/null 2>&1
  [[ $(as_analyst "tripod webhook test" || true) == *"HTTP 405"* ]]
  apt-get purge -y -qq tripod >/dev/null
  [ -z "$(find /usr /etc -name "*tripod*")" ]
' || die "the package does not work in $root"
echo "The package installs, scans as a user who is not root, and purges"
