name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

env:
  VERSION: ${{ github.ref_name }}

jobs:
  check:
    uses: ./.github/workflows/ci.yaml

  packages:
    needs: check
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      # A registry takes only lower-case names.
      - run: make publish REGISTRY="ghcr.io/${GITHUB_REPOSITORY_OWNER,,}"

  plugin:
    needs: packages
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - run: make plugin
      - name: Pack an archive for each platform
        run: |
          mkdir dist
          for program in _output/*/kubectl-asg*; do
            folder=$(dirname "$program")
            tar -czf "dist/kubectl-asg_${VERSION}_$(basename "$folder").tar.gz" LICENSE -C "$folder" "$(basename "$program")"
          done
          cd dist
          sha256sum -- *.tar.gz >checksums.txt
      - name: Create the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          flags=(--verify-tag --generate-notes)
          if [[ $VERSION == *-* ]]; then flags+=(--prerelease); fi
          gh release create "$VERSION" "${flags[@]}" dist/*
