metadata:
  name: orders
  namespace: shop
  uid: app-uid
  labels: {team: checkout}
  annotations:
    example.com/role: reader
    kubectl.kubernetes.io/last-applied-configuration: "{}"
spec:
  image: orders:1
  imagePullPolicy: Always
  imagePullSecrets: [{name: registry}]
  securityContext: {runAsUser: 9999}
  jarName: orders.jar
  entryClass: shop.Orders
  programArgs: --topic orders
  parallelism: 5
  restartNonce: "2"
  uiPort: 8082
  highAvailability: {storageDir: "s3://bucket/ha"}
  flinkConfig:
    state.backend: rocksdb
    state.backend.incremental: true
    execution.checkpointing.interval: 30 s
    env.java.opts.taskmanager: -Dfirst=1 -Dsecond=2
  volumes: [{name: scratch, emptyDir: {}}]
  volumeMounts: [{name: scratch, mountPath: /scratch}]
  jobManagerConfig:
    replicas: 2
    resources: {limits: {memory: 1Gi}}
    nodeSelector: {pool: stable}
    envConfig: {envFrom: [{secretRef: {name: keys}}]}
  taskManagerConfig:
    taskSlots: 2
    systemMemoryFraction: 0.5
    resources: {requests: {cpu: 1, memory: 3Gi}}
    tolerations: [{key: spot, operator: Exists}]
    affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]}}
    envConfig: {env: [{name: REGION, value: west}]}
