# The ledger job with a week of nightly savepoints. docs/savepoints.md explains each field.
apiVersion: flink.k8s.io/v1beta1
kind: FlinkApplication
metadata:
  name: saved
  annotations:
    flink.k8s.io/savepoint: "1" # a new value takes one savepoint, as does a new savepoints.nonce
spec:
  savepoints:
    schedule: CRON_TZ=Europe/Berlin 0 3 * * *
    directory: file:///data/saved/savepoints
    format: Canonical
    keep: 10
    maxAge: 7d
    cleanCheckpoints: true
  suspend: false
  restartPolicy: OnFailure
  # restoreFrom: {nonce: "1", path: PATH-FROM-STATUS}

  image: flink-ledger:1.20.1
  jarName: ledger.jar
  entryClass: ledger.Ledger
  programArgs: --dir /data/saved
  parallelism: 1
  flinkConfig:
    web.upload.dir: /opt/flink
    state.checkpoints.dir: file:///data/saved/checkpoints
    execution.checkpointing.interval: 2s
  volumes:
    - name: data
      hostPath: {path: /var/tmp/flinkoperator-data}
  volumeMounts:
    - {name: data, mountPath: /data}
