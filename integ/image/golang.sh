#!/usr/bin/env bash
# Packs into $OUTPUT a file system with this machine's Go, a shell, and in /modules what the current module requires.
set -euo pipefail
umask 022
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root

mkdir -p "$root"/{bin,tmp,usr/local/go}
cp /bin/busybox "$root/bin/sh"
cp -rL --no-preserve=ownership "$(go env GOROOT)"/{VERSION,go.env,bin,lib,pkg,src} "$root/usr/local/go/"
chmod -R u+w "$root"
GOPROXY="file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)" GOMODCACHE=$work/cache go mod download -modcacherw
mv "$work/cache/cache/download" "$root/modules"

tar -C "$root" --numeric-owner -cf "$OUTPUT" .
