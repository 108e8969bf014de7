#!/usr/bin/env bash
# Builds the release archives and their checksums. Called by `make dist`.
set -euo pipefail
version=$1 ldflags=$2

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p dist
cp -R README.md docs "$stage"

archives=()
for platform in ${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64}; do
	os=${platform%/*} arch=${platform#*/}
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -ldflags "-s -w $ldflags" -o "$stage/repro" ./cmd/repro
	archives+=("repro_${version}_${os}_${arch}.tar.gz")
	tar -czf "dist/repro_${version}_${os}_${arch}.tar.gz" --numeric-owner -C "$stage" repro README.md docs
done

cd dist
if command -v sha256sum >/dev/null; then sum=(sha256sum); else sum=(shasum -a 256); fi
"${sum[@]}" "${archives[@]}" | tee SHA256SUMS
