# A stateful job that counts records (integ/job). `make demo` builds its image and deploys it.
apiVersion: flink.k8s.io/v1beta1
kind: FlinkApplication
metadata:
  name: ledger
spec:
  image: flink-ledger:1.20.1
  flinkVersion: "1.20"
  jarName: ledger.jar
  entryClass: ledger.Ledger
  programArgs: --dir /data/ledger
  parallelism: 1
  flinkConfig:
    web.upload.dir: /opt/flink
    state.checkpoints.dir: file:///data/ledger/checkpoints
    state.savepoints.dir: file:///data/ledger/savepoints
    execution.checkpointing.interval: 2s
  jobManagerConfig:
    resources:
      requests: {memory: 1Gi, cpu: 100m}
  taskManagerConfig:
    taskSlots: 2
    resources:
      requests: {memory: 1300Mi, cpu: 100m}
  # A folder on the node serves a one-node cluster only. Elsewhere, keep state in an object store.
  volumes:
    - name: data
      hostPath: {path: /var/tmp/flinkoperator-data}
  volumeMounts:
    - {name: data, mountPath: /data}
