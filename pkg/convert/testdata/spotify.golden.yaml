Dropped:
- 'metadata.annotations.flinkclusters.flinkoperator.k8s.io/user-control: it was a
  request to the other operator'
- 'spec.recreateOnUpdate: an update always gets a new cluster'
- 'spec.flinkProperties.rest.port: the other operator ignores it too'
- 'spec.job.nodeSelector: no pod submits the job'
- 'spec.jobManager.ServiceLabels: the Service of spec.service takes the labels of
  the FlinkApplication'
- 'spec.podDisruptionBudget.selector.matchLabels.app: the other operator overwrites
  it, and the budget still covers the same pods'
- 'spec.batchScheduler.queue: the pods go to the scheduler''s default queue, unless
  you name another in spec.podTemplate'
- 'spec.job.maxStateAgeToRestoreSeconds: an update always restores the newest state'
Faults: null
Manifest:
  apiVersion: flink.k8s.io/v1beta1
  kind: FlinkApplication
  metadata:
    annotations:
      owner: payments
    labels:
      team: payments
    name: orders
    namespace: shop
  spec:
    blobPort: 6124
    entryClass: shop.Orders
    flinkConfig:
      pipeline.classpaths: file:///a.jar;file:///b.jar
      state.backend.incremental: "true"
      state.checkpoints.dir: gs://b/chk
      taskmanager.rpc.port: "6122"
    flinkVersion: "1.20"
    image: acme/orders:1.4
    imagePullPolicy: Always
    imagePullSecrets:
    - name: registry
    ingress:
      annotations:
        auth: basic
      host: orders.example.com
      tls:
        secretName: tls
    jarURI: local:///cache/orders.jar
    jobManagerConfig:
      envConfig:
        env:
        - name: REGION
          value: eu
        - name: RETRIES
          value: "3"
        - name: HADOOP_CONF_DIR
          value: /etc/hadoop/conf
        - name: GOOGLE_APPLICATION_CREDENTIALS
          value: /etc/gcp/key.json
        envFrom:
        - secretRef:
            name: keys
      podTemplate:
        spec:
          containers:
          - name: flink
            volumeMounts:
            - mountPath: /cache
              name: cache
          initContainers:
          - env:
            - name: REGION
              value: eu
            - name: RETRIES
              value: "3"
            - name: HADOOP_CONF_DIR
              value: /etc/hadoop/conf
            - name: GOOGLE_APPLICATION_CREDENTIALS
              value: /etc/gcp/key.json
            image: gsutil:1
            name: download
            volumeMounts:
            - mountPath: /cache
              name: cache
            - mountPath: /etc/hadoop/conf
              name: hadoop-config-volume
              readOnly: true
            - mountPath: /etc/gcp/
              name: gcp-service-account-volume
              readOnly: true
          volumes:
          - emptyDir: {}
            name: cache
      resources:
        limits:
          cpu: "2"
          memory: 2Gi
        requests:
          cpu: 200m
          memory: 2Gi
    logConfig:
      log4j-console.properties: |
        rootLogger.level = WARN
    parallelism: 4
    podDisruptionBudget:
      maxUnavailable: 0
    podTemplate:
      spec:
        priorityClassName: high
        schedulerName: volcano
    programArgsList:
    - --topic
    - a b
    - --rate
    - "5"
    queryPort: 6125
    restartPolicy: OnFailure
    rpcPort: 6123
    savepointPath: gs://b/sp/savepoint-1
    savepoints:
      directory: gs://b/sp
      format: Native
      schedule: '@every 300s'
    service:
      annotations:
        dns: orders
        networking.gke.io/internal-load-balancer-allow-global-access: "true"
        networking.gke.io/load-balancer-type: Internal
      type: LoadBalancer
    serviceAccountName: orders
    taskManagerConfig:
      envConfig:
        env:
        - name: REGION
          value: eu
        - name: RETRIES
          value: "3"
        - name: HADOOP_CONF_DIR
          value: /etc/hadoop/conf
        - name: GOOGLE_APPLICATION_CREDENTIALS
          value: /etc/gcp/key.json
        envFrom:
        - secretRef:
            name: keys
      podTemplate:
        metadata:
          labels:
            tier: "1"
        spec:
          containers:
          - livenessProbe:
              failureThreshold: 5
              initialDelaySeconds: 5
              periodSeconds: 30
              tcpSocket:
                port: 6122
              timeoutSeconds: 10
            name: flink
            ports:
            - containerPort: 9249
              name: extra-metrics
            volumeMounts:
            - mountPath: /rocks
              name: rocks
          - image: agent:1
            name: agent
          nodeSelector:
            pool: streams
          volumes:
          - ephemeral:
              volumeClaimTemplate:
                spec:
                  accessModes:
                  - ReadWriteOnce
                  resources:
                    requests:
                      storage: 10Gi
            name: rocks
      resources:
        limits:
          cpu: 4
          memory: 8Gi
        requests:
          cpu: 2
          memory: 8Gi
      systemMemoryFraction: 0.3
      taskSlots: 2
    uiPort: 8082
    volumeMounts:
    - mountPath: /etc/hadoop/conf
      name: hadoop-config-volume
      readOnly: true
    - mountPath: /etc/gcp/
      name: gcp-service-account-volume
      readOnly: true
    volumes:
    - configMap:
        name: hadoop
      name: hadoop-config-volume
    - name: gcp-service-account-volume
      secret:
        secretName: gcp
Notes:
- spec.jobManagerConfig.resources.requests.memory is raised to the limit, so that
  Flink gets as much memory as before
- the port named metrics is now extra-metrics, because the operator uses that name;
  update any scrape configuration outside this input that refers to it
- the claim rocks is now an ephemeral volume, which is deleted with its pod
- the pods go to the scheduler volcano one by one, not as a gang
- the pods stay after the job has ended, whatever spec.job.cleanupPolicy says; set
  spec.cleanupAfter to remove them
- the job starts from the savepoint in the manifest, and not from what the original
  job has reached; if that has run, stop it with a savepoint and convert the live
  resource
- the job now takes a checkpoint every minute, unless its code or its image sets execution.checkpointing.interval
