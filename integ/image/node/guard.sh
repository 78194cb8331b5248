#!/usr/bin/env bash
# Runs before kind's entry point. A node is privileged, and would otherwise change the settings of the machine's kernel.
set -euo pipefail
mount --bind /proc/sys /proc/sys
mount --bind /proc/sys/net /proc/sys/net
mount -o remount,bind,ro /proc/sys

# The kubelet insists on these values, so it reads them from files of its own.
for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
  kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
  key=${setting%=*}
  echo "${setting#*=}" >"/kind/sysctl-${key##*/}"
  mount --bind "/kind/sysctl-${key##*/}" "/proc/sys/$key"
done
sysctl --quiet --load /etc/sysctl.d/10-network-*.conf

# Raising a limit takes CAP_SYS_RESOURCE, which a sandboxed machine may lack.
echo "KUBELET_EXTRA_ARGS=--runtime-cgroups=/system.slice/containerd.service --oom-score-adj=0 --max-open-files=$(ulimit -Hn)" >/etc/default/kubelet
exec "$@"
