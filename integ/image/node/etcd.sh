#!/bin/sh
# Debian's etcd is older than kubeadm expects, and does not know two of its flags.
for flag; do
  shift
  case $flag in
    --feature-gates=* | --watch-progress-notify-interval=*) ;;
    *) set -- "$@" "$flag" ;;
  esac
done
exec debian-etcd --unsafe-no-fsync "$@"
