apiVersion: v1
kind: ConfigMap
metadata:
  name: flink-operator-config
  namespace: flink-operator
data:
  # The running operator follows edits. docs/configuration.md lists the keys.
  config: |
    logger:
      level: info
