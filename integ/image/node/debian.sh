#!/usr/bin/env bash
# Packs into $OUTPUT the Debian system that a kind node stands on.
set -euo pipefail
mmdebstrap --quiet --mode=root --variant=apt --format=tar \
  --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' --dpkgopt=force-unsafe-io \
  --include=systemd,conntrack,iptables,nftables,iproute2,ethtool,util-linux,mount,kmod,libseccomp2,procps,jq \
  --include=containerd,runc,containernetworking-plugins \
  bookworm "$OUTPUT" http://deb.debian.org/debian
