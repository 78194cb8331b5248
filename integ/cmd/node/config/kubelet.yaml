apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
# Only the node's own network namespace reaches the kubelet.
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupDriver: cgroupfs
cgroupRoot: /flinkoperator
clusterDNS: [$NODE_IP]
clusterDomain: cluster.local
resolvConf: ""
failSwapOn: false
oomScoreAdj: 0
maxOpenFiles: $MAX_OPEN_FILES
imageGCHighThresholdPercent: 100
evictionHard: {nodefs.available: "0%", imagefs.available: "0%"}
podLogsDir: $STATE/pod-logs
# An edited ConfigMap reaches its pods within this time; the default is a minute.
syncFrequency: 10s
