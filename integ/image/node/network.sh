#!/bin/sh
# Gives this node's pods their addresses, and routes to the pods of the other nodes.
follow() {
  kubectl get nodes --watch --output='jsonpath={.metadata.name} {.status.addresses[0].address} {.spec.podCIDR}{"\n"}' |
    while read -r name address range; do
      if [ -z "$range" ]; then
        continue
      elif [ "$name" != "$NODE" ]; then
        ip route replace "$range" via "$address"
      else
        printf '{"cniVersion": "0.3.1", "name": "pods", "plugins": [{"type": "ptp", "ipMasq": false,
          "ipam": {"type": "host-local", "dataDir": "/run/cni", "subnet": "%s", "routes": [{"dst": "0.0.0.0/0"}]}}]}' "$range" >/cni/next
        mv /cni/next /cni/10-pods.conflist
      fi
    done
}

trap exit TERM
while sleep 1; do
  follow &
  wait
done
