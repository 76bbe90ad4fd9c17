#!/usr/bin/env bash
# services.sh ROOT [DEB]: as root, installs the .deb in a minimal Debian 12 at ROOT, boots that in
# systemd-nspawn with no network, and drives the units. It makes ROOT and the package if it must.
set -euo pipefail

# In the booted system, as its only job.
# shellcheck disable=SC2317  # await calls the inner functions.
drive() {
  cd /
  tripod() { runuser -u tripod -- /usr/bin/tripod "$@"; }
  reports() { [ "$(tripod list --format json | wc -l)" = "$1" ]; }
  deliver() { runuser -u feeder -- cp "/srv/${1##*/}" "$1"; }
  id feeder >/dev/null 2>&1 || useradd --groups tripod feeder
  systemctl start tripodd tripod-nightly.timer
  tripod health

  runuser -u feeder -- mkdir -p /var/spool/tripod/drop/inner
  deliver /var/spool/tripod/drop/inner/dropped.apk
  await reports 1
  await test ! -e /var/spool/tripod/drop/inner/dropped.apk
  deliver /var/spool/tripod/nightly/nightly.apk
  systemctl start tripod-nightly
  grep -q nightly.apk /var/lib/tripod/nightly/nightly-*.txt

  # The extractor's child goes on without Landlock where it is refused, so ask as it does.
  landlock=(perl -e 'print syscall(444, 0, 0, 1)')
  mapfile -t filter < <(sed -n 's/^SystemCall/--property=&/p' /usr/lib/systemd/system/tripodd.service)
  [ "$(systemd-run --quiet --pipe --wait "${filter[@]}" "${landlock[@]}")" = "$("${landlock[@]}")" ]

  systemctl kill --signal KILL --kill-whom main tripodd
  restarted() { [ "$(systemctl show --value -p NRestarts tripodd)" = 1 ] && tripod health; }
  await restarted

  # Every stage on a node, with the page and the webhook on, under the same confinement.
  tripod keygen /var/lib/tripod/daemon
  tripod keygen /var/lib/tripod/worker
  mkdir -p /run/systemd/system/{tripodd,tripod-node}.service.d
  settings() {
    printf '[Service]\n'
    printf 'Environment=TRIPOD_%s\n' "$@"
  }
  settings CLUSTER_{LISTEN=127.0.0.1:7447,STAGES=none} CLUSTER_KEY_FILE=/var/lib/tripod/daemon.key \
    CLUSTER_ALLOWED_KEYS=/var/lib/tripod/worker.pub WEB_LISTEN=8470 \
    WEBHOOK_URL=http://127.0.0.1:8470/ >/run/systemd/system/tripodd.service.d/check.conf
  settings CLUSTER_JOIN=127.0.0.1:7447 CLUSTER_KEY_FILE=/var/lib/tripod/worker.key \
    CLUSTER_COORDINATOR_KEY=/var/lib/tripod/daemon.pub >/run/systemd/system/tripod-node.service.d/check.conf
  echo "TRIPOD_WEBHOOK_SECRET=whsec_$(head -c 32 /dev/urandom | base64)" >/etc/tripod/secrets.env
  systemctl daemon-reload
  systemctl restart tripodd tripod-node
  deliver /var/spool/tripod/drop/remote.apk
  await reports 3
  refuses "a POST to the page without its token" "HTTP 401" tripod webhook test

  systemctl stop tripodd tripod-node
  [ "$(systemctl show --value -p Result tripodd tripod-node | xargs)" = "success success" ]
  touch /srv/passed
}

if [ "${1:-}" = --drive ]; then
  cd /srv
  source tests/deploy/common.sh
  trap 'journalctl --no-pager -u "tripod*" >/srv/journal' EXIT
  set -x
  drive
  exit
fi

root=$(realpath -m -- "${1:?usage: services.sh ROOT [DEB]}")
deb=${2:+$(realpath -e -- "$2")}
cd "$(dirname "$0")/../.."
source tests/deploy/common.sh
install_packages systemd-container zip
stage_package "$root" "$deb"
for name in dropped nightly remote; do
  cp "$root/srv/demo.apk" "$root/srv/$name.apk"
  echo "$name" | zip -qz "$root/srv/$name.apk"
done
cp --parents deploy/install.sh tests/deploy/{common,services}.sh "$root/srv"
cat >"$root/srv/check.service" <<'UNIT'
[Unit]
Requires=multi-user.target
After=multi-user.target
SuccessAction=exit-force
FailureAction=exit-force

[Service]
Type=oneshot
ExecStart=/srv/tests/deploy/services.sh --drive
StandardOutput=truncate:/srv/output
UNIT
in_debian "$root" -- '
  apt-get update -qq
  apt-get purge -y -qq tripod >/dev/null 2>&1 || true
  rm -rf /var/lib/tripod /var/spool/tripod /srv/passed
  apt-get install -y -qq --no-install-recommends dbus systemd systemd-sysv >/dev/null
  apt-get install -y -qq --no-install-recommends /srv/tripod.deb >/dev/null
  cp /srv/check.service /etc/systemd/system/'
timeout 900 systemd-nspawn --quiet --directory "$root" --private-network --register=no --keep-unit \
  --console=passive --system-call-filter='landlock_create_ruleset landlock_restrict_self' \
  --boot systemd.unit=check.service >"$root/srv/console" 2>&1 || true
[ -e "$root/srv/passed" ] || die "$(tail -n 30 "$root"/srv/{console,output,journal})"
echo "The services work under $(chroot "$root" systemctl --version | head -1)"
