#!/usr/bin/env bash
# Packs into $OUTPUT the layer that the images of a node's own pods share: a shell, iptables and the C library, all from this machine.
set -euo pipefail
umask 022
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT

chmod 755 "$root"
mkdir -p "$root"/{usr/{bin,lib,lib64},etc,tmp}
ln -s usr/{bin,lib,lib64} "$root/"
cp /etc/protocols "$root/etc/"
cp /bin/busybox /usr/sbin/xtables-nft-multi "$root/usr/bin/"
for name in sh sleep mv ip; do ln -s busybox "$root/usr/bin/$name"; done
for name in ip{,6}tables{,-save,-restore}; do ln -s xtables-nft-multi "$root/usr/bin/$name"; done
(cd / && cp -a --parents usr/lib/*-linux-gnu/{xtables,lib{pthread,dl,resolv}.so.?} "$root")
ldd /usr/sbin/xtables-nft-multi /usr/lib/*-linux-gnu/xtables/*.so | grep -oE '[[:space:]]/lib[^ ]+' | sort -u | xargs cp -L --parents -t "$root/usr"

tar -C "$root" --numeric-owner -cf "$OUTPUT" .
