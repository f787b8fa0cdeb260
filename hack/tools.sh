#!/usr/bin/env bash
# Links the programs that tests and checks run into .cache/bin, fetching any that are missing.
# Usage: hack/tools.sh kubernetes|moto|prometheus|golangci-lint
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

KUBERNETES_VERSION=1.34.3
MOTO_VERSION=5.1.22
PROMETHEUS_VERSION=2.34.0
GOLANGCI_LINT_VERSION=2.12.2
SETUP_ENVTEST_VERSION=v0.25.3

cache=$PWD/.cache
bin=$cache/bin
mkdir -p "$bin"

# holds DIR PROGRAM... succeeds if DIR has every program.
holds() {
  local dir=$1 program
  shift
  for program; do
    [[ -x $dir/$program ]] || return 1
  done
}

# link DIR PROGRAM... links the programs, if DIR has them all.
link() {
  holds "$@" || return 1
  local dir program
  dir=$(cd "$1" && pwd)
  shift
  for program; do
    [[ $dir/$program -ef $bin/$program ]] || ln -sf "$dir/$program" "$bin/$program"
  done
}

# conda NAME PACKAGE... installs conda-forge's packages in .cache/conda/NAME.
conda() {
  command -v micromamba >/dev/null || return 1
  local prefix=$cache/conda/$1
  shift
  echo "Fetching $* with micromamba" >&2
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
}

kubernetes() {
  local programs=(kube-apiserver etcd kubectl) dir
  if [[ -n ${KUBEBUILDER_ASSETS:-} ]]; then
    link "$KUBEBUILDER_ASSETS" "${programs[@]}" && return
    echo "KUBEBUILDER_ASSETS ($KUBEBUILDER_ASSETS) must hold ${programs[*]}. Correct it or unset it." >&2
    return 1
  fi
  holds "$bin" "${programs[@]}" && return
  conda kubernetes "kubernetes-server=$KUBERNETES_VERSION" "kubernetes-client=$KUBERNETES_VERSION" etcd &&
    link "$cache/conda/kubernetes/bin" "${programs[@]}" && return
  echo "Fetching ${programs[*]} with setup-envtest" >&2
  dir=$(go run "sigs.k8s.io/controller-runtime/tools/setup-envtest@$SETUP_ENVTEST_VERSION" \
    use "${KUBERNETES_VERSION%.*}.x" --bin-dir "$cache/envtest" --print path) &&
    link "$dir" "${programs[@]}" && return
  echo "Cannot fetch ${programs[*]}. Install micromamba, or set KUBEBUILDER_ASSETS to a folder that holds them." >&2
  return 1
}

# Only draining needs these two, and setup-envtest has neither.
scheduler() {
  local programs=(kube-scheduler kube-controller-manager)
  holds "$bin" "${programs[@]}" && return
  [[ -n ${KUBEBUILDER_ASSETS:-} ]] && link "$KUBEBUILDER_ASSETS" "${programs[@]}" && return
  link "$cache/conda/kubernetes/bin" "${programs[@]}" && return
  conda scheduler "kubernetes-server=$KUBERNETES_VERSION" && link "$cache/conda/scheduler/bin" "${programs[@]}" && return
  echo "Cannot fetch ${programs[*]}. Install micromamba, or put them in KUBEBUILDER_ASSETS or PATH." >&2
  [[ ${CI:-} != true ]] || return 1
  echo "The tests and the part of the demo that drain nodes will be skipped." >&2
}

moto() {
  holds "$bin" moto_server && return
  [[ -n ${KUBEBUILDER_ASSETS:-} ]] && link "$KUBEBUILDER_ASSETS" moto_server && return
  # EventBridge needs jsonpath-ng, which conda-forge's moto does not depend on.
  conda moto "moto=$MOTO_VERSION" jsonpath-ng && link "$cache/conda/moto/bin" moto_server && return
  if command -v python3 >/dev/null; then
    echo "Fetching moto with pip" >&2
    python3 -m venv "$cache/moto" && "$cache/moto/bin/pip" install --quiet "moto[server]==$MOTO_VERSION" &&
      link "$cache/moto/bin" moto_server && return
  fi
  echo "Cannot fetch moto: it takes micromamba, or Python 3 with venv and pip." >&2
  [[ ${CI:-} != true ]] || return 1
  echo "The tests that run on moto will be skipped." >&2
}

prometheus() {
  holds "$bin" prometheus && return
  type -P prometheus >/dev/null && return
  conda prometheus "prometheus=$PROMETHEUS_VERSION" && link "$cache/conda/prometheus/bin" prometheus && return
  echo "Cannot fetch Prometheus: install it, or micromamba. The tests that run the alerts will be skipped." >&2
}

golangci_lint() {
  # conda-forge's build does not know its own version, so the folder's name records it.
  local name=golangci-lint-$GOLANGCI_LINT_VERSION
  link "$cache/conda/$name/bin" golangci-lint && return
  [[ $("$bin/golangci-lint" version --short 2>/dev/null) == "$GOLANGCI_LINT_VERSION" ]] && return
  rm -f "$bin/golangci-lint"
  conda "$name" "golangci-lint=$GOLANGCI_LINT_VERSION" && link "$cache/conda/$name/bin" golangci-lint && return
  echo "Building golangci-lint $GOLANGCI_LINT_VERSION" >&2
  GOBIN=$bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$GOLANGCI_LINT_VERSION"
}

case ${1:-} in
  kubernetes) kubernetes && scheduler ;;
  moto) moto ;;
  prometheus) prometheus ;;
  golangci-lint) golangci_lint ;;
  *)
    echo "Usage: $0 kubernetes|moto|prometheus|golangci-lint" >&2
    exit 2
    ;;
esac
