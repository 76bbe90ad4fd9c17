#!/usr/bin/env bash
# chart.sh: checks the Helm chart by server-side dry runs on a real kube-apiserver, in a namespace
# that enforces the restricted Pod Security Standard. No pod runs. The server has a network and
# process namespace of its own, and so needs root or user namespaces.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/deploy/common.sh

if [ -z "${TRIPOD_ISOLATED:-}" ]; then
  install_packages iproute2 openssl
  use_python tests/requirements.txt
  if ! command -v kube-apiserver >/dev/null; then
    tools=${XDG_CACHE_HOME:-$HOME/.cache}/tripod/kubernetes
    [ -x "$tools/bin/kube-apiserver" ] || python tests/support/install_conda.py "$tools" \
      etcd kubernetes-client kubernetes-helm kubernetes-server
    PATH=$PATH:$tools/bin
  fi
fi
isolate tests/deploy/chart.sh

openssl genrsa -out "$work/accounts.key" 2048 2>/dev/null
token=$(openssl rand -hex 16)
echo "$token,admin,1,system:masters" >"$work/tokens.csv"
etcd --data-dir "$work/etcd" >"$work/etcd.log" 2>&1 &
kube-apiserver --etcd-servers http://127.0.0.1:2379 --cert-dir "$work/certs" \
  --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --endpoint-reconciler-type none \
  --service-cluster-ip-range 10.96.0.0/24 --token-auth-file "$work/tokens.csv" \
  --service-account-issuer https://tripod.invalid --service-account-key-file "$work/accounts.key" \
  --service-account-signing-key-file "$work/accounts.key" >"$work/apiserver.log" 2>&1 &

export KUBECONFIG=$work/kubeconfig HOME=$work
await test -s "$work/certs/apiserver.crt"
{
  kubectl config set-cluster ours --server https://127.0.0.1:6443 \
    --certificate-authority "$work/certs/apiserver.crt"
  kubectl config set-credentials admin --token "$token"
  kubectl config set-context ours --cluster ours --user admin --namespace triage
  kubectl config use-context ours
  await kubectl get --raw /readyz
  kubectl create namespace triage
  kubectl label namespace triage pod-security.kubernetes.io/{enforce,warn}=restricted
} >/dev/null

chart=deploy/helm/tripod
everything=(--values tests/deploy/all-values.yaml)
dry_run() { kubectl apply --dry-run=server --validate=strict --warnings-as-errors -f -; }
check() {
  helm lint --strict --quiet "$chart" "${@:2}"
  helm template "$1" "$chart" "${@:2}" | dry_run
}
check tripod
check "$(printf 'long%.0s' {1..13})" "${everything[@]}"

# The check must be able to fail.
refuses "a misspelt field" 'unknown field' dry_run \
  < <(helm template tripod "$chart" | sed s/readinessProbe/readynessProbe/)
refuses "a pod that may be root" 'violate PodSecurity' dry_run \
  < <(helm template tripod "$chart" | sed /runAsNonRoot/d)
refuses "a misspelt value" replica helm template "$chart" --set workers.ranker.replica=3
refuses "a secret in the settings" ConfigMap helm template "$chart" --set settings.model.key=k
refuses "a model out of reach" model.egress helm template "$chart" --set model.url=http://m.invalid/v1

# The server stores these, and refuses an upgrade that would change what cannot be changed.
helm install tripod "$chart" "${everything[@]}" >/dev/null
helm upgrade tripod "$chart" "${everything[@]}" --set shards.batch=next,workers.ranker.replicas=3 >/dev/null
kubectl scale deployment tripod-summarizer --replicas 4
echo "The chart passes on $(kube-apiserver --version)"
