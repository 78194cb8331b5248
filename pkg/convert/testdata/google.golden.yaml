Dropped:
- 'spec.job.takeSavepointOnUpgrade: an update always restores the newest state'
Faults: null
Manifest:
  apiVersion: flink.k8s.io/v1beta1
  kind: FlinkApplication
  metadata:
    name: words
  spec:
    cleanupAfter: 0s
    flinkVersion: "1.18"
    image: flink:1.18.1
    imagePullPolicy: Always
    ingress:
      host: words.example.com
      tls: {}
    jarURI: local:///opt/flink/examples/streaming/WordCount.jar
    jobManagerConfig:
      resources:
        limits:
          cpu: 200m
          memory: 1024Mi
      systemMemoryFraction: 0
    parallelism: 1
    taskManagerConfig:
      resources:
        limits:
          cpu: 4
          memory: 4Gi
      systemMemoryFraction: 0.1528
      taskSlots: 2
Notes:
- the number of TaskManagers follows from the parallelism, so it is now 1 instead
  of 2; raise spec.parallelism if the job's code asks for more slots
- the job starts from empty state, and not from what the original job has reached;
  if that has run, stop it with a savepoint and convert the live resource
