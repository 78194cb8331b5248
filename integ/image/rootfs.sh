#!/usr/bin/env bash
# Packs into $LAYER a file system laid out like the official flink image, from this machine's programs,
# the conda environments $JARS and $SCRIPTS, and the text of $ENTRYPOINT.
set -euo pipefail
umask 022
PATH=$PATH:/usr/sbin
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
home=$root/opt/flink

chmod 755 "$root"
mkdir -p "$root"/{usr/{bin,lib,lib64},etc,tmp,opt/java} "$home/log"
ln -s usr/bin usr/lib usr/lib64 "$root/"
chmod 1777 "$root/tmp"
printf 'root:x:0:0::/root:/bin/bash\nflink:x:9999:9999::/opt/flink:/bin/bash\n' >"$root/etc/passwd"
printf 'root:x:0:\nflink:x:9999:\n' >"$root/etc/group"
printf %s "$ENTRYPOINT" >"$root/docker-entrypoint.sh"
chmod 755 "$root/docker-entrypoint.sh"

# Debian's JDK has links to optional packages, which find leaves out when they dangle.
(cd "/usr/lib/jvm/java-17-openjdk-$(dpkg --print-architecture)" &&
  find -L bin conf lib release -type f ! -name src.zip -exec cp -L --parents -t "$root/opt/java" {} +)
for tool in bash sh env cat cp ls ln mv rm mkdir touch chmod sed grep awk cut tr head tail sort uniq wc find \
  xargs readlink dirname basename hostname uname id date sleep expr mktemp tee flock ps envsubst gosu; do
  cp -L "$(type -P $tool)" "$root/usr/bin/"
done
# ldd fails for a static program.
{ ldd "$root"/usr/bin/* "$root"/opt/java/lib/{*.so,server/*.so} 2>/dev/null || true; } |
  grep -oE '[[:space:]]/(usr/)?lib[^ ]+' | sed 's#^[[:space:]]\(/usr\)\?##' | sort -u |
  xargs cp -L --parents -t "$root/usr"

cp -r "$JARS"/pyflink/{lib,opt,plugins} "$SCRIPTS"/lib/python*/site-packages/pyflink/{bin,conf} "$home/"
cp "$JARS"/pyflink/bin/*.jar "$home/bin/"
chmod +x "$home"/bin/*
sed -i -E '/^  host: localhost/d; s/^  (bind-host|address|bind-address): localhost/  \1: 0.0.0.0/' "$home/conf/config.yaml"
chown -R 9999:9999 "$home"

tar -C "$root" --numeric-owner -cf "$LAYER" .
