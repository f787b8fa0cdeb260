#!/usr/bin/env bash
# Makes package/provider/crds hold exactly the CRDs of apis/v1beta1. Each file is
# replaced in one step, so a test that is reading the folder never sees half a CRD.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

crds=package/provider/crds
mkdir -p .cache "$crds"
fresh=$(mktemp -d .cache/crds.XXXXXX)
trap 'rm -rf "$fresh"' EXIT

# AWS has fractional settings, which controller-gen calls dangerous.
go tool -modfile=tools/go.mod controller-gen crd:allowDangerousTypes=true \
  paths=./apis/v1beta1 output:crd:dir="$fresh"
go run ./hack/nullable "$fresh"/*.yaml

for file in "$crds"/*.yaml; do
  [[ -e $fresh/${file##*/} ]] || rm -f "$file"
done
for file in "$fresh"/*.yaml; do
  cmp -s "$file" "$crds/${file##*/}" || mv "$file" "$crds/"
done
