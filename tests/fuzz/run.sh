#!/usr/bin/env bash
# run.sh SECONDS [NAME...]: installs what is missing, builds the fuzzers under ASan and UBSan, and
# runs them all at once, or those named. With 0 seconds it only builds.
#
# Inputs that reach new code are kept in build/fuzz/corpus, and findings in build/fuzz/findings.
set -euo pipefail
cd "$(dirname "$0")/../.."
source deploy/install.sh

[[ ${1:-} =~ ^[0-9]+$ ]] || { echo "usage: tests/fuzz/run.sh SECONDS [NAME...]" >&2 && exit 2; }
seconds=$1
shift
build=build/fuzz

install_build_packages
install_fixture_packages
install_packages apksigner clang-19 libbenchmark-dev libclang-rt-19-dev libgmock-dev libgtest-dev \
  lld-19 llvm-19 openssl unzip zip

cmake -S . -B $build -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++-19 \
  -DTRIPOD_TESTS=ON -DTRIPOD_FUZZ=ON
cmake --build $build --parallel "$(nproc)" --target fuzzers
[ "$seconds" -gt 0 ] || exit 0
rm -rf $build/seeds
tests/fuzz/seeds.sh $build/seeds

cd $build
names=("$@")
[ $# -gt 0 ] || mapfile -t names < <(ls fuzzers)
declare -A running
for name in "${names[@]}"; do
  mkdir -p "corpus/$name" findings logs
  "fuzzers/$name" -max_total_time="$seconds" -timeout=60 -malloc_limit_mb=512 \
    -print_final_stats=1 -artifact_prefix="findings/$name-" "corpus/$name" "seeds/$name" \
    >"logs/$name" 2>&1 &
  running[$name]=$!
done

status=0
for name in "${names[@]}"; do
  if wait "${running[$name]}"; then
    echo "$name: no finding in $(awk '/number_of_executed_units/ { print $2 }' "logs/$name") runs"
  else
    echo "$name: failed; see $build/logs/$name"
    status=1
  fi
done
exit $status
