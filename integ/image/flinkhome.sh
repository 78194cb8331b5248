#!/usr/bin/env bash
# Packs into $LAYER the /opt/flink of the official image, from PyPI's apache-flink-libraries in $JARS and apache-flink in $SCRIPTS.
set -euo pipefail
umask 022
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
home=$root/opt/flink

mkdir -p "$home/log"
python3 -m zipfile --extract "$SCRIPTS" "$root"
# The jars come as a wheel from Flink 2.2 on.
case $JARS in
  *.whl) python3 -m zipfile --extract "$JARS" "$root" ;;
  *) tar -xzf "$JARS" -C "$root/pyflink" --strip-components=2 --no-same-owner --no-same-permissions --wildcards '*/deps' ;;
esac
mv "$root"/pyflink/{bin,conf,lib,opt,plugins} "$home/"
chmod +x "$home"/bin/*
sed -i -E '/^(  |taskmanager\.)host: localhost/d; s/^(  |rest\.|(job|task)manager\.)(bind-host|address|bind-address): localhost/\1\3: 0.0.0.0/' "$home"/conf/*.yaml

tar -C "$root" --numeric-owner --owner=9999 --group=9999 -cf "$LAYER" opt/flink
