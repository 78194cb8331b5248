#!/usr/bin/env bash
# Packs into $OUTPUT the file system of a kind node. It is made of the archive $DEBIAN, kind's source in $KIND, the programs of
# Kubernetes $VERSION in $KUBERNETES, the text of $GUARD and $NETWORK, and the image archives that are the arguments.
set -euo pipefail
umask 022
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root
mkdir "$root"
cd "$root"

tar -xf "$DEBIAN" --exclude='./dev/*'
cp -r --no-preserve=mode "$KIND"/images/base/files/{etc,kind,usr} .
mkdir -p etc/kubernetes/manifests opt/cni/bin kind/manifests
printf %s "$GUARD" >usr/local/bin/guard
printf %s "$NETWORK" >kind/manifests/default-cni.yaml
printf %s "$VERSION" >kind/version
chmod 755 usr/local/bin/* kind/bin/*
cp "$KUBERNETES"/{kubeadm,kubelet,kubectl} usr/bin/
cp usr/lib/cni/{host-local,loopback,ptp} opt/cni/bin/
ln -s /usr/bin/containerd usr/local/bin/
ln -s /usr/lib/systemd/systemd usr/sbin/init

# Nothing may start that touches the machine's devices, modules, kernel log or consoles.
rm -f usr/lib/systemd/system/{multi-user,local-fs,basic}.target.wants/* etc/systemd/system/*.wants/*
echo ReadKMsg=no >>etc/systemd/journald.conf
chroot . systemctl --quiet enable kubelet containerd undo-mount-hacks
chroot . systemctl --quiet mask systemd-{binfmt,sysctl,modules-load,pstore,random-seed,remount-fs,repart,udevd,tmpfiles-setup}.service \
  systemd-{initctl,journald-audit}.socket getty.target proc-sys-fs-binfmt_misc.{auto,}mount sys-kernel-{debug,tracing,config}.mount dev-hugepages.mount

# Raising a limit or lowering an OOM score takes CAP_SYS_RESOURCE, which a sandboxed machine may lack.
ctr oci spec | chroot . jq '.hooks.createContainer = [{path: "/kind/bin/mount-product-files.sh"}] | del(.process.rlimits)' >etc/containerd/cri-base.json
sed -i '/^Limit/d; /^OOMScore/d' etc/systemd/system/containerd.service
sed -i '/restrict_oom_score_adj =/s/false/true/; /sandbox_image =/s/".*"/"docker.io\/library\/pause:local"/' etc/containerd/config.toml

printf 'version = 2\ndisabled_plugins = ["io.containerd.grpc.v1.cri", "io.containerd.internal.v1.opt"]\n' >"$work/containerd.toml"
(
  containerd --config "$work/containerd.toml" --root "$root/var/lib/containerd" --state "$work/state" --address "$work/socket" --log-level fatal &
  trap 'kill $!; wait' EXIT
  # ctr waits for the socket to exist, but gives up on one that does not listen yet.
  until ctr --address "$work/socket" version &>/dev/null; do
    kill -0 $!
    sleep 0.2
  done
  for archive; do
    ctr --address "$work/socket" --namespace k8s.io images import --no-unpack "$archive"
  done
)

tar --numeric-owner -cf "$OUTPUT" .
