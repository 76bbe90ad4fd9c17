# shellcheck shell=bash
# For the checks beside this file, which source it from the top of the repository.
source deploy/install.sh

die() {
  echo "FAILED: $*" >&2
  exit 1
}

# isolate SCRIPT [ARGUMENT...]: goes on in a second run of the script, which has only loopback,
# takes all of its processes with it when it ends, and has the empty directory $work.
isolate() {
  local mapping=()
  if [ -z "${TRIPOD_ISOLATED:-}" ]; then
    [ "$(id -u)" = 0 ] || mapping=(--map-root-user)
    TRIPOD_ISOLATED=1 exec unshare "${mapping[@]}" --net --uts --pid --kill-child --mount-proc "$@"
  fi
  PATH=$PATH:/usr/sbin
  ip link set lo up
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
}

# Repeats a command until it succeeds, for up to five minutes.
await() {
  local end=$((SECONDS + 300))
  until "$@" >/dev/null 2>&1; do
    [ $SECONDS -lt $end ] || die "waited in vain for: $*"
    sleep 0.5
  done
}

# refuses WHAT TEXT COMMAND...: the command must fail, and say TEXT.
refuses() {
  local said
  ! said=$("${@:3}" 2>&1) || die "$1 was accepted"
  [[ $said == *"$2"* ]] || die "$1 was refused, but with: $said"
  echo "Refused, as it should be: $1"
}

# fresh_debian DIRECTORY: a minimal Debian 12 there, unless there is one already. Needs root.
fresh_debian() {
  [ ! -e "$1/etc/debian_version" ] || return 0
  install_packages debootstrap
  debootstrap --variant=minbase bookworm "$1" >/dev/null
}

# in_debian ROOT [SOURCE:TARGET...] -- SCRIPT: runs a shell script as root in that system, with
# those directories of ours mounted in it. Its mounts and its processes end with it.
in_debian() {
  local root=$1 binds=(/dev:/dev)
  while shift && [ "$1" != -- ]; do binds+=("$1"); done
  cp /etc/resolv.conf /etc/hosts "$root/etc/"
  # shellcheck disable=SC2016  # The inner shell expands these.
  unshare --mount --pid --kill-child bash -ec '
    mount --bind "$1" "$1"
    mount -t proc proc "$1/proc"
    for bind in "${@:3}"; do
      mkdir -p "$1${bind#*:}"
      mount --rbind "${bind%%:*}" "$1${bind#*:}"
    done
    # Not chroot, under which the kernel lets nobody make a user namespace, as some tests do.
    cd "$1" && pivot_root . . && umount --lazy . && cd /
    /usr/bin/env -i HOME=/root LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive \
      PATH=/usr/local/bin:/usr/sbin:/usr/bin bash -euo pipefail -c "$2"' - "$root" "$2" "${binds[@]}"
}

# stage_package ROOT DEB: a Debian 12 with that package, or a new one, and the demo app in /srv.
stage_package() {
  fresh_debian "$1"
  cp "${2:-$(deploy/package.sh)}" "$1/srv/tripod.deb"
  install_fixture_packages
  tests/fixtures/build_app.sh tests/fixtures/demo "$1/srv/demo.apk"
  chmod a+r "$1"/srv/{tripod.deb,demo.apk}
}
