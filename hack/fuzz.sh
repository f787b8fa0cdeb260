#!/usr/bin/env bash
# Runs each fuzz target in turn, because `go test -fuzz` takes only one.
# Usage: hack/fuzz.sh TIME_FOR_EACH
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

targets=$(git grep --untracked -oE '^func Fuzz[A-Za-z0-9_]*' -- '*_test.go') || {
  echo 'Found no fuzz target.' >&2
  exit 1
}
while IFS=: read -r file declaration; do
  name=${declaration#func }
  echo "== $name in $file"
  go test -run '^$' -fuzz "^$name\$" -fuzztime "$1" "./$(dirname "$file")" </dev/null
done <<<"$targets"
