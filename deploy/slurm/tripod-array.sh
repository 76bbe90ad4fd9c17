#!/usr/bin/env bash
# tripod-array.sh N RESULTS PATH...: analyses the paths as a Slurm array of N shards, and merges
# their results into your data directory once all have ended. Prints the id of the merging job.
#
# Every node must see Tripod, the paths and RESULTS under the same names. sbatch takes more options
# from SBATCH_* variables, such as SBATCH_PARTITION and SBATCH_TIMELIMIT. Running this again with
# the same RESULTS redoes only the shards that did not finish.
set -euo pipefail
if [ $# -lt 3 ] || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: [CPUS=2] [MEMORY=18G] tripod-array.sh N RESULTS PATH..." >&2
  exit 2
fi
count=$1
results=$(realpath -m -- "$2")
shards=$(command -v tripod-shards) || { echo "tripod-shards is not in PATH" >&2 && exit 2; }
realpath -e -- "${@:3}" >/dev/null || exit 2
mkdir -p "$results"
logs=${results//%/%%}

# Arguments reach each job as its own, so no name passes through a shell.
array=$(
  sbatch --parsable --job-name tripod --array "0-$((count - 1))" --requeue \
    --cpus-per-task "${CPUS:-2}" --mem "${MEMORY:-18G}" --output "$logs/shard-%a.log" \
    /dev/stdin "$shards" "$results" "$count" "${@:3}" <<'JOB'
#!/usr/bin/env bash
export TRIPOD_DAEMON_PARALLEL_SAMPLES=${TRIPOD_DAEMON_PARALLEL_SAMPLES:-$SLURM_CPUS_PER_TASK}
exec "$1" run "$2" "$SLURM_ARRAY_TASK_ID/$3" "${@:4}"
JOB
)

# After failures too, so that its log names a shard that is missing.
sbatch --parsable --job-name tripod-merge --dependency "afterany:${array%%;*}" \
  --output "$logs/merge.log" "$shards" merge "$results" "$count"
