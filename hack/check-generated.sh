#!/usr/bin/env bash
# Fails if `make generate` changes anything, if git lacks a generated file, or if go.mod is untidy.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Every file that is not ignored, with its checksum.
checksums() {
  git ls-files --cached --others --exclude-standard | sort -u | while read -r file; do
    [[ ! -f $file ]] || cksum "$file"
  done
}

before=$(checksums)
go generate ./apis/...
changed=$(diff <(echo "$before") <(checksums) | awk '/^[<>]/ {print $4}' | sort -u) || true
if [[ -n $changed ]]; then
  printf 'These files were out of date, and have been regenerated. Commit them:\n%s\n' "$changed" >&2
  exit 1
fi

unstaged=$(git ls-files --modified --others --exclude-standard -- '*zz_generated*' 'package/*/crds/*' 'package/*/input/*')
if [[ -n $unstaged ]]; then
  printf 'These generated files differ from what git holds. Commit them:\n%s\n' "$unstaged" >&2
  exit 1
fi

if ! go mod tidy -diff; then
  echo 'go.mod or go.sum is untidy. Run: go mod tidy' >&2
  exit 1
fi
echo 'Generated files and go.mod are up to date.'
