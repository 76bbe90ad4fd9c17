#!/usr/bin/env bash
# slurm.sh [FEED...]: runs deploy/slurm/tripod-array.sh under a one-node Slurm of its own, as root,
# and checks that the merged store holds the same reports as one whole run. It needs a build.
set -euo pipefail
feeds=()
for path; do feeds+=("$(realpath -e -- "$path")"); done
cd "$(dirname "$0")/../.."
source tests/deploy/common.sh
install_packages iproute2 jq munge slurm-client slurmctld slurmd zip
install_fixture_packages
isolate tests/deploy/slurm.sh "${feeds[@]}"

cmake --install build --prefix "$work/prefix" >/dev/null
export PATH=$work/prefix/bin:$PATH XDG_CONFIG_HOME=$work SLURM_CONF=$work/slurm.conf

if [ ${#feeds[@]} -eq 0 ]; then
  feeds=("$work/a feed")
  mkdir "${feeds[0]}"
  tests/fixtures/build_app.sh tests/fixtures/demo "$work/demo.apk"
  for number in {1..24}; do
    cp "$work/demo.apk" "${feeds[0]}/$number.apk"
    echo "$number" | zip -qz "${feeds[0]}/$number.apk"
  done
  (cd "${feeds[0]}" && zip -qm -P infected daily.zip 1?.apk)
fi

# Slurm looks its addresses up with AI_ADDRCONFIG, to which 127.0.0.1 alone is no network.
ip address add 127.0.0.2/8 dev lo
hostname localhost
chmod 755 "$work"
mkdir "$work/state" "$work/spool"
cat >"$SLURM_CONF" <<CONF
ClusterName=tripod
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SlurmdParameters=config_overrides
NodeName=localhost CPUs=2 RealMemory=4096
PartitionName=all Nodes=localhost Default=YES
CONF
(umask 077 && head -c 128 /dev/urandom >"$work/munge.key")
munged --socket "$work/munge.socket" --key-file "$work/munge.key" --pid-file "$work/munge.pid" \
  --log-file "$work/munge.log" --seed-file "$work/munge.seed"
slurmctld -D -L "$work/slurmctld.log" 2>/dev/null &
slurmd -D -L "$work/slurmd.log" 2>/dev/null &
node_is_idle() { [ "$(sinfo --noheader --format %t)" = idle ]; }
queue_is_empty() { [ -z "$(squeue --noheader)" ]; }
await node_is_idle

merge=$(TRIPOD_DATA_DIR=$work/merged CPUS=1 MEMORY=1G \
  deploy/slurm/tripod-array.sh 3 "$work/results/monday" "${feeds[@]}")
await queue_is_empty
scontrol show job "$merge" | grep -q JobState=COMPLETED || die "$(tail "$work"/results/monday/*.log)"

reports() {
  tripod --data-dir "$1" list --format json | jq -r .sample.sha256 | sort |
    xargs tripod --data-dir "$1" show --format json | jq -c 'del(.time, .sightings[].time)'
}
tripod --data-dir "$work/whole" submit --batch monday "${feeds[@]}" >/dev/null
tripod --data-dir "$work/whole" batch monday --wait >/dev/null
reports "$work/whole" >"$work/whole.json"
reports "$work/merged" | cmp - "$work/whole.json" || die "the merged reports differ"
echo "3 shards under $(sinfo --version) merge to the $(wc -l <"$work/whole.json") reports of a whole run"
