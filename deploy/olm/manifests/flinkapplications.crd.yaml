# Generated from pkg/apis by `make generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    api-approved.kubernetes.io: unapproved
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: flinkapplications.flink.k8s.io
spec:
  group: flink.k8s.io
  names:
    kind: FlinkApplication
    listKind: FlinkApplicationList
    plural: flinkapplications
    shortNames:
    - flinkapp
    singular: flinkapplication
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.clusterStatus.health
      name: Cluster Health
      type: string
    - jsonPath: .status.jobStatus.health
      name: Job Health
      type: string
    - jsonPath: .status.clusterStatus.healthyTaskManagers
      name: Healthy TMs
      priority: 1
      type: string
    - jsonPath: .status.clusterStatus.numberOfTaskManagers
      name: Total TMs
      priority: 1
      type: string
    - jsonPath: .status.jobStatus.jobRestartCount
      name: Job Restarts
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.reason
      name: Reason
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: FlinkApplication is one stateful Apache Flink job and the cluster
          that runs it.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: What should run.
            properties:
              allowChangedState:
                description: Lets a SQL job keep state whose meaning [an edit](sql.md#editing-a-script)
                  changes. The refusal of that edit gives the value, which counts
                  for no other edit.
                maxLength: 64
                type: string
              allowNonRestoredState:
                description: Lets the job drop state for which it has no operator.
                type: boolean
              autoscaler:
                description: '[Rescales the job by its load](autoscaling.md). It turns
                  on Flink''s adaptive scheduler.'
                properties:
                  catchUpTime:
                    description: 'The time in which the job is to work off a backlog,
                      such as `90s` or `1h`. Default: `5m`.'
                    maxLength: 32
                    pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d))+$
                    type: string
                  maxParallelism:
                    description: No vertex gets more subtasks than this.
                    format: int32
                    maximum: 32768
                    minimum: 1
                    type: integer
                  minParallelism:
                    description: 'No vertex gets fewer subtasks than this, unless
                      Flink allows it no more. Default: 1.'
                    format: int32
                    maximum: 32768
                    minimum: 1
                    type: integer
                  mode:
                    description: '`Scale` (default) rescales the job. `Advise` leaves
                      it as it is, and only says in status what it would do.'
                    enum:
                    - ""
                    - Scale
                    - Advise
                    type: string
                  scaleDownDelay:
                    description: 'How long the load has to fit on fewer TaskManagers
                      before the job shrinks. Default: `10m`.'
                    maxLength: 32
                    pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d))+$
                    type: string
                  targetUtilizationPercent:
                    description: 'The share of their time for which subtasks are to
                      be busy, at most, after a rescale. Default: 75.'
                    format: int32
                    maximum: 95
                    minimum: 10
                    type: integer
                required:
                - maxParallelism
                type: object
                x-kubernetes-validations:
                - fieldPath: .minParallelism
                  message: it is above maxParallelism; lower it, or raise that
                  rule: self.?minParallelism.orValue(1) <= self.maxParallelism
              blobPort:
                description: 'The blob server''s port. Default: 6125.'
                format: int32
                maximum: 65535
                minimum: 1
                type: integer
              cleanupAfter:
                description: 'How long the pods of a job that has completed or failed
                  stay, such as `0s` or `1h`. Default: for ever.'
                maxLength: 32
                type: string
              deleteMode:
                description: 'What deletion does with the job: `Savepoint` (default),
                  `SavepointRequired`, `ForceCancel` or `None`. It can be changed
                  during a deletion.'
                enum:
                - ""
                - Savepoint
                - SavepointRequired
                - ForceCancel
                - None
                type: string
              deploymentMode:
                description: How the next update is made. `Dual` (default) starts
                  the new cluster while the old job runs, `Single` only once the old
                  cluster is gone, and `BlueGreen` leaves both jobs running.
                enum:
                - ""
                - Dual
                - Single
                - BlueGreen
                type: string
              drain:
                description: '[Moves the job](draining.md) off a node that is drained,
                  as an update would, before its pods can be evicted. Write `{}` for
                  the defaults.'
                properties:
                  maxWait:
                    description: 'For how long after a cordon evictions are refused
                      at most. Default: `10m`.'
                    maxLength: 32
                    type: string
                type: object
              entryClass:
                description: 'The job''s main class. Default: the one in the jar''s
                  manifest.'
                type: string
              fallbackWithoutState:
                description: Starts the job with no state when there is neither a
                  savepoint nor a usable checkpoint.
                type: boolean
              flinkConfig:
                description: Flink's settings. Values are text, numbers or booleans;
                  nested maps become dotted keys, and lists are joined with `;`.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              flinkVersion:
                anyOf:
                - enum:
                  - a version in quotes
                - maximum: 0
                  minimum: 1
                description: The image's Flink version, in quotes, such as `"1.20"`.
                  A warning follows when the JobManager reports another.
                type: string
              forceRollback:
                description: Abandons the update in progress, and every later one
                  until it is cleared.
                type: boolean
              highAvailability:
                description: Sets up Flink's Kubernetes high availability, so that
                  Flink itself recovers from the loss of a JobManager.
                properties:
                  storageDir:
                    description: Durable directory in which Flink keeps what a new
                      JobManager needs.
                    minLength: 1
                    type: string
                required:
                - storageDir
                type: object
              image:
                description: Image of the JobManager and the TaskManagers. It is required
                  unless `sessionCluster` is set, or the operator's [defaults](defaults.md)
                  name one.
                minLength: 1
                type: string
              imagePullPolicy:
                description: 'When to pull the image. Default: `IfNotPresent`.'
                enum:
                - Always
                - Never
                - IfNotPresent
                type: string
              imagePullSecrets:
                description: Secrets for pulling the image.
                items:
                  properties:
                    name:
                      type: string
                  type: object
                  x-kubernetes-map-type: atomic
                type: array
              ingress:
                description: An Ingress for Flink's UI, in place of that of `operator.ingressUrlFormat`.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations of the Ingress.
                    type: object
                  className:
                    description: 'The IngressClass. Default: the cluster''s own.'
                    type: string
                  host:
                    description: The host. `{{$jobCluster}}` stands for the application's
                      name and colour.
                    minLength: 1
                    type: string
                  tls:
                    description: Turns TLS on.
                    properties:
                      secretName:
                        description: 'The Secret with the certificate. Default: the
                          ingress controller''s own.'
                        type: string
                    type: object
                required:
                - host
                type: object
              jarName:
                description: Name of the job's jar, which the image holds in `<web.upload.dir>/flink-web-upload/`.
                  Use this, `jarURI`, `python` or `sql`.
                type: string
              jarSHA256:
                description: The SHA-256 that the jar at `jarURI` must have.
                type: string
              jarURI:
                description: 'The job''s jar: `local:///path` in the image, `https://`,
                  or on any of Flink''s file systems. The JobManager fetches it.'
                maxLength: 8192
                type: string
              jars:
                description: More jars for the class path of a jar job or a SQL job.
                  The JobManager fetches them.
                items:
                  description: ExtraJar is a connector, a format or a library of functions.
                  properties:
                    sha256:
                      description: The SHA-256 that it must have. Only a `local://`
                        jar needs none.
                      type: string
                    uri:
                      description: Where it is, in any form that `jarURI` takes.
                      maxLength: 8192
                      minLength: 1
                      type: string
                  required:
                  - uri
                  type: object
                maxItems: 32
                type: array
              jobManagerConfig:
                description: The JobManager's pods.
                properties:
                  affinity:
                    description: Scheduling constraints of the pods.
                    properties:
                      nodeAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                preference:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                weight:
                                  format: int32
                                  maximum: 2147483647
                                  type: integer
                              required:
                              - preference
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            properties:
                              nodeSelectorTerms:
                                items:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - nodeSelectorTerms
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      podAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  format: int32
                                  maximum: 2147483647
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      podAntiAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  format: int32
                                  maximum: 2147483647
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                    type: object
                  envConfig:
                    description: Environment of Flink's container.
                    properties:
                      env:
                        description: Variables, set after the operator's own.
                        items:
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                            valueFrom:
                              properties:
                                configMapKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  required:
                                  - key
                                  type: object
                                  x-kubernetes-map-type: atomic
                                fieldRef:
                                  properties:
                                    apiVersion:
                                      type: string
                                    fieldPath:
                                      type: string
                                  required:
                                  - fieldPath
                                  type: object
                                  x-kubernetes-map-type: atomic
                                fileKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    optional:
                                      type: boolean
                                    path:
                                      type: string
                                    volumeName:
                                      type: string
                                  required:
                                  - key
                                  - path
                                  - volumeName
                                  type: object
                                  x-kubernetes-map-type: atomic
                                resourceFieldRef:
                                  properties:
                                    containerName:
                                      type: string
                                    divisor:
                                      pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                      x-kubernetes-preserve-unknown-fields: true
                                    resource:
                                      type: string
                                  required:
                                  - resource
                                  type: object
                                  x-kubernetes-map-type: atomic
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  required:
                                  - key
                                  type: object
                                  x-kubernetes-map-type: atomic
                              type: object
                          required:
                          - name
                          type: object
                        type: array
                      envFrom:
                        description: ConfigMaps and Secrets whose keys become variables.
                        items:
                          properties:
                            configMapRef:
                              properties:
                                name:
                                  type: string
                                optional:
                                  type: boolean
                              type: object
                              x-kubernetes-map-type: atomic
                            prefix:
                              type: string
                            secretRef:
                              properties:
                                name:
                                  type: string
                                optional:
                                  type: boolean
                              type: object
                              x-kubernetes-map-type: atomic
                          type: object
                        type: array
                    type: object
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: Labels that a node must have.
                    type: object
                  offHeapMemoryFraction:
                    description: Share of the memory request that is kept out of the
                      heap. It counts only if `flinkVersion` is empty or older than
                      1.11, and then replaces `systemMemoryFraction`.
                    maximum: 1
                    minimum: 0
                    type: number
                  podTemplate:
                    description: A pod template that is merged over these pods, after
                      `spec.podTemplate`.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  replicas:
                    description: 'Number of JobManagers. More than one needs high
                      availability. Default: 1.'
                    format: int32
                    maximum: 2147483647
                    minimum: 1
                    type: integer
                  resource:
                    description: 'Refused: the field is `resources`.'
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    x-kubernetes-validations:
                    - message: there is no such field; write resources
                      optionalOldSelf: true
                      rule: oldSelf.hasValue()
                  resources:
                    description: |-
                      Resources of Flink's container. Flink's process size follows the memory request.
                      Default: 3Gi and 250m to 4 CPUs for the JobManager, 2Gi and 500m to 2 CPUs for a TaskManager.
                    properties:
                      claims:
                        items:
                          properties:
                            name:
                              type: string
                            request:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        properties:
                          cpu:
                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-preserve-unknown-fields: true
                          ephemeral-storage:
                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-preserve-unknown-fields: true
                          memory:
                            maxLength: 64
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: give an amount of memory with its unit, such
                                as 2Gi or 2048Mi
                              messageExpression: 'type(self) == string && self.matches(''^[0-9.]+
                                ?[mMgG]'') ? ''Kubernetes has other units than Flink;
                                write '' + self.find(''[0-9.]+'') + (self.matches(''[gG]'')
                                ? ''Gi'' : ''Mi'') : '''''
                              optionalOldSelf: true
                              rule: '(oldSelf.hasValue() && oldSelf.value() == self)
                                || (type(self) == int ? self >= 1048576 : !self.matches(''[eE].?[0-9]{3}'')
                                && isQuantity(self) && !quantity(self).isLessThan(quantity(''1Mi'')))'
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      requests:
                        properties:
                          cpu:
                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-preserve-unknown-fields: true
                          ephemeral-storage:
                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-preserve-unknown-fields: true
                          memory:
                            maxLength: 64
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: give an amount of memory with its unit, such
                                as 2Gi or 2048Mi
                              messageExpression: 'type(self) == string && self.matches(''^[0-9.]+
                                ?[mMgG]'') ? ''Kubernetes has other units than Flink;
                                write '' + self.find(''[0-9.]+'') + (self.matches(''[gG]'')
                                ? ''Gi'' : ''Mi'') : '''''
                              optionalOldSelf: true
                              rule: '(oldSelf.hasValue() && oldSelf.value() == self)
                                || (type(self) == int ? self >= 1048576 : !self.matches(''[eE].?[0-9]{3}'')
                                && isQuantity(self) && !quantity(self).isLessThan(quantity(''1Mi'')))'
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                  systemMemoryFraction:
                    description: 'Share of the memory request that is kept out of
                      Flink''s process size. Default: 0.2.'
                    maximum: 1
                    minimum: 0
                    type: number
                  tolerations:
                    description: Taints that the pods tolerate.
                    items:
                      properties:
                        effect:
                          type: string
                        key:
                          type: string
                        operator:
                          type: string
                        tolerationSeconds:
                          format: int64
                          type: integer
                        value:
                          type: string
                      type: object
                    type: array
                type: object
              logConfig:
                additionalProperties:
                  type: string
                description: Files for Flink's `conf` directory by their names, such
                  as `log4j-console.properties`.
                type: object
              maxCheckpointRestoreAgeSeconds:
                description: 'Age of the oldest checkpoint that a job may start from.
                  Default: no limit.'
                format: int32
                maximum: 2147483647
                minimum: 1
                type: integer
              metricsQueryPort:
                description: 'The port of Flink''s internal metrics query service.
                  Default: 50101.'
                format: int32
                maximum: 65535
                minimum: 1
                type: integer
              networkPolicy:
                description: 'Admits only the application''s own pods, the operator
                  and the peers that it names. `{}` names none. Default: Flink''s
                  own ports are closed to other namespaces.'
                properties:
                  from:
                    description: The peers, such as an ingress controller.
                    items:
                      properties:
                        ipBlock:
                          properties:
                            cidr:
                              type: string
                            except:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - cidr
                          type: object
                        namespaceSelector:
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                  values:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                type: string
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                        podSelector:
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                  values:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                type: string
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                      type: object
                    type: array
                  ports:
                    description: 'The ports that they may reach. Default: the UI''s.'
                    items:
                      properties:
                        endPort:
                          format: int32
                          maximum: 2147483647
                          type: integer
                        port:
                          anyOf:
                          - type: integer
                          - type: string
                          x-kubernetes-int-or-string: true
                        protocol:
                          type: string
                      type: object
                    type: array
                type: object
              parallelism:
                description: The job's parallelism, which every job needs. The cluster
                  gets `parallelism / taskSlots` TaskManagers, rounded up.
                format: int32
                maximum: 32768
                minimum: 1
                type: integer
              podDisruptionBudget:
                description: Limits evictions of the pods.
                properties:
                  maxUnavailable:
                    anyOf:
                    - type: integer
                    - type: string
                    description: 'Pods that may be down, as a number or a percentage.
                      0 refuses every eviction. Default: 1.'
                    x-kubernetes-int-or-string: true
                  minAvailable:
                    anyOf:
                    - type: integer
                    - type: string
                    description: Pods that have to stay, as a number or a percentage.
                      Use this or `maxUnavailable`.
                    x-kubernetes-int-or-string: true
                type: object
              podTemplate:
                description: A pod template that is [merged](pods.md#templates) over
                  all pods. Flink's container is named `flink` in it.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              preflight:
                description: What is checked before the old job is stopped. `Full`
                  (default) also runs the new job's `main()`, `Storage` runs no user
                  code, and `None` checks nothing.
                enum:
                - ""
                - Full
                - Storage
                - None
                type: string
              programArgs:
                description: 'The job''s arguments, split as Flink 1.x splits them:
                  at white space, except in a word that starts with a quote. Every
                  quote is then removed.'
                maxLength: 131072
                type: string
              programArgsList:
                description: The job's arguments, one in each item. `$(NAME)` takes
                  the value of that variable in the JobManager's container, if it
                  has one, and `$$(NAME)` gives the text `$(NAME)`. Use this or `programArgs`.
                items:
                  maxLength: 131072
                  type: string
                maxItems: 4096
                type: array
                x-kubernetes-validations:
                - message: the arguments take more than 128 KiB; pass the long ones
                    in a file
                  optionalOldSelf: true
                  rule: self.map(argument, size(argument)).sum() <= 131072 || oldSelf
                    == optional.of(self)
              python:
                description: A PyFlink job.
                properties:
                  files:
                    description: Files, folders and archives that are put on the job's
                      `PYTHONPATH`.
                    items:
                      type: string
                    type: array
                  module:
                    description: The module to run, as with `python -m`. Use this
                      or `script`.
                    type: string
                  requirements:
                    description: Path of a `requirements.txt`, which pip installs
                      on each TaskManager whenever the job starts.
                    type: string
                  script:
                    description: Path of the script to run.
                    type: string
                type: object
              queryPort:
                description: 'The queryable state port. Default: 6124.'
                format: int32
                maximum: 65535
                minimum: 1
                type: integer
              restartNonce:
                description: Any new value redeploys the job, with its state.
                type: string
              restartPolicy:
                description: '`OnFailure` starts a job that has failed for good, or
                  was cancelled by hand, again from its newest state. Default: `Never`.'
                enum:
                - ""
                - Never
                - OnFailure
                type: string
              restoreFrom:
                description: Rewinds the job to a savepoint, or to no state, once
                  for each new nonce.
                properties:
                  empty:
                    description: Start with no state. Use this or `path`.
                    type: boolean
                  nonce:
                    description: Each new value acts once.
                    maxLength: 256
                    type: string
                  path:
                    description: 'The savepoint or checkpoint: the directory that
                      holds its `_metadata`.'
                    maxLength: 2048
                    type: string
                type: object
              resumeOnRecreate:
                description: 'Whether the first job goes on from the state that an
                  earlier application of this name has left. Default: true, unless
                  `savepointDisabled` is set.'
                type: boolean
              rpcPort:
                description: 'The JobManager''s RPC port. Default: 6123.'
                format: int32
                maximum: 65535
                minimum: 1
                type: integer
              savepointDisabled:
                description: Updates take no savepoint, and the new job starts with
                  no state. Recovery and deletion still keep state.
                type: boolean
              savepointInfo:
                description: 'Deprecated: use `savepointPath`.'
                properties:
                  savepointLocation:
                    description: Used when `savepointPath` is empty.
                    type: string
                type: object
              savepointPath:
                description: Savepoint or checkpoint to start from. It counts on the
                  first deploy only, and not if an earlier application of this name
                  had it too.
                type: string
              savepoints:
                description: Periodic and on-demand savepoints, and their retention.
                  No field of it restarts the job.
                properties:
                  cleanCheckpoints:
                    description: Delete the checkpoint directory of each job that
                      is replaced from now on, once nothing needs it.
                    type: boolean
                  directory:
                    description: Where savepoints go, in place of Flink's savepoint
                      directory.
                    maxLength: 1024
                    type: string
                  format:
                    description: '`Canonical` restores on any state backend. `Native`
                      is faster, and restores on the same one. Default: `Native` in
                      an update that keeps RocksDB, with its timers, and Flink''s
                      minor version, and otherwise `Canonical`.'
                    enum:
                    - ""
                    - Canonical
                    - Native
                    type: string
                  keep:
                    description: 'Delete all but this many of the savepoints that
                      the operator took. Default: keep all.'
                    format: int32
                    maximum: 100
                    minimum: 1
                    type: integer
                  maxAge:
                    description: 'Delete those that are older than this, such as `36h`
                      or `7d`. Default: keep all.'
                    maxLength: 32
                    type: string
                  nonce:
                    description: Each new value takes one savepoint.
                    maxLength: 256
                    type: string
                  schedule:
                    description: 'When to take one: `@every 30m`, or a cron line such
                      as `CRON_TZ=Europe/Berlin 0 3 * * *`. The default zone is UTC.'
                    maxLength: 256
                    type: string
                type: object
              scaleMode:
                description: |-
                  `NewCluster` treats a change of parallelism as any other update, and `InPlace` keeps the JobManager if nothing else changes.
                  Unless it is `NewCluster`, a job under the adaptive scheduler is rescaled while it runs. Any other job gets a new cluster by default.
                enum:
                - ""
                - NewCluster
                - InPlace
                type: string
              securityContext:
                description: Security context of all pods.
                properties:
                  appArmorProfile:
                    properties:
                      localhostProfile:
                        type: string
                      type:
                        type: string
                    required:
                    - type
                    type: object
                  fsGroup:
                    format: int64
                    type: integer
                  fsGroupChangePolicy:
                    type: string
                  runAsGroup:
                    format: int64
                    type: integer
                  runAsNonRoot:
                    type: boolean
                  runAsUser:
                    format: int64
                    type: integer
                  seLinuxChangePolicy:
                    type: string
                  seLinuxOptions:
                    properties:
                      level:
                        type: string
                      role:
                        type: string
                      type:
                        type: string
                      user:
                        type: string
                    type: object
                  seccompProfile:
                    properties:
                      localhostProfile:
                        type: string
                      type:
                        type: string
                    required:
                    - type
                    type: object
                  supplementalGroups:
                    items:
                      format: int64
                      type: integer
                    type: array
                    x-kubernetes-list-type: atomic
                  supplementalGroupsPolicy:
                    type: string
                  sysctls:
                    items:
                      properties:
                        name:
                          type: string
                        value:
                          type: string
                      required:
                      - name
                      - value
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  windowsOptions:
                    properties:
                      gmsaCredentialSpec:
                        type: string
                      gmsaCredentialSpecName:
                        type: string
                      hostProcess:
                        type: boolean
                      runAsUserName:
                        type: string
                    type: object
                type: object
              service:
                description: A Service, `<name>-ui`, for Flink's UI.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations of the Service.
                    type: object
                  type:
                    description: 'Default: `ClusterIP`.'
                    enum:
                    - ClusterIP
                    - NodePort
                    - LoadBalancer
                    type: string
                type: object
              serviceAccountName:
                description: 'ServiceAccount of all pods. Default: the namespace''s
                  own, or `flink` with `highAvailability`.'
                type: string
              sessionCluster:
                description: Runs the job on this [session cluster](shared-clusters.md)
                  of the same namespace, and not on a cluster of its own. The fields
                  about pods are then left out.
                maxLength: 54
                type: string
              sql:
                description: A [SQL job](sql.md).
                properties:
                  script:
                    description: The statements, as for Flink's SQL client. All its
                      `INSERT`s run as one job. An edit of white space or comments
                      restarts nothing.
                    maxLength: 262144
                    minLength: 1
                    type: string
                required:
                - script
                type: object
              standby:
                description: Keeps an idle second cluster running, on which a lost
                  job [returns sooner](recovery.md#a-standby-cluster).
                type: boolean
              stopWith:
                description: How an update ends the old job. `Savepoint` (default)
                  repeats no record. `Checkpoint` is [faster for large state](large-state.md),
                  and repeats the last records in sinks that are not transactional.
                enum:
                - ""
                - Savepoint
                - Checkpoint
                type: string
              suspend:
                description: Stops the job with a savepoint and removes its pods.
                  Clearing it resumes with state.
                type: boolean
              taskManagerConfig:
                description: The TaskManagers' pods.
                properties:
                  affinity:
                    description: Scheduling constraints of the pods.
                    properties:
                      nodeAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                preference:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                weight:
                                  format: int32
                                  maximum: 2147483647
                                  type: integer
                              required:
                              - preference
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            properties:
                              nodeSelectorTerms:
                                items:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - nodeSelectorTerms
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      podAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  format: int32
                                  maximum: 2147483647
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      podAntiAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  format: int32
                                  maximum: 2147483647
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                    type: object
                  envConfig:
                    description: Environment of Flink's container.
                    properties:
                      env:
                        description: Variables, set after the operator's own.
                        items:
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                            valueFrom:
                              properties:
                                configMapKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  required:
                                  - key
                                  type: object
                                  x-kubernetes-map-type: atomic
                                fieldRef:
                                  properties:
                                    apiVersion:
                                      type: string
                                    fieldPath:
                                      type: string
                                  required:
                                  - fieldPath
                                  type: object
                                  x-kubernetes-map-type: atomic
                                fileKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    optional:
                                      type: boolean
                                    path:
                                      type: string
                                    volumeName:
                                      type: string
                                  required:
                                  - key
                                  - path
                                  - volumeName
                                  type: object
                                  x-kubernetes-map-type: atomic
                                resourceFieldRef:
                                  properties:
                                    containerName:
                                      type: string
                                    divisor:
                                      pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                      x-kubernetes-preserve-unknown-fields: true
                                    resource:
                                      type: string
                                  required:
                                  - resource
                                  type: object
                                  x-kubernetes-map-type: atomic
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  required:
                                  - key
                                  type: object
                                  x-kubernetes-map-type: atomic
                              type: object
                          required:
                          - name
                          type: object
                        type: array
                      envFrom:
                        description: ConfigMaps and Secrets whose keys become variables.
                        items:
                          properties:
                            configMapRef:
                              properties:
                                name:
                                  type: string
                                optional:
                                  type: boolean
                              type: object
                              x-kubernetes-map-type: atomic
                            prefix:
                              type: string
                            secretRef:
                              properties:
                                name:
                                  type: string
                                optional:
                                  type: boolean
                              type: object
                              x-kubernetes-map-type: atomic
                          type: object
                        type: array
                    type: object
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: Labels that a node must have.
                    type: object
                  offHeapMemoryFraction:
                    description: Share of the memory request that is kept out of the
                      heap. It counts only if `flinkVersion` is empty or older than
                      1.11, and then replaces `systemMemoryFraction`.
                    maximum: 1
                    minimum: 0
                    type: number
                  podTemplate:
                    description: A pod template that is merged over these pods, after
                      `spec.podTemplate`.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  replicas:
                    description: Number of TaskManagers of a [session cluster](jobs.md#session-clusters),
                      which has no job. Changing it keeps the cluster.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  resource:
                    description: 'Refused: the field is `resources`.'
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    x-kubernetes-validations:
                    - message: there is no such field; write resources
                      optionalOldSelf: true
                      rule: oldSelf.hasValue()
                  resources:
                    description: |-
                      Resources of Flink's container. Flink's process size follows the memory request.
                      Default: 3Gi and 250m to 4 CPUs for the JobManager, 2Gi and 500m to 2 CPUs for a TaskManager.
                    properties:
                      claims:
                        items:
                          properties:
                            name:
                              type: string
                            request:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        properties:
                          cpu:
                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-preserve-unknown-fields: true
                          ephemeral-storage:
                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-preserve-unknown-fields: true
                          memory:
                            maxLength: 64
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: give an amount of memory with its unit, such
                                as 2Gi or 2048Mi
                              messageExpression: 'type(self) == string && self.matches(''^[0-9.]+
                                ?[mMgG]'') ? ''Kubernetes has other units than Flink;
                                write '' + self.find(''[0-9.]+'') + (self.matches(''[gG]'')
                                ? ''Gi'' : ''Mi'') : '''''
                              optionalOldSelf: true
                              rule: '(oldSelf.hasValue() && oldSelf.value() == self)
                                || (type(self) == int ? self >= 1048576 : !self.matches(''[eE].?[0-9]{3}'')
                                && isQuantity(self) && !quantity(self).isLessThan(quantity(''1Mi'')))'
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      requests:
                        properties:
                          cpu:
                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-preserve-unknown-fields: true
                          ephemeral-storage:
                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-preserve-unknown-fields: true
                          memory:
                            maxLength: 64
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: give an amount of memory with its unit, such
                                as 2Gi or 2048Mi
                              messageExpression: 'type(self) == string && self.matches(''^[0-9.]+
                                ?[mMgG]'') ? ''Kubernetes has other units than Flink;
                                write '' + self.find(''[0-9.]+'') + (self.matches(''[gG]'')
                                ? ''Gi'' : ''Mi'') : '''''
                              optionalOldSelf: true
                              rule: '(oldSelf.hasValue() && oldSelf.value() == self)
                                || (type(self) == int ? self >= 1048576 : !self.matches(''[eE].?[0-9]{3}'')
                                && isQuantity(self) && !quantity(self).isLessThan(quantity(''1Mi'')))'
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                  systemMemoryFraction:
                    description: 'Share of the memory request that is kept out of
                      Flink''s process size. Default: 0.2.'
                    maximum: 1
                    minimum: 0
                    type: number
                  taskSlots:
                    description: 'Slots of each TaskManager. Default: 16.'
                    format: int32
                    maximum: 2147483647
                    minimum: 1
                    type: integer
                  tolerations:
                    description: Taints that the pods tolerate.
                    items:
                      properties:
                        effect:
                          type: string
                        key:
                          type: string
                        operator:
                          type: string
                        tolerationSeconds:
                          format: int64
                          type: integer
                        value:
                          type: string
                      type: object
                    type: array
                type: object
              tearDownVersionHash:
                description: 'While two `BlueGreen` versions run: the `versionHash`
                  of the one to cancel and remove.'
                type: string
              tls:
                description: Turns on [TLS](tls.md) for Flink's REST API and its internal
                  connections.
                properties:
                  requireClientCertificate:
                    description: Admits to the REST API only clients that have a certificate
                      from that CA.
                    type: boolean
                  restartToRenew:
                    description: 'Moves the job to a new cluster, with its state,
                      before the certificate that its pods have read expires. It has
                      no effect with `deploymentMode: Single`.'
                    type: boolean
                  secretName:
                    description: A Secret with `tls.crt`, `tls.key` and `ca.crt`,
                      as cert-manager writes it. The certificate has to name `<name>.<namespace>.svc`.
                    minLength: 1
                    type: string
                required:
                - secretName
                type: object
              uiPort:
                description: 'The port of Flink''s REST API and UI. Default: 8081.'
                format: int32
                maximum: 65535
                minimum: 1
                type: integer
              vertexParallelism:
                additionalProperties:
                  format: int32
                  maximum: 32768
                  minimum: 1
                  type: integer
                description: The parallelism of single [vertices](rescaling.md#the-parallelism-of-one-vertex),
                  each by its id or by the name of one of its operators. It turns
                  on Flink's adaptive scheduler.
                maxProperties: 200
                type: object
              volumeMounts:
                description: Where Flink's containers mount the volumes.
                items:
                  properties:
                    bindMountOptions:
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: set
                    mountPath:
                      type: string
                    mountPropagation:
                      type: string
                    name:
                      type: string
                    readOnly:
                      type: boolean
                    recursiveReadOnly:
                      type: string
                    subPath:
                      type: string
                    subPathExpr:
                      type: string
                  required:
                  - mountPath
                  - name
                  type: object
                type: array
              volumes:
                description: Volumes of all pods.
                items:
                  properties:
                    awsElasticBlockStore:
                      properties:
                        fsType:
                          type: string
                        partition:
                          format: int32
                          maximum: 2147483647
                          type: integer
                        readOnly:
                          type: boolean
                        volumeID:
                          type: string
                      required:
                      - volumeID
                      type: object
                    azureDisk:
                      properties:
                        cachingMode:
                          type: string
                        diskName:
                          type: string
                        diskURI:
                          type: string
                        fsType:
                          type: string
                        kind:
                          type: string
                        readOnly:
                          type: boolean
                      required:
                      - diskName
                      - diskURI
                      type: object
                    azureFile:
                      properties:
                        readOnly:
                          type: boolean
                        secretName:
                          type: string
                        shareName:
                          type: string
                      required:
                      - secretName
                      - shareName
                      type: object
                    cephfs:
                      properties:
                        monitors:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        path:
                          type: string
                        readOnly:
                          type: boolean
                        secretFile:
                          type: string
                        secretRef:
                          properties:
                            name:
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        user:
                          type: string
                      required:
                      - monitors
                      type: object
                    cinder:
                      properties:
                        fsType:
                          type: string
                        readOnly:
                          type: boolean
                        secretRef:
                          properties:
                            name:
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        volumeID:
                          type: string
                      required:
                      - volumeID
                      type: object
                    configMap:
                      properties:
                        defaultMode:
                          format: int32
                          maximum: 2147483647
                          type: integer
                        defaultUser:
                          format: int64
                          type: integer
                        items:
                          items:
                            properties:
                              key:
                                type: string
                              mode:
                                format: int32
                                maximum: 2147483647
                                type: integer
                              path:
                                type: string
                              user:
                                format: int64
                                type: integer
                            required:
                            - key
                            - path
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        name:
                          type: string
                        optional:
                          type: boolean
                      type: object
                      x-kubernetes-map-type: atomic
                    csi:
                      properties:
                        driver:
                          type: string
                        fsType:
                          type: string
                        nodePublishSecretRef:
                          properties:
                            name:
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        readOnly:
                          type: boolean
                        volumeAttributes:
                          additionalProperties:
                            type: string
                          type: object
                      required:
                      - driver
                      type: object
                    downwardAPI:
                      properties:
                        defaultMode:
                          format: int32
                          maximum: 2147483647
                          type: integer
                        defaultUser:
                          format: int64
                          type: integer
                        items:
                          items:
                            properties:
                              fieldRef:
                                properties:
                                  apiVersion:
                                    type: string
                                  fieldPath:
                                    type: string
                                required:
                                - fieldPath
                                type: object
                                x-kubernetes-map-type: atomic
                              mode:
                                format: int32
                                maximum: 2147483647
                                type: integer
                              path:
                                type: string
                              resourceFieldRef:
                                properties:
                                  containerName:
                                    type: string
                                  divisor:
                                    pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  resource:
                                    type: string
                                required:
                                - resource
                                type: object
                                x-kubernetes-map-type: atomic
                              user:
                                format: int64
                                type: integer
                            required:
                            - path
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                      type: object
                    emptyDir:
                      properties:
                        medium:
                          type: string
                        mode:
                          format: int32
                          maximum: 2147483647
                          type: integer
                        sizeLimit:
                          pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                          x-kubernetes-preserve-unknown-fields: true
                      type: object
                    ephemeral:
                      properties:
                        volumeClaimTemplate:
                          properties:
                            metadata:
                              properties:
                                annotations:
                                  additionalProperties:
                                    type: string
                                  type: object
                                finalizers:
                                  items:
                                    type: string
                                  type: array
                                labels:
                                  additionalProperties:
                                    type: string
                                  type: object
                                name:
                                  type: string
                                namespace:
                                  type: string
                              type: object
                            spec:
                              properties:
                                accessModes:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                dataSource:
                                  properties:
                                    apiGroup:
                                      type: string
                                    kind:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - kind
                                  - name
                                  type: object
                                  x-kubernetes-map-type: atomic
                                dataSourceRef:
                                  properties:
                                    apiGroup:
                                      type: string
                                    kind:
                                      type: string
                                    name:
                                      type: string
                                    namespace:
                                      type: string
                                  required:
                                  - kind
                                  - name
                                  type: object
                                resources:
                                  properties:
                                    limits:
                                      additionalProperties:
                                        pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                        x-kubernetes-preserve-unknown-fields: true
                                      type: object
                                    requests:
                                      additionalProperties:
                                        pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                        x-kubernetes-preserve-unknown-fields: true
                                      type: object
                                  type: object
                                selector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                storageClassName:
                                  type: string
                                volumeAttributesClassName:
                                  type: string
                                volumeMode:
                                  type: string
                                volumeName:
                                  type: string
                              type: object
                          required:
                          - spec
                          type: object
                      type: object
                    fc:
                      properties:
                        fsType:
                          type: string
                        lun:
                          format: int32
                          maximum: 2147483647
                          type: integer
                        readOnly:
                          type: boolean
                        targetWWNs:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        wwids:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      type: object
                    flexVolume:
                      properties:
                        driver:
                          type: string
                        fsType:
                          type: string
                        options:
                          additionalProperties:
                            type: string
                          type: object
                        readOnly:
                          type: boolean
                        secretRef:
                          properties:
                            name:
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                      required:
                      - driver
                      type: object
                    flocker:
                      properties:
                        datasetName:
                          type: string
                        datasetUUID:
                          type: string
                      type: object
                    gcePersistentDisk:
                      properties:
                        fsType:
                          type: string
                        partition:
                          format: int32
                          maximum: 2147483647
                          type: integer
                        pdName:
                          type: string
                        readOnly:
                          type: boolean
                      required:
                      - pdName
                      type: object
                    gitRepo:
                      properties:
                        directory:
                          type: string
                        repository:
                          type: string
                        revision:
                          type: string
                      required:
                      - repository
                      type: object
                    glusterfs:
                      properties:
                        endpoints:
                          type: string
                        path:
                          type: string
                        readOnly:
                          type: boolean
                      required:
                      - endpoints
                      - path
                      type: object
                    hostPath:
                      properties:
                        path:
                          type: string
                        type:
                          type: string
                      required:
                      - path
                      type: object
                    image:
                      properties:
                        pullPolicy:
                          type: string
                        reference:
                          type: string
                      type: object
                    iscsi:
                      properties:
                        chapAuthDiscovery:
                          type: boolean
                        chapAuthSession:
                          type: boolean
                        fsType:
                          type: string
                        initiatorName:
                          type: string
                        iqn:
                          type: string
                        iscsiInterface:
                          type: string
                        lun:
                          format: int32
                          maximum: 2147483647
                          type: integer
                        portals:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        readOnly:
                          type: boolean
                        secretRef:
                          properties:
                            name:
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        targetPortal:
                          type: string
                      required:
                      - iqn
                      - lun
                      - targetPortal
                      type: object
                    name:
                      type: string
                    nfs:
                      properties:
                        path:
                          type: string
                        readOnly:
                          type: boolean
                        server:
                          type: string
                      required:
                      - path
                      - server
                      type: object
                    persistentVolumeClaim:
                      properties:
                        claimName:
                          type: string
                        readOnly:
                          type: boolean
                      required:
                      - claimName
                      type: object
                    photonPersistentDisk:
                      properties:
                        fsType:
                          type: string
                        pdID:
                          type: string
                      required:
                      - pdID
                      type: object
                    portworxVolume:
                      properties:
                        fsType:
                          type: string
                        readOnly:
                          type: boolean
                        volumeID:
                          type: string
                      required:
                      - volumeID
                      type: object
                    projected:
                      properties:
                        defaultMode:
                          format: int32
                          maximum: 2147483647
                          type: integer
                        defaultUser:
                          format: int64
                          type: integer
                        sources:
                          items:
                            properties:
                              clusterTrustBundle:
                                properties:
                                  labelSelector:
                                    properties:
                                      matchExpressions:
                                        items:
                                          properties:
                                            key:
                                              type: string
                                            operator:
                                              type: string
                                            values:
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                          required:
                                          - key
                                          - operator
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      matchLabels:
                                        additionalProperties:
                                          type: string
                                        type: object
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  name:
                                    type: string
                                  optional:
                                    type: boolean
                                  path:
                                    type: string
                                  signerName:
                                    type: string
                                  user:
                                    format: int64
                                    type: integer
                                required:
                                - path
                                type: object
                              configMap:
                                properties:
                                  items:
                                    items:
                                      properties:
                                        key:
                                          type: string
                                        mode:
                                          format: int32
                                          maximum: 2147483647
                                          type: integer
                                        path:
                                          type: string
                                        user:
                                          format: int64
                                          type: integer
                                      required:
                                      - key
                                      - path
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  name:
                                    type: string
                                  optional:
                                    type: boolean
                                type: object
                                x-kubernetes-map-type: atomic
                              downwardAPI:
                                properties:
                                  items:
                                    items:
                                      properties:
                                        fieldRef:
                                          properties:
                                            apiVersion:
                                              type: string
                                            fieldPath:
                                              type: string
                                          required:
                                          - fieldPath
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        mode:
                                          format: int32
                                          maximum: 2147483647
                                          type: integer
                                        path:
                                          type: string
                                        resourceFieldRef:
                                          properties:
                                            containerName:
                                              type: string
                                            divisor:
                                              pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                              x-kubernetes-preserve-unknown-fields: true
                                            resource:
                                              type: string
                                          required:
                                          - resource
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        user:
                                          format: int64
                                          type: integer
                                      required:
                                      - path
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                type: object
                              podCertificate:
                                properties:
                                  certificateChainPath:
                                    type: string
                                  credentialBundlePath:
                                    type: string
                                  keyPath:
                                    type: string
                                  keyType:
                                    type: string
                                  maxExpirationSeconds:
                                    format: int32
                                    maximum: 2147483647
                                    type: integer
                                  signerName:
                                    type: string
                                  user:
                                    format: int64
                                    type: integer
                                  userAnnotations:
                                    additionalProperties:
                                      type: string
                                    type: object
                                required:
                                - keyType
                                - signerName
                                type: object
                              secret:
                                properties:
                                  items:
                                    items:
                                      properties:
                                        key:
                                          type: string
                                        mode:
                                          format: int32
                                          maximum: 2147483647
                                          type: integer
                                        path:
                                          type: string
                                        user:
                                          format: int64
                                          type: integer
                                      required:
                                      - key
                                      - path
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  name:
                                    type: string
                                  optional:
                                    type: boolean
                                type: object
                                x-kubernetes-map-type: atomic
                              serviceAccountToken:
                                properties:
                                  audience:
                                    type: string
                                  expirationSeconds:
                                    format: int64
                                    type: integer
                                  path:
                                    type: string
                                  user:
                                    format: int64
                                    type: integer
                                required:
                                - path
                                type: object
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                      type: object
                    quobyte:
                      properties:
                        group:
                          type: string
                        readOnly:
                          type: boolean
                        registry:
                          type: string
                        tenant:
                          type: string
                        user:
                          type: string
                        volume:
                          type: string
                      required:
                      - registry
                      - volume
                      type: object
                    rbd:
                      properties:
                        fsType:
                          type: string
                        image:
                          type: string
                        keyring:
                          type: string
                        monitors:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        pool:
                          type: string
                        readOnly:
                          type: boolean
                        secretRef:
                          properties:
                            name:
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        user:
                          type: string
                      required:
                      - image
                      - monitors
                      type: object
                    scaleIO:
                      properties:
                        fsType:
                          type: string
                        gateway:
                          type: string
                        protectionDomain:
                          type: string
                        readOnly:
                          type: boolean
                        secretRef:
                          properties:
                            name:
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        sslEnabled:
                          type: boolean
                        storageMode:
                          type: string
                        storagePool:
                          type: string
                        system:
                          type: string
                        volumeName:
                          type: string
                      required:
                      - gateway
                      - secretRef
                      - system
                      type: object
                    secret:
                      properties:
                        defaultMode:
                          format: int32
                          maximum: 2147483647
                          type: integer
                        defaultUser:
                          format: int64
                          type: integer
                        items:
                          items:
                            properties:
                              key:
                                type: string
                              mode:
                                format: int32
                                maximum: 2147483647
                                type: integer
                              path:
                                type: string
                              user:
                                format: int64
                                type: integer
                            required:
                            - key
                            - path
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        optional:
                          type: boolean
                        secretName:
                          type: string
                      type: object
                    storageos:
                      properties:
                        fsType:
                          type: string
                        readOnly:
                          type: boolean
                        secretRef:
                          properties:
                            name:
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        volumeName:
                          type: string
                        volumeNamespace:
                          type: string
                      type: object
                    vsphereVolume:
                      properties:
                        fsType:
                          type: string
                        storagePolicyID:
                          type: string
                        storagePolicyName:
                          type: string
                        volumePath:
                          type: string
                      required:
                      - volumePath
                      type: object
                  required:
                  - name
                  type: object
                type: array
            type: object
            x-kubernetes-validations:
            - fieldPath: .programArgsList
              message: spec.programArgs is set too; keep one of the two
              optionalOldSelf: true
              rule: '!has(self.programArgs) || size(self.programArgs) == 0 || !has(self.programArgsList)
                || size(self.programArgsList) == 0 || (oldSelf.hasValue() && has(oldSelf.value().programArgs)
                && has(oldSelf.value().programArgsList))'
            - fieldPath: .jarName
              message: set jarName, jarURI, python or sql, or taskManagerConfig.replicas
                for a cluster with no job
              optionalOldSelf: true
              reason: FieldValueRequired
              rule: has(self.jarName) || has(self.jarURI) || has(self.python) || has(self.sql)
                || self.?taskManagerConfig.?replicas.hasValue() || (oldSelf.hasValue()
                && !has(oldSelf.value().jarName) && !has(oldSelf.value().jarURI) &&
                !has(oldSelf.value().python) && !has(oldSelf.value().sql))
            - fieldPath: .parallelism
              message: a job needs one
              optionalOldSelf: true
              reason: FieldValueRequired
              rule: has(self.parallelism) || self.?taskManagerConfig.?replicas.hasValue()
                || (oldSelf.hasValue() && !has(oldSelf.value().parallelism))
            - fieldPath: .parallelism
              message: the job starts with it, so keep it from spec.autoscaler.minParallelism
                to maxParallelism
              rule: '!has(self.autoscaler) || !has(self.parallelism) || (self.parallelism
                <= self.autoscaler.maxParallelism && self.parallelism >= self.autoscaler.?minParallelism.orValue(1))'
          status:
            default:
              observedGeneration: -1
            description: What runs, and what the operator is doing about it.
            properties:
              abandoned:
                description: A run that was submitted but never confirmed. It stays
                  until it is fenced and has been searched for checkpoints.
                properties:
                  adopted:
                    description: Set if Lyft's operator started the job.
                    properties:
                      hash:
                        description: The label `flink-app-hash` of its Deployments,
                          where an in-place rescale has made that differ from its
                          pods'.
                        type: string
                      originUnknown:
                        description: Whether neither Flink nor the status has told
                          what it started from.
                        type: boolean
                      reconstructed:
                        description: Whether its revision was read from its Deployments,
                          since the spec had moved on.
                        type: boolean
                      savepoint:
                        description: A savepoint that Lyft's operator took of it.
                          It counts only if the job left nothing newer.
                        type: string
                      savepointUnknown:
                        description: Whether Lyft's operator had asked for a savepoint
                          whose result nobody knows.
                        type: boolean
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  announced:
                    description: Whether the pointer in storage names the job, or
                      cannot be written.
                    type: boolean
                  batch:
                    description: Whether the job is known to run in batch mode.
                    type: boolean
                  certificate:
                    description: The certificate that its cluster's pods have read,
                      if they use TLS.
                    properties:
                      dueAt:
                        description: 'From when the operator warns, or renews it:
                          for the last fifth of its life, and 14 days at most.'
                        format: date-time
                        type: string
                      expiresAt:
                        description: When it expires.
                        format: date-time
                        type: string
                      problem:
                        description: Why the last renewal has failed.
                        type: string
                      retryAt:
                        description: No renewal is tried before this.
                        format: date-time
                        type: string
                      warned:
                        description: Whether an event has warned of the expiry.
                        type: boolean
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  changelog:
                    description: Whether the job is known to use the changelog backend,
                      which its code may have turned on.
                    type: boolean
                  checkpointDirectory:
                    description: The directory that holds the job's `chk-N` directories.
                    type: string
                  checkpointing:
                    description: 'The job''s own checkpoint setting: `Off`, `Retained`
                      or `NotRetained`.'
                    type: string
                  cluster:
                    description: Id of its cluster, or of its seat on a shared one.
                    type: string
                  colour:
                    description: 'With `BlueGreen`: `green` or `blue`.'
                    type: string
                  created:
                    description: Whether the cluster's objects have been seen. From
                      then on its Deployments are never created again.
                    type: boolean
                  downSince:
                    description: When the operator asked the job to stop, or began
                      to fence it.
                    format: date-time
                    type: string
                  ended:
                    description: Set when the job ended without the operator's doing.
                      It is not started again unasked.
                    properties:
                      live:
                        description: 'Whether a rescale of the running job failed.
                          Writing `scaleMode: NewCluster` then tries again.'
                        type: boolean
                      message:
                        description: The cause and the remedy.
                        type: string
                      reason:
                        description: The condition reason.
                        type: string
                      resumed:
                        description: Whether a first deploy failed with the state
                          of an earlier application. Turning `resumeOnRecreate` off
                          then tries again.
                        type: boolean
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  fence:
                    description: Set once the job is to end, or has ended.
                    properties:
                      done:
                        description: Whether the job has ended for good.
                        type: boolean
                      halted:
                        description: Whether the operator ended the JobManager's process
                          abruptly, so that it deleted no checkpoint.
                        type: boolean
                      jobManager:
                        description: 'With high availability: UID and restart count
                          of each JobManager pod at that time.'
                        type: string
                      jobManagerGoneAt:
                        description: When the last JobManager pod was seen gone while
                          TaskManager pods remained.
                        format: date-time
                        type: string
                      jobState:
                        description: The terminal state in which the job was seen.
                        type: string
                      noCheckpoint:
                        description: Whether the JobManager refused the job, never
                          gave it tasks, or counted no checkpoint at its end.
                        type: boolean
                      removingCluster:
                        description: Whether the cluster is being removed, since the
                          job could not be seen to end.
                        type: boolean
                      since:
                        description: When it began.
                        format: date-time
                        type: string
                      taskManagersGoneAt:
                        description: When the last TaskManager pod was seen gone while
                          JobManager pods remained.
                        format: date-time
                        type: string
                      tasksUnconfirmed:
                        description: Whether Flink has shown the job as ended, while
                          a TaskManager has yet to confirm that. No successor starts
                          meanwhile.
                        type: boolean
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  finalState:
                    description: The newest state that the fenced job left.
                    properties:
                      checkpointID:
                        description: Flink's checkpoint id, where it is known.
                        format: int64
                        type: integer
                      path:
                        description: Path of the savepoint or checkpoint. It is empty
                          for a start with no state.
                        type: string
                      source:
                        description: 'Why it was chosen: `Savepoint`, `Checkpoint`,
                          `SavepointPath`, `FirstDeploy`, `SavepointDisabled`, `FallbackWithoutState`,
                          `JobCompleted`, `RestoreFrom`, `Namesake`, `Storage` or
                          `Adopted`.'
                        type: string
                      takenAt:
                        description: When it was taken, where that is known.
                        format: date-time
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  halfDoneStop:
                    description: Whether a stop that failed has completed its savepoint
                      all the same, which may be the job's newest state.
                    type: boolean
                  host:
                    description: Set for a job on a shared cluster.
                    properties:
                      checkedBy:
                        description: 'The JobManagers that are fetching or checking
                          the job''s program: the UID and restart count of each pod.'
                        type: string
                      cluster:
                        description: 'Which of its clusters has the seat. Until then:
                          the one that a rollback would like.'
                        type: string
                      failedMove:
                        description: The last move to a newer cluster, if it was given
                          up.
                        properties:
                          cluster:
                            description: The cluster that it was to move to.
                            type: string
                          message:
                            description: Why it could not.
                            type: string
                          retryAt:
                            description: When it tries again. It does not if it had
                              been stopped for the move, or if the new JobManager
                              was lost at each attempt.
                            format: date-time
                            type: string
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      name:
                        description: Its name.
                        type: string
                      slots:
                        description: The slots that the job needs.
                        format: int32
                        type: integer
                      uid:
                        description: Its UID, once the run has a seat.
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  inheritedNonces:
                    description: The nonces of an earlier application's rewinds, from
                      the submission until it is confirmed.
                    items:
                      type: string
                    type: array
                  jarSHA256:
                    description: The SHA-256 of the jar that `spec.jarURI` held. A
                      recovery or a rollback runs no other.
                    type: string
                  jobID:
                    description: Flink's job id.
                    type: string
                  jobsUnlistedSince:
                    description: Since when a session cluster has left a job out of
                      its list that was not seen to end.
                    format: date-time
                    type: string
                  lastCheckpoint:
                    description: The last checkpoint seen. Nothing older is ever restored
                      unasked.
                    properties:
                      checkpointID:
                        description: Flink's checkpoint id, where it is known.
                        format: int64
                        type: integer
                      path:
                        description: Path of the savepoint or checkpoint. It is empty
                          for a start with no state.
                        type: string
                      source:
                        description: 'Why it was chosen: `Savepoint`, `Checkpoint`,
                          `SavepointPath`, `FirstDeploy`, `SavepointDisabled`, `FallbackWithoutState`,
                          `JobCompleted`, `RestoreFrom`, `Namesake`, `Storage` or
                          `Adopted`.'
                        type: string
                      takenAt:
                        description: When it was taken, where that is known.
                        format: date-time
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  metadata:
                    description: Digest of the labels and annotations that were last
                      seen on the resource.
                    type: string
                  nativeOnly:
                    description: Whether the job is known to use a backend that has
                      native savepoints only, as ForSt does.
                    type: boolean
                  outlivedStops:
                    description: How many of its stops the job has gone on after.
                      A savepoint that one of those has left is not its newest state.
                    format: int32
                    type: integer
                  plan:
                    description: What pre-flight has found the job's code to set.
                    properties:
                      backend:
                        description: 'Its state backend: `HashMap`, `RocksDB` or `ForSt`.'
                        type: string
                      batch:
                        description: Whether it runs in batch mode.
                        type: boolean
                      checkpointing:
                        description: '`Off`, `Retained` or `NotRetained`.'
                        type: string
                      directory:
                        description: The checkpoint directory, if the job has one
                          of its own.
                        type: string
                      heapTimers:
                        description: Whether RocksDB or ForSt may keep the job's timers
                          on the heap.
                        type: boolean
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  restarts:
                    description: How often in a row `spec.restartPolicy` has started
                      the job again.
                    format: int32
                    type: integer
                  restorePoint:
                    description: What the job started from, and why.
                    properties:
                      checkpointID:
                        description: Flink's checkpoint id, where it is known.
                        format: int64
                        type: integer
                      path:
                        description: Path of the savepoint or checkpoint. It is empty
                          for a start with no state.
                        type: string
                      source:
                        description: 'Why it was chosen: `Savepoint`, `Checkpoint`,
                          `SavepointPath`, `FirstDeploy`, `SavepointDisabled`, `FallbackWithoutState`,
                          `JobCompleted`, `RestoreFrom`, `Namesake`, `Storage` or
                          `Adopted`.'
                        type: string
                      takenAt:
                        description: When it was taken, where that is known.
                        format: date-time
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  revision:
                    description: Hash of the spec that it runs. A ControllerRevision
                      holds that spec.
                    type: string
                  rewind:
                    description: The rewind that it is to make, until it is confirmed.
                    properties:
                      empty:
                        description: Start with no state. Use this or `path`.
                        type: boolean
                      nonce:
                        description: Each new value acts once.
                        maxLength: 256
                        type: string
                      path:
                        description: 'The savepoint or checkpoint: the directory that
                          holds its `_metadata`.'
                        maxLength: 2048
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  runningSince:
                    description: Since when all tasks have been seen running, while
                      the job is unconfirmed.
                    format: date-time
                    type: string
                  savepointDirectory:
                    description: The value of `spec.savepoints.directory` from which
                      that follows.
                    type: string
                  scaling:
                    description: The size of a job that is rescaled while it runs.
                    properties:
                      base:
                        additionalProperties:
                          format: int32
                          type: integer
                        description: The parallelism that `spec.parallelism` and the
                          job's code give each vertex. It is absent until Flink has
                          shown that.
                        type: object
                      declined:
                        description: A revision to which the job cannot be rescaled
                          while it runs, so that a new job has to take over.
                        type: string
                      evictedAt:
                        description: When the operator last removed a TaskManager
                          that had subtasks. Flink reports that as a failure of the
                          job.
                        format: date-time
                        type: string
                      failedGeneration:
                        description: The generation of the spec for which that failed.
                          Any edit gives it another try.
                        format: int64
                        type: integer
                      failure:
                        description: Why the job could not be given what `spec.vertexParallelism`
                          asks for.
                        properties:
                          live:
                            description: 'Whether a rescale of the running job failed.
                              Writing `scaleMode: NewCluster` then tries again.'
                            type: boolean
                          message:
                            description: The cause and the remedy.
                            type: string
                          reason:
                            description: The condition reason.
                            type: string
                          resumed:
                            description: Whether a first deploy failed with the state
                              of an earlier application. Turning `resumeOnRecreate`
                              off then tries again.
                            type: boolean
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      fixed:
                        additionalProperties:
                          format: int32
                          maximum: 32768
                          minimum: 1
                          type: integer
                        description: The `spec.vertexParallelism` that is in force.
                        type: object
                      parallelism:
                        additionalProperties:
                          format: int32
                          type: integer
                        description: The parallelism that each vertex is to have,
                          by the vertex's id. A job that takes over from this one
                          gets the same.
                        type: object
                      rescale:
                        description: The rescale in progress.
                        properties:
                          appliedAt:
                            description: When Flink was asked for it. Until then the
                              job is untouched.
                            format: date-time
                            type: string
                          base:
                            additionalProperties:
                              format: int32
                              type: integer
                            description: 'For `Parallelism`: what a new job of that
                              revision would give each vertex.'
                            type: object
                          cause:
                            description: 'What asks for it: `Parallelism`, `VertexParallelism`
                              or `Autoscaler`.'
                            type: string
                          revision:
                            description: 'For `Parallelism`: the revision that the
                              job will then run.'
                            type: string
                          since:
                            description: When it began.
                            format: date-time
                            type: string
                          to:
                            additionalProperties:
                              format: int32
                              type: integer
                            description: The parallelism that each vertex is to get.
                            type: object
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      retryAt:
                        description: When it is tried again in any case. It is absent
                          if the attempt had disturbed the job.
                        format: date-time
                        type: string
                      slots:
                        description: The slots that this takes.
                        format: int32
                        type: integer
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  seen:
                    description: Whether Flink has listed the job.
                    type: boolean
                  session:
                    description: Set for a session cluster, which is given no job.
                    type: boolean
                  stopDirectory:
                    description: The directory in which each attempt to stop the job
                      has a directory of its own.
                    type: string
                  stops:
                    description: Number of attempts to stop the job.
                    format: int32
                    type: integer
                  submission:
                    description: The submission, recorded before it is sent.
                    properties:
                      allowNonRestoredState:
                        description: The spec's `allowNonRestoredState` at that time.
                        type: boolean
                      archiveDirectory:
                        description: Where the JobManager notes the jobs that have
                          ended.
                        type: string
                      at:
                        description: When it was recorded.
                        format: date-time
                        type: string
                      borrowsState:
                        description: Whether the job's checkpoints may go on referring
                          to the files of its restore point, as the changelog backend
                          needs, and as spares ForSt a copy.
                        type: boolean
                      checkpointing:
                        description: How the job is expected to take checkpoints,
                          until Flink has told.
                        type: string
                      defaultDirectory:
                        description: The checkpoint directory that the operator gives
                          the job, since none is set.
                        type: string
                      defaultInterval:
                        description: Whether the operator turns checkpoints on for
                          the job, since no interval is set.
                        type: boolean
                      heartbeatTimeout:
                        description: How long TaskManagers go on without their JobManager.
                        type: string
                      highAvailability:
                        description: Whether Flink itself recovers the job after the
                          loss of a JobManager.
                        type: boolean
                      jobManager:
                        description: UID and restart count of each JobManager pod.
                        type: string
                      process:
                        description: What identifies the JobManager's process. It
                          is empty with standby JobManagers.
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  suspended:
                    description: Whether the application was suspended with this run.
                      Its successor goes on from it, whatever `savepointDisabled`
                      says.
                    type: boolean
                  unresolvedStops:
                    description: Number of those that may have left a savepoint.
                    format: int32
                    type: integer
                  unwatched:
                    description: Whether the operator was down, or could not reach
                      the job, for some time between the job's submission and its
                      confirmation.
                    type: boolean
                  wrongState:
                    description: 'Set if Flink reports that the job did not start
                      from `restorePoint`: what it started from instead.'
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
              adoption:
                description: Set if the application was taken over from Lyft's operator.
                properties:
                  at:
                    description: When it took place.
                    format: date-time
                    type: string
                  heldBack:
                    description: The fields that are held back for that reason.
                    items:
                      type: string
                    type: array
                  prunedRevision:
                    description: Revision of the spec as Lyft's CRD had pruned it.
                      While the spec differs from that in pruned fields alone, they
                      start no deploy.
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
              autoscaler:
                description: What the autoscaler has found and done.
                properties:
                  limit:
                    description: A bound that the autoscaler has set itself, after
                      a rescale that brought nothing or failed.
                    properties:
                      generation:
                        description: The generation of the spec under which it was
                          set.
                        format: int64
                        type: integer
                      maxParallelism:
                        description: No vertex grows past this. It is absent if the
                          job is kept from shrinking instead.
                        format: int32
                        type: integer
                      message:
                        description: What has shown it, and the remedy.
                        type: string
                      reason:
                        description: What the limit is.
                        type: string
                      times:
                        description: How often in a row the same limit was met. Each
                          time doubles the wait.
                        format: int32
                        type: integer
                      until:
                        description: When the autoscaler tries again. It does so at
                          once after any edit of the spec.
                        format: date-time
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  measuredAt:
                    description: When that was measured.
                    format: date-time
                    type: string
                  message:
                    description: The same, in a sentence.
                    type: string
                  reason:
                    description: Its last decision or refusal, [in one word](autoscaling.md#what-it-tells-you).
                    type: string
                  since:
                    description: When it came to that.
                    format: date-time
                    type: string
                  trial:
                    description: A growth whose effect has yet to be measured.
                    properties:
                      before:
                        additionalProperties:
                          format: int32
                          type: integer
                        description: The parallelism of each vertex before it.
                        type: object
                      expectedGain:
                        description: The factor by which it should raise that.
                        type: number
                      recordsPerSecond:
                        description: The records that the sources read in a second
                          before it.
                        type: number
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  vertices:
                    description: The load of each vertex. It is refreshed only when
                      status is written for another reason.
                    items:
                      description: VertexLoad is how one vertex has done over about
                        half a minute.
                      properties:
                        busyPercent:
                          description: The share of their time for which its subtasks
                            have worked.
                          format: int32
                          type: integer
                        capacityPerSecond:
                          description: The records that it could take in a second.
                            It is absent if the vertex is too idle for that to be
                            told.
                          type: number
                        demandPerSecond:
                          description: The records that it has to take in a second
                            for the job to keep up.
                          type: number
                        id:
                          description: Flink's id of the vertex.
                          type: string
                        name:
                          description: The names of its operators, shortened.
                          type: string
                        parallelism:
                          description: Its subtasks.
                          format: int32
                          type: integer
                        target:
                          description: The subtasks that its load calls for, within
                            the bounds.
                          format: int32
                          type: integer
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                type: object
                x-kubernetes-preserve-unknown-fields: true
              checkpointsReadAt:
                description: When the checkpoints that `jobStatus` and `current` show
                  were read from Flink. The job may have taken newer ones.
                format: date-time
                type: string
              clusterStatus:
                description: The cluster, as Kubernetes and Flink report it.
                properties:
                  availableTaskSlots:
                    description: Slots that are free.
                    format: int32
                    type: integer
                  clusterOverviewURL:
                    description: The cluster's page in Flink's UI, with `operator.ingressUrlFormat`
                      or `operator.useKubectlProxy`.
                    type: string
                  health:
                    description: '`Green` with all TaskManagers registered, `Yellow`
                      with some missing, `Red` when the JobManager does not answer.'
                    type: string
                  healthyTaskManagers:
                    description: TaskManagers that are registered with the JobManager.
                    format: int32
                    type: integer
                  jobManagerHeap:
                    description: The largest heap that the JobManager's JVM may use,
                      as it reports it.
                    type: string
                  numberOfTaskManagers:
                    description: TaskManager pods that are ready.
                    format: int32
                    type: integer
                  numberOfTaskSlots:
                    description: Slots in all.
                    format: int32
                    type: integer
                  taskManagerHeap:
                    description: The same for a TaskManager.
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
              conditions:
                description: '`Ready`, `Reconciling` and `Stalled`, as kstatus defines
                  them, and `Checkpointing` and `KeepingUp`.'
                items:
                  properties:
                    lastTransitionTime:
                      format: date-time
                      type: string
                    message:
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              current:
                description: The run that holds the application's state.
                properties:
                  adopted:
                    description: Set if Lyft's operator started the job.
                    properties:
                      hash:
                        description: The label `flink-app-hash` of its Deployments,
                          where an in-place rescale has made that differ from its
                          pods'.
                        type: string
                      originUnknown:
                        description: Whether neither Flink nor the status has told
                          what it started from.
                        type: boolean
                      reconstructed:
                        description: Whether its revision was read from its Deployments,
                          since the spec had moved on.
                        type: boolean
                      savepoint:
                        description: A savepoint that Lyft's operator took of it.
                          It counts only if the job left nothing newer.
                        type: string
                      savepointUnknown:
                        description: Whether Lyft's operator had asked for a savepoint
                          whose result nobody knows.
                        type: boolean
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  announced:
                    description: Whether the pointer in storage names the job, or
                      cannot be written.
                    type: boolean
                  batch:
                    description: Whether the job is known to run in batch mode.
                    type: boolean
                  certificate:
                    description: The certificate that its cluster's pods have read,
                      if they use TLS.
                    properties:
                      dueAt:
                        description: 'From when the operator warns, or renews it:
                          for the last fifth of its life, and 14 days at most.'
                        format: date-time
                        type: string
                      expiresAt:
                        description: When it expires.
                        format: date-time
                        type: string
                      problem:
                        description: Why the last renewal has failed.
                        type: string
                      retryAt:
                        description: No renewal is tried before this.
                        format: date-time
                        type: string
                      warned:
                        description: Whether an event has warned of the expiry.
                        type: boolean
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  changelog:
                    description: Whether the job is known to use the changelog backend,
                      which its code may have turned on.
                    type: boolean
                  checkpointDirectory:
                    description: The directory that holds the job's `chk-N` directories.
                    type: string
                  checkpointing:
                    description: 'The job''s own checkpoint setting: `Off`, `Retained`
                      or `NotRetained`.'
                    type: string
                  cluster:
                    description: Id of its cluster, or of its seat on a shared one.
                    type: string
                  colour:
                    description: 'With `BlueGreen`: `green` or `blue`.'
                    type: string
                  created:
                    description: Whether the cluster's objects have been seen. From
                      then on its Deployments are never created again.
                    type: boolean
                  downSince:
                    description: When the operator asked the job to stop, or began
                      to fence it.
                    format: date-time
                    type: string
                  ended:
                    description: Set when the job ended without the operator's doing.
                      It is not started again unasked.
                    properties:
                      live:
                        description: 'Whether a rescale of the running job failed.
                          Writing `scaleMode: NewCluster` then tries again.'
                        type: boolean
                      message:
                        description: The cause and the remedy.
                        type: string
                      reason:
                        description: The condition reason.
                        type: string
                      resumed:
                        description: Whether a first deploy failed with the state
                          of an earlier application. Turning `resumeOnRecreate` off
                          then tries again.
                        type: boolean
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  fence:
                    description: Set once the job is to end, or has ended.
                    properties:
                      done:
                        description: Whether the job has ended for good.
                        type: boolean
                      halted:
                        description: Whether the operator ended the JobManager's process
                          abruptly, so that it deleted no checkpoint.
                        type: boolean
                      jobManager:
                        description: 'With high availability: UID and restart count
                          of each JobManager pod at that time.'
                        type: string
                      jobManagerGoneAt:
                        description: When the last JobManager pod was seen gone while
                          TaskManager pods remained.
                        format: date-time
                        type: string
                      jobState:
                        description: The terminal state in which the job was seen.
                        type: string
                      noCheckpoint:
                        description: Whether the JobManager refused the job, never
                          gave it tasks, or counted no checkpoint at its end.
                        type: boolean
                      removingCluster:
                        description: Whether the cluster is being removed, since the
                          job could not be seen to end.
                        type: boolean
                      since:
                        description: When it began.
                        format: date-time
                        type: string
                      taskManagersGoneAt:
                        description: When the last TaskManager pod was seen gone while
                          JobManager pods remained.
                        format: date-time
                        type: string
                      tasksUnconfirmed:
                        description: Whether Flink has shown the job as ended, while
                          a TaskManager has yet to confirm that. No successor starts
                          meanwhile.
                        type: boolean
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  finalState:
                    description: The newest state that the fenced job left.
                    properties:
                      checkpointID:
                        description: Flink's checkpoint id, where it is known.
                        format: int64
                        type: integer
                      path:
                        description: Path of the savepoint or checkpoint. It is empty
                          for a start with no state.
                        type: string
                      source:
                        description: 'Why it was chosen: `Savepoint`, `Checkpoint`,
                          `SavepointPath`, `FirstDeploy`, `SavepointDisabled`, `FallbackWithoutState`,
                          `JobCompleted`, `RestoreFrom`, `Namesake`, `Storage` or
                          `Adopted`.'
                        type: string
                      takenAt:
                        description: When it was taken, where that is known.
                        format: date-time
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  halfDoneStop:
                    description: Whether a stop that failed has completed its savepoint
                      all the same, which may be the job's newest state.
                    type: boolean
                  host:
                    description: Set for a job on a shared cluster.
                    properties:
                      checkedBy:
                        description: 'The JobManagers that are fetching or checking
                          the job''s program: the UID and restart count of each pod.'
                        type: string
                      cluster:
                        description: 'Which of its clusters has the seat. Until then:
                          the one that a rollback would like.'
                        type: string
                      failedMove:
                        description: The last move to a newer cluster, if it was given
                          up.
                        properties:
                          cluster:
                            description: The cluster that it was to move to.
                            type: string
                          message:
                            description: Why it could not.
                            type: string
                          retryAt:
                            description: When it tries again. It does not if it had
                              been stopped for the move, or if the new JobManager
                              was lost at each attempt.
                            format: date-time
                            type: string
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      name:
                        description: Its name.
                        type: string
                      slots:
                        description: The slots that the job needs.
                        format: int32
                        type: integer
                      uid:
                        description: Its UID, once the run has a seat.
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  inheritedNonces:
                    description: The nonces of an earlier application's rewinds, from
                      the submission until it is confirmed.
                    items:
                      type: string
                    type: array
                  jarSHA256:
                    description: The SHA-256 of the jar that `spec.jarURI` held. A
                      recovery or a rollback runs no other.
                    type: string
                  jobID:
                    description: Flink's job id.
                    type: string
                  jobsUnlistedSince:
                    description: Since when a session cluster has left a job out of
                      its list that was not seen to end.
                    format: date-time
                    type: string
                  lastCheckpoint:
                    description: The last checkpoint seen. Nothing older is ever restored
                      unasked.
                    properties:
                      checkpointID:
                        description: Flink's checkpoint id, where it is known.
                        format: int64
                        type: integer
                      path:
                        description: Path of the savepoint or checkpoint. It is empty
                          for a start with no state.
                        type: string
                      source:
                        description: 'Why it was chosen: `Savepoint`, `Checkpoint`,
                          `SavepointPath`, `FirstDeploy`, `SavepointDisabled`, `FallbackWithoutState`,
                          `JobCompleted`, `RestoreFrom`, `Namesake`, `Storage` or
                          `Adopted`.'
                        type: string
                      takenAt:
                        description: When it was taken, where that is known.
                        format: date-time
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  metadata:
                    description: Digest of the labels and annotations that were last
                      seen on the resource.
                    type: string
                  nativeOnly:
                    description: Whether the job is known to use a backend that has
                      native savepoints only, as ForSt does.
                    type: boolean
                  outlivedStops:
                    description: How many of its stops the job has gone on after.
                      A savepoint that one of those has left is not its newest state.
                    format: int32
                    type: integer
                  plan:
                    description: What pre-flight has found the job's code to set.
                    properties:
                      backend:
                        description: 'Its state backend: `HashMap`, `RocksDB` or `ForSt`.'
                        type: string
                      batch:
                        description: Whether it runs in batch mode.
                        type: boolean
                      checkpointing:
                        description: '`Off`, `Retained` or `NotRetained`.'
                        type: string
                      directory:
                        description: The checkpoint directory, if the job has one
                          of its own.
                        type: string
                      heapTimers:
                        description: Whether RocksDB or ForSt may keep the job's timers
                          on the heap.
                        type: boolean
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  restarts:
                    description: How often in a row `spec.restartPolicy` has started
                      the job again.
                    format: int32
                    type: integer
                  restorePoint:
                    description: What the job started from, and why.
                    properties:
                      checkpointID:
                        description: Flink's checkpoint id, where it is known.
                        format: int64
                        type: integer
                      path:
                        description: Path of the savepoint or checkpoint. It is empty
                          for a start with no state.
                        type: string
                      source:
                        description: 'Why it was chosen: `Savepoint`, `Checkpoint`,
                          `SavepointPath`, `FirstDeploy`, `SavepointDisabled`, `FallbackWithoutState`,
                          `JobCompleted`, `RestoreFrom`, `Namesake`, `Storage` or
                          `Adopted`.'
                        type: string
                      takenAt:
                        description: When it was taken, where that is known.
                        format: date-time
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  revision:
                    description: Hash of the spec that it runs. A ControllerRevision
                      holds that spec.
                    type: string
                  rewind:
                    description: The rewind that it is to make, until it is confirmed.
                    properties:
                      empty:
                        description: Start with no state. Use this or `path`.
                        type: boolean
                      nonce:
                        description: Each new value acts once.
                        maxLength: 256
                        type: string
                      path:
                        description: 'The savepoint or checkpoint: the directory that
                          holds its `_metadata`.'
                        maxLength: 2048
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  runningSince:
                    description: Since when all tasks have been seen running, while
                      the job is unconfirmed.
                    format: date-time
                    type: string
                  savepointDirectory:
                    description: The value of `spec.savepoints.directory` from which
                      that follows.
                    type: string
                  scaling:
                    description: The size of a job that is rescaled while it runs.
                    properties:
                      base:
                        additionalProperties:
                          format: int32
                          type: integer
                        description: The parallelism that `spec.parallelism` and the
                          job's code give each vertex. It is absent until Flink has
                          shown that.
                        type: object
                      declined:
                        description: A revision to which the job cannot be rescaled
                          while it runs, so that a new job has to take over.
                        type: string
                      evictedAt:
                        description: When the operator last removed a TaskManager
                          that had subtasks. Flink reports that as a failure of the
                          job.
                        format: date-time
                        type: string
                      failedGeneration:
                        description: The generation of the spec for which that failed.
                          Any edit gives it another try.
                        format: int64
                        type: integer
                      failure:
                        description: Why the job could not be given what `spec.vertexParallelism`
                          asks for.
                        properties:
                          live:
                            description: 'Whether a rescale of the running job failed.
                              Writing `scaleMode: NewCluster` then tries again.'
                            type: boolean
                          message:
                            description: The cause and the remedy.
                            type: string
                          reason:
                            description: The condition reason.
                            type: string
                          resumed:
                            description: Whether a first deploy failed with the state
                              of an earlier application. Turning `resumeOnRecreate`
                              off then tries again.
                            type: boolean
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      fixed:
                        additionalProperties:
                          format: int32
                          maximum: 32768
                          minimum: 1
                          type: integer
                        description: The `spec.vertexParallelism` that is in force.
                        type: object
                      parallelism:
                        additionalProperties:
                          format: int32
                          type: integer
                        description: The parallelism that each vertex is to have,
                          by the vertex's id. A job that takes over from this one
                          gets the same.
                        type: object
                      rescale:
                        description: The rescale in progress.
                        properties:
                          appliedAt:
                            description: When Flink was asked for it. Until then the
                              job is untouched.
                            format: date-time
                            type: string
                          base:
                            additionalProperties:
                              format: int32
                              type: integer
                            description: 'For `Parallelism`: what a new job of that
                              revision would give each vertex.'
                            type: object
                          cause:
                            description: 'What asks for it: `Parallelism`, `VertexParallelism`
                              or `Autoscaler`.'
                            type: string
                          revision:
                            description: 'For `Parallelism`: the revision that the
                              job will then run.'
                            type: string
                          since:
                            description: When it began.
                            format: date-time
                            type: string
                          to:
                            additionalProperties:
                              format: int32
                              type: integer
                            description: The parallelism that each vertex is to get.
                            type: object
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      retryAt:
                        description: When it is tried again in any case. It is absent
                          if the attempt had disturbed the job.
                        format: date-time
                        type: string
                      slots:
                        description: The slots that this takes.
                        format: int32
                        type: integer
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  seen:
                    description: Whether Flink has listed the job.
                    type: boolean
                  session:
                    description: Set for a session cluster, which is given no job.
                    type: boolean
                  stopDirectory:
                    description: The directory in which each attempt to stop the job
                      has a directory of its own.
                    type: string
                  stops:
                    description: Number of attempts to stop the job.
                    format: int32
                    type: integer
                  submission:
                    description: The submission, recorded before it is sent.
                    properties:
                      allowNonRestoredState:
                        description: The spec's `allowNonRestoredState` at that time.
                        type: boolean
                      archiveDirectory:
                        description: Where the JobManager notes the jobs that have
                          ended.
                        type: string
                      at:
                        description: When it was recorded.
                        format: date-time
                        type: string
                      borrowsState:
                        description: Whether the job's checkpoints may go on referring
                          to the files of its restore point, as the changelog backend
                          needs, and as spares ForSt a copy.
                        type: boolean
                      checkpointing:
                        description: How the job is expected to take checkpoints,
                          until Flink has told.
                        type: string
                      defaultDirectory:
                        description: The checkpoint directory that the operator gives
                          the job, since none is set.
                        type: string
                      defaultInterval:
                        description: Whether the operator turns checkpoints on for
                          the job, since no interval is set.
                        type: boolean
                      heartbeatTimeout:
                        description: How long TaskManagers go on without their JobManager.
                        type: string
                      highAvailability:
                        description: Whether Flink itself recovers the job after the
                          loss of a JobManager.
                        type: boolean
                      jobManager:
                        description: UID and restart count of each JobManager pod.
                        type: string
                      process:
                        description: What identifies the JobManager's process. It
                          is empty with standby JobManagers.
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  suspended:
                    description: Whether the application was suspended with this run.
                      Its successor goes on from it, whatever `savepointDisabled`
                      says.
                    type: boolean
                  unresolvedStops:
                    description: Number of those that may have left a savepoint.
                    format: int32
                    type: integer
                  unwatched:
                    description: Whether the operator was down, or could not reach
                      the job, for some time between the job's submission and its
                      confirmation.
                    type: boolean
                  wrongState:
                    description: 'Set if Flink reports that the job did not start
                      from `restorePoint`: what it started from instead.'
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
              defaults:
                description: What the operator's [defaults](defaults.md) add to the
                  spec.
                properties:
                  offered:
                    description: Those that the next deploy picks up.
                    type: string
                  pins:
                    description: Those of the live spec, and then those of earlier
                      specs that a revert may return to.
                    items:
                      description: Pin ties a job to the defaults that it was first
                        deployed with.
                      properties:
                        job:
                          description: Hash of the spec with these defaults, whatever
                            its parallelism.
                          type: string
                        values:
                          description: The defaults.
                          type: string
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                type: object
                x-kubernetes-preserve-unknown-fields: true
              deployHash:
                description: 'Id of the cluster that holds the last confirmed job,
                  or with `BlueGreen` the established one: the label `flink-app-hash`
                  of its objects.'
                type: string
              deployVersion:
                description: 'With `BlueGreen`: the colour of the established version.'
                type: string
              deploymentMode:
                description: The spec's `deploymentMode`.
                type: string
              drain:
                description: 'With `spec.drain`: the cordoned nodes that the application
                  has yet to leave.'
                properties:
                  nodes:
                    description: Those nodes.
                    items:
                      type: string
                    type: array
                  problem:
                    description: Why the job is not moved. Once this is set, its pods
                      can be evicted.
                    type: string
                  since:
                    description: When the first of them was seen to be cordoned.
                    format: date-time
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
              established:
                description: 'With `BlueGreen`: the older version, from the start
                  of an update until a teardown. The fields above are then about the
                  newer one.'
                properties:
                  abandoned:
                    description: As `status.abandoned`.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  current:
                    description: As `status.current`.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  handover:
                    description: As `status.handover`.
                    properties:
                      byCheckpoint:
                        description: Whether the old job is to end after a checkpoint,
                          as `spec.stopWith` asks.
                        type: boolean
                      cause:
                        description: 'Why it began: `FirstDeploy`, `Update`, `Recovery`,
                          `Rollback`, `Suspend`, `Resume` or `Deletion`.'
                        type: string
                      failedRuns:
                        description: Runs that were lost or failed before they were
                          confirmed.
                        format: int32
                        type: integer
                      failedStops:
                        description: Attempts at a savepoint that have failed.
                        format: int32
                        type: integer
                      fork:
                        description: 'With `BlueGreen`: the established job''s state,
                          from which the new version is to start.'
                        properties:
                          checkpointID:
                            description: Flink's checkpoint id, where it is known.
                            format: int64
                            type: integer
                          path:
                            description: Path of the savepoint or checkpoint. It is
                              empty for a start with no state.
                            type: string
                          source:
                            description: 'Why it was chosen: `Savepoint`, `Checkpoint`,
                              `SavepointPath`, `FirstDeploy`, `SavepointDisabled`,
                              `FallbackWithoutState`, `JobCompleted`, `RestoreFrom`,
                              `Namesake`, `Storage` or `Adopted`.'
                            type: string
                          takenAt:
                            description: When it was taken, where that is known.
                            format: date-time
                            type: string
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      generation:
                        description: 'In a suspension: the generation of the spec
                          for which it is tried.'
                        format: int64
                        type: integer
                      jobStops:
                        description: 'In the deletion of a session cluster: the stop
                          of each of its jobs.'
                        items:
                          description: JobStop is the stop with a savepoint of one
                            job on a session cluster.
                          properties:
                            at:
                              description: When the last attempt began or failed.
                              format: date-time
                              type: string
                            failures:
                              description: Attempts that have failed.
                              format: int32
                              type: integer
                            jobID:
                              description: Flink's job id.
                              type: string
                            path:
                              description: The savepoint.
                              type: string
                            triggerID:
                              description: Flink's trigger id of the attempt in flight.
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        type: array
                      lastFailure:
                        description: The last failure.
                        properties:
                          live:
                            description: 'Whether a rescale of the running job failed.
                              Writing `scaleMode: NewCluster` then tries again.'
                            type: boolean
                          message:
                            description: The cause and the remedy.
                            type: string
                          reason:
                            description: The condition reason.
                            type: string
                          resumed:
                            description: Whether a first deploy failed with the state
                              of an earlier application. Turning `resumeOnRecreate`
                              off then tries again.
                            type: boolean
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      leavesNode:
                        description: Whether that move is for `spec.drain`.
                        type: boolean
                      move:
                        description: 'Whether the update only moves the job to another
                          cluster: a newer one of its session cluster, one with a
                          renewed certificate, or one on other nodes.'
                        type: boolean
                      patient:
                        description: Whether it is in a wait that does not count towards
                          its phase's deadline.
                        type: boolean
                      resumedAt:
                        description: When the last such wait ended.
                        format: date-time
                        type: string
                      retryAt:
                        description: No stop or submission is tried again before this.
                        format: date-time
                        type: string
                      savepoint:
                        description: 'With `BlueGreen`: the savepoint in flight, which
                          leaves the established job running.'
                        properties:
                          at:
                            description: When it was recorded.
                            format: date-time
                            type: string
                          began:
                            description: The same, to the millisecond.
                            format: date-time
                            type: string
                          directory:
                            description: The target directory. No two attempts to
                              stop a job share one.
                            type: string
                          jobManager:
                            description: UID and restart count of each JobManager
                              pod. Another JobManager does not know what the attempt
                              has done.
                            type: string
                          triggerID:
                            description: Flink's trigger id.
                            type: string
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      stop:
                        description: The stop with a savepoint that is in flight.
                        properties:
                          at:
                            description: When it was recorded.
                            format: date-time
                            type: string
                          began:
                            description: The same, to the millisecond.
                            format: date-time
                            type: string
                          directory:
                            description: The target directory. No two attempts to
                              stop a job share one.
                            type: string
                          jobManager:
                            description: UID and restart count of each JobManager
                              pod. Another JobManager does not know what the attempt
                              has done.
                            type: string
                          triggerID:
                            description: Flink's trigger id.
                            type: string
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  next:
                    description: As `status.next`.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  phase:
                    description: The step that it is at.
                    type: string
                  phaseSince:
                    description: When the phase began.
                    format: date-time
                    type: string
                  tearingDown:
                    description: Whether it is being torn down.
                    type: boolean
                type: object
                x-kubernetes-preserve-unknown-fields: true
              failedDeployHash:
                description: Identifies the spec that failed. It is not tried again
                  until it changes.
                type: string
              failure:
                description: Why the spec named by `failedDeployHash` was not deployed.
                properties:
                  live:
                    description: 'Whether a rescale of the running job failed. Writing
                      `scaleMode: NewCluster` then tries again.'
                    type: boolean
                  message:
                    description: The cause and the remedy.
                    type: string
                  reason:
                    description: The condition reason.
                    type: string
                  resumed:
                    description: Whether a first deploy failed with the state of an
                      earlier application. Turning `resumeOnRecreate` off then tries
                      again.
                    type: boolean
                type: object
                x-kubernetes-preserve-unknown-fields: true
              handover:
                description: The handover in progress.
                properties:
                  byCheckpoint:
                    description: Whether the old job is to end after a checkpoint,
                      as `spec.stopWith` asks.
                    type: boolean
                  cause:
                    description: 'Why it began: `FirstDeploy`, `Update`, `Recovery`,
                      `Rollback`, `Suspend`, `Resume` or `Deletion`.'
                    type: string
                  failedRuns:
                    description: Runs that were lost or failed before they were confirmed.
                    format: int32
                    type: integer
                  failedStops:
                    description: Attempts at a savepoint that have failed.
                    format: int32
                    type: integer
                  fork:
                    description: 'With `BlueGreen`: the established job''s state,
                      from which the new version is to start.'
                    properties:
                      checkpointID:
                        description: Flink's checkpoint id, where it is known.
                        format: int64
                        type: integer
                      path:
                        description: Path of the savepoint or checkpoint. It is empty
                          for a start with no state.
                        type: string
                      source:
                        description: 'Why it was chosen: `Savepoint`, `Checkpoint`,
                          `SavepointPath`, `FirstDeploy`, `SavepointDisabled`, `FallbackWithoutState`,
                          `JobCompleted`, `RestoreFrom`, `Namesake`, `Storage` or
                          `Adopted`.'
                        type: string
                      takenAt:
                        description: When it was taken, where that is known.
                        format: date-time
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  generation:
                    description: 'In a suspension: the generation of the spec for
                      which it is tried.'
                    format: int64
                    type: integer
                  jobStops:
                    description: 'In the deletion of a session cluster: the stop of
                      each of its jobs.'
                    items:
                      description: JobStop is the stop with a savepoint of one job
                        on a session cluster.
                      properties:
                        at:
                          description: When the last attempt began or failed.
                          format: date-time
                          type: string
                        failures:
                          description: Attempts that have failed.
                          format: int32
                          type: integer
                        jobID:
                          description: Flink's job id.
                          type: string
                        path:
                          description: The savepoint.
                          type: string
                        triggerID:
                          description: Flink's trigger id of the attempt in flight.
                          type: string
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  lastFailure:
                    description: The last failure.
                    properties:
                      live:
                        description: 'Whether a rescale of the running job failed.
                          Writing `scaleMode: NewCluster` then tries again.'
                        type: boolean
                      message:
                        description: The cause and the remedy.
                        type: string
                      reason:
                        description: The condition reason.
                        type: string
                      resumed:
                        description: Whether a first deploy failed with the state
                          of an earlier application. Turning `resumeOnRecreate` off
                          then tries again.
                        type: boolean
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  leavesNode:
                    description: Whether that move is for `spec.drain`.
                    type: boolean
                  move:
                    description: 'Whether the update only moves the job to another
                      cluster: a newer one of its session cluster, one with a renewed
                      certificate, or one on other nodes.'
                    type: boolean
                  patient:
                    description: Whether it is in a wait that does not count towards
                      its phase's deadline.
                    type: boolean
                  resumedAt:
                    description: When the last such wait ended.
                    format: date-time
                    type: string
                  retryAt:
                    description: No stop or submission is tried again before this.
                    format: date-time
                    type: string
                  savepoint:
                    description: 'With `BlueGreen`: the savepoint in flight, which
                      leaves the established job running.'
                    properties:
                      at:
                        description: When it was recorded.
                        format: date-time
                        type: string
                      began:
                        description: The same, to the millisecond.
                        format: date-time
                        type: string
                      directory:
                        description: The target directory. No two attempts to stop
                          a job share one.
                        type: string
                      jobManager:
                        description: UID and restart count of each JobManager pod.
                          Another JobManager does not know what the attempt has done.
                        type: string
                      triggerID:
                        description: Flink's trigger id.
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  stop:
                    description: The stop with a savepoint that is in flight.
                    properties:
                      at:
                        description: When it was recorded.
                        format: date-time
                        type: string
                      began:
                        description: The same, to the millisecond.
                        format: date-time
                        type: string
                      directory:
                        description: The target directory. No two attempts to stop
                          a job share one.
                        type: string
                      jobManager:
                        description: UID and restart count of each JobManager pod.
                          Another JobManager does not know what the attempt has done.
                        type: string
                      triggerID:
                        description: Flink's trigger id.
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
              handovers:
                description: The last ten handovers, oldest first.
                items:
                  description: PastHandover is one that has ended.
                  properties:
                    at:
                      description: When it ended.
                      format: date-time
                      type: string
                    cause:
                      description: Why it began.
                      type: string
                    downtime:
                      description: 'The time until the new job''s tasks ran: from
                        the request to stop the old job, or from when the operator
                        found it lost. It is absent if no job was replaced.'
                      type: string
                    outcome:
                      description: '`Succeeded`, `Failed`, or `Superseded` by a newer
                        spec or a deletion.'
                      type: string
                    reason:
                      description: The condition reason of a failure.
                      type: string
                    source:
                      description: Why the new job got the state that it started from.
                      type: string
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              history:
                description: The last ten times that a revision ran or failed to,
                  oldest first.
                items:
                  description: Deploy is a time for which a revision ran, or an attempt
                    to run it that failed.
                  properties:
                    outcome:
                      description: 'How it ended: `Replaced`, `ReplacedWhileFailing`,
                        `Suspended`, `Completed`, `Cancelled` or `Failed`.'
                      type: string
                    reason:
                      description: The condition reason of a failure.
                      type: string
                    revision:
                      description: Hash of the spec.
                      type: string
                    since:
                      description: When its first job was submitted. It is absent
                        if no job was confirmed.
                      format: date-time
                      type: string
                    until:
                      description: When it ended. It is absent while it runs.
                      format: date-time
                      type: string
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              inPlaceUpdatedFromHash:
                description: Written by Lyft's operator for in-place scaling, and
                  removed at adoption.
                type: string
              jobStatus:
                description: The job, as Flink reports it. Counters are refreshed
                  at most once a minute, and less often in a fleet of more than 500.
                properties:
                  allowNonRestoredState:
                    description: Whether the job was allowed to drop state.
                    type: boolean
                  completedCheckpointCount:
                    description: Checkpoints that completed.
                    format: int32
                    type: integer
                  entryClass:
                    description: The main class that was submitted.
                    type: string
                  failedCheckpointCount:
                    description: Checkpoints that failed.
                    format: int32
                    type: integer
                  health:
                    description: '`Green` with all tasks running, `Yellow` with some
                      not, checkpoints that keep failing, a job that does not keep
                      up or one that is out of sight, `Red` when it has failed or
                      failed in the last minute.'
                    type: string
                  jarName:
                    description: The jar that was submitted.
                    type: string
                  jobID:
                    description: Flink's job id. It is empty between the old job's
                      end and the new one's submission.
                    type: string
                  jobOverviewURL:
                    description: The job's page in Flink's UI, with `operator.ingressUrlFormat`
                      or `operator.useKubectlProxy`.
                    type: string
                  jobRestartCount:
                    description: Flink's count of restores from a checkpoint or savepoint.
                    format: int32
                    type: integer
                  lastCheckpoint:
                    description: Path of the last checkpoint seen.
                    type: string
                  lastCheckpointTime:
                    description: When it completed.
                    format: date-time
                    type: string
                  lastFailingTime:
                    description: When the job last failed.
                    format: date-time
                    nullable: true
                    type: string
                  parallelism:
                    description: The parallelism that was submitted.
                    format: int32
                    type: integer
                  programArgs:
                    description: The arguments that were submitted.
                    type: string
                  restorePath:
                    description: What the job last restored.
                    type: string
                  restoreTime:
                    description: When it did.
                    format: date-time
                    type: string
                  runningTasks:
                    description: Tasks that are running.
                    format: int32
                    type: integer
                  startTime:
                    description: When the job started.
                    format: date-time
                    type: string
                  state:
                    description: Flink's job state. It is empty when Flink does not
                      know the job.
                    type: string
                  totalTasks:
                    description: Tasks in all.
                    format: int32
                    type: integer
                type: object
                x-kubernetes-preserve-unknown-fields: true
              lastCrash:
                description: The last failure of a job that still runs, or of one
                  that was given up for it.
                properties:
                  at:
                    description: When it failed.
                    format: date-time
                    type: string
                  causes:
                    description: The chain of exceptions, the outermost first.
                    items:
                      type: string
                    type: array
                  frame:
                    description: The innermost stack frame of the job's own code.
                    type: string
                  jobID:
                    description: Flink's job id.
                    type: string
                  restarts:
                    description: How often Flink had restarted the job.
                    format: int32
                    type: integer
                  task:
                    description: The chain of operators and the subtask that failed.
                      It is empty for a failure outside of tasks.
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
              lastOutOfMemory:
                description: The last time that a container was killed for want of
                  memory.
                properties:
                  at:
                    description: When it was killed.
                    format: date-time
                    type: string
                  message:
                    description: Which container it was, and the setting to change.
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
              lastSeenError:
                description: The handover's last error.
                properties:
                  appError:
                    description: What went wrong.
                    type: string
                  errorCode:
                    description: The condition reason that goes with it.
                    type: string
                  isFailFast:
                    description: Written by Lyft's operator only.
                    type: boolean
                  isRetryable:
                    description: Whether the call is tried again.
                    type: boolean
                  lastErrorUpdateTime:
                    description: When it went wrong.
                    format: date-time
                    type: string
                  maxRetries:
                    description: How often the call is tried again.
                    format: int32
                    type: integer
                  method:
                    description: The call that failed.
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
              lastUpdateDowntime:
                description: 'In the last update or its rollback: the time from the
                  request to stop the old job until all tasks of its successor ran.'
                type: string
              lastUpdatedAt:
                description: When status was last written.
                format: date-time
                type: string
              lineage:
                description: How this application's state descends from that of earlier
                  ones of the same name.
                properties:
                  error:
                    description: Why the pointer cannot be written.
                    type: string
                  holder:
                    description: The UID of the application that confirmed the current
                      job. Any other has this status from a backup.
                    type: string
                  home:
                    description: The directory of that pointer.
                    type: string
                  id:
                    description: The UID of the application with which the state began.
                    type: string
                  inherited:
                    description: What an earlier application has left, in the pointer's
                      format, until a job of this one is confirmed.
                    type: string
                  named:
                    description: A digest of the job and the directories that it names.
                    type: string
                  overtakenBy:
                    description: |-
                      The id of a job that may have got further than the known state, and was given up for a rewind that has not been confirmed.
                      It is "unrecorded" if Lyft's operator may have started a job or taken a savepoint before the adoption, on a JobManager that was lost or has forgotten it.
                    type: string
                  serial:
                    description: Rises with each job that is confirmed, also across
                      applications. A status from a backup has a lower one than the
                      pointer.
                    format: int64
                    type: integer
                  spentPaths:
                    description: Digests of the values that `spec.savepointPath` has
                      had, newest first. None of them rewinds a later application.
                    items:
                      type: string
                    type: array
                  written:
                    description: Digest of the pointer that was last written.
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
              load:
                description: The job's throughput and backlog. It is refreshed only
                  when status is written for another reason, or while the job does
                  not keep up.
                properties:
                  at:
                    description: When it was measured.
                    format: date-time
                    type: string
                  backPressurePercent:
                    description: The largest share of its time for which a source
                      has waited for the operators behind it.
                    format: int32
                    type: integer
                  backlog:
                    description: Records that wait for the sources. It is absent if
                      no source reports that.
                    format: int64
                    type: integer
                  backlogGrowthPerSecond:
                    description: The backlog's change in a second.
                    type: number
                  busiestVertex:
                    description: The chain of operators whose subtasks have worked
                      for the largest share of their time.
                    type: string
                  busyPercent:
                    description: That share.
                    format: int32
                    type: integer
                  jobID:
                    description: Flink's job id.
                    type: string
                  recordsPerSecond:
                    description: Records that the sources have read in a second.
                    type: number
                type: object
                x-kubernetes-preserve-unknown-fields: true
              next:
                description: The run that is to take over, during a handover.
                properties:
                  adopted:
                    description: Set if Lyft's operator started the job.
                    properties:
                      hash:
                        description: The label `flink-app-hash` of its Deployments,
                          where an in-place rescale has made that differ from its
                          pods'.
                        type: string
                      originUnknown:
                        description: Whether neither Flink nor the status has told
                          what it started from.
                        type: boolean
                      reconstructed:
                        description: Whether its revision was read from its Deployments,
                          since the spec had moved on.
                        type: boolean
                      savepoint:
                        description: A savepoint that Lyft's operator took of it.
                          It counts only if the job left nothing newer.
                        type: string
                      savepointUnknown:
                        description: Whether Lyft's operator had asked for a savepoint
                          whose result nobody knows.
                        type: boolean
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  announced:
                    description: Whether the pointer in storage names the job, or
                      cannot be written.
                    type: boolean
                  batch:
                    description: Whether the job is known to run in batch mode.
                    type: boolean
                  certificate:
                    description: The certificate that its cluster's pods have read,
                      if they use TLS.
                    properties:
                      dueAt:
                        description: 'From when the operator warns, or renews it:
                          for the last fifth of its life, and 14 days at most.'
                        format: date-time
                        type: string
                      expiresAt:
                        description: When it expires.
                        format: date-time
                        type: string
                      problem:
                        description: Why the last renewal has failed.
                        type: string
                      retryAt:
                        description: No renewal is tried before this.
                        format: date-time
                        type: string
                      warned:
                        description: Whether an event has warned of the expiry.
                        type: boolean
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  changelog:
                    description: Whether the job is known to use the changelog backend,
                      which its code may have turned on.
                    type: boolean
                  checkpointDirectory:
                    description: The directory that holds the job's `chk-N` directories.
                    type: string
                  checkpointing:
                    description: 'The job''s own checkpoint setting: `Off`, `Retained`
                      or `NotRetained`.'
                    type: string
                  cluster:
                    description: Id of its cluster, or of its seat on a shared one.
                    type: string
                  colour:
                    description: 'With `BlueGreen`: `green` or `blue`.'
                    type: string
                  created:
                    description: Whether the cluster's objects have been seen. From
                      then on its Deployments are never created again.
                    type: boolean
                  downSince:
                    description: When the operator asked the job to stop, or began
                      to fence it.
                    format: date-time
                    type: string
                  ended:
                    description: Set when the job ended without the operator's doing.
                      It is not started again unasked.
                    properties:
                      live:
                        description: 'Whether a rescale of the running job failed.
                          Writing `scaleMode: NewCluster` then tries again.'
                        type: boolean
                      message:
                        description: The cause and the remedy.
                        type: string
                      reason:
                        description: The condition reason.
                        type: string
                      resumed:
                        description: Whether a first deploy failed with the state
                          of an earlier application. Turning `resumeOnRecreate` off
                          then tries again.
                        type: boolean
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  fence:
                    description: Set once the job is to end, or has ended.
                    properties:
                      done:
                        description: Whether the job has ended for good.
                        type: boolean
                      halted:
                        description: Whether the operator ended the JobManager's process
                          abruptly, so that it deleted no checkpoint.
                        type: boolean
                      jobManager:
                        description: 'With high availability: UID and restart count
                          of each JobManager pod at that time.'
                        type: string
                      jobManagerGoneAt:
                        description: When the last JobManager pod was seen gone while
                          TaskManager pods remained.
                        format: date-time
                        type: string
                      jobState:
                        description: The terminal state in which the job was seen.
                        type: string
                      noCheckpoint:
                        description: Whether the JobManager refused the job, never
                          gave it tasks, or counted no checkpoint at its end.
                        type: boolean
                      removingCluster:
                        description: Whether the cluster is being removed, since the
                          job could not be seen to end.
                        type: boolean
                      since:
                        description: When it began.
                        format: date-time
                        type: string
                      taskManagersGoneAt:
                        description: When the last TaskManager pod was seen gone while
                          JobManager pods remained.
                        format: date-time
                        type: string
                      tasksUnconfirmed:
                        description: Whether Flink has shown the job as ended, while
                          a TaskManager has yet to confirm that. No successor starts
                          meanwhile.
                        type: boolean
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  finalState:
                    description: The newest state that the fenced job left.
                    properties:
                      checkpointID:
                        description: Flink's checkpoint id, where it is known.
                        format: int64
                        type: integer
                      path:
                        description: Path of the savepoint or checkpoint. It is empty
                          for a start with no state.
                        type: string
                      source:
                        description: 'Why it was chosen: `Savepoint`, `Checkpoint`,
                          `SavepointPath`, `FirstDeploy`, `SavepointDisabled`, `FallbackWithoutState`,
                          `JobCompleted`, `RestoreFrom`, `Namesake`, `Storage` or
                          `Adopted`.'
                        type: string
                      takenAt:
                        description: When it was taken, where that is known.
                        format: date-time
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  halfDoneStop:
                    description: Whether a stop that failed has completed its savepoint
                      all the same, which may be the job's newest state.
                    type: boolean
                  host:
                    description: Set for a job on a shared cluster.
                    properties:
                      checkedBy:
                        description: 'The JobManagers that are fetching or checking
                          the job''s program: the UID and restart count of each pod.'
                        type: string
                      cluster:
                        description: 'Which of its clusters has the seat. Until then:
                          the one that a rollback would like.'
                        type: string
                      failedMove:
                        description: The last move to a newer cluster, if it was given
                          up.
                        properties:
                          cluster:
                            description: The cluster that it was to move to.
                            type: string
                          message:
                            description: Why it could not.
                            type: string
                          retryAt:
                            description: When it tries again. It does not if it had
                              been stopped for the move, or if the new JobManager
                              was lost at each attempt.
                            format: date-time
                            type: string
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      name:
                        description: Its name.
                        type: string
                      slots:
                        description: The slots that the job needs.
                        format: int32
                        type: integer
                      uid:
                        description: Its UID, once the run has a seat.
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  inheritedNonces:
                    description: The nonces of an earlier application's rewinds, from
                      the submission until it is confirmed.
                    items:
                      type: string
                    type: array
                  jarSHA256:
                    description: The SHA-256 of the jar that `spec.jarURI` held. A
                      recovery or a rollback runs no other.
                    type: string
                  jobID:
                    description: Flink's job id.
                    type: string
                  jobsUnlistedSince:
                    description: Since when a session cluster has left a job out of
                      its list that was not seen to end.
                    format: date-time
                    type: string
                  lastCheckpoint:
                    description: The last checkpoint seen. Nothing older is ever restored
                      unasked.
                    properties:
                      checkpointID:
                        description: Flink's checkpoint id, where it is known.
                        format: int64
                        type: integer
                      path:
                        description: Path of the savepoint or checkpoint. It is empty
                          for a start with no state.
                        type: string
                      source:
                        description: 'Why it was chosen: `Savepoint`, `Checkpoint`,
                          `SavepointPath`, `FirstDeploy`, `SavepointDisabled`, `FallbackWithoutState`,
                          `JobCompleted`, `RestoreFrom`, `Namesake`, `Storage` or
                          `Adopted`.'
                        type: string
                      takenAt:
                        description: When it was taken, where that is known.
                        format: date-time
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  metadata:
                    description: Digest of the labels and annotations that were last
                      seen on the resource.
                    type: string
                  nativeOnly:
                    description: Whether the job is known to use a backend that has
                      native savepoints only, as ForSt does.
                    type: boolean
                  outlivedStops:
                    description: How many of its stops the job has gone on after.
                      A savepoint that one of those has left is not its newest state.
                    format: int32
                    type: integer
                  plan:
                    description: What pre-flight has found the job's code to set.
                    properties:
                      backend:
                        description: 'Its state backend: `HashMap`, `RocksDB` or `ForSt`.'
                        type: string
                      batch:
                        description: Whether it runs in batch mode.
                        type: boolean
                      checkpointing:
                        description: '`Off`, `Retained` or `NotRetained`.'
                        type: string
                      directory:
                        description: The checkpoint directory, if the job has one
                          of its own.
                        type: string
                      heapTimers:
                        description: Whether RocksDB or ForSt may keep the job's timers
                          on the heap.
                        type: boolean
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  restarts:
                    description: How often in a row `spec.restartPolicy` has started
                      the job again.
                    format: int32
                    type: integer
                  restorePoint:
                    description: What the job started from, and why.
                    properties:
                      checkpointID:
                        description: Flink's checkpoint id, where it is known.
                        format: int64
                        type: integer
                      path:
                        description: Path of the savepoint or checkpoint. It is empty
                          for a start with no state.
                        type: string
                      source:
                        description: 'Why it was chosen: `Savepoint`, `Checkpoint`,
                          `SavepointPath`, `FirstDeploy`, `SavepointDisabled`, `FallbackWithoutState`,
                          `JobCompleted`, `RestoreFrom`, `Namesake`, `Storage` or
                          `Adopted`.'
                        type: string
                      takenAt:
                        description: When it was taken, where that is known.
                        format: date-time
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  revision:
                    description: Hash of the spec that it runs. A ControllerRevision
                      holds that spec.
                    type: string
                  rewind:
                    description: The rewind that it is to make, until it is confirmed.
                    properties:
                      empty:
                        description: Start with no state. Use this or `path`.
                        type: boolean
                      nonce:
                        description: Each new value acts once.
                        maxLength: 256
                        type: string
                      path:
                        description: 'The savepoint or checkpoint: the directory that
                          holds its `_metadata`.'
                        maxLength: 2048
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  runningSince:
                    description: Since when all tasks have been seen running, while
                      the job is unconfirmed.
                    format: date-time
                    type: string
                  savepointDirectory:
                    description: The value of `spec.savepoints.directory` from which
                      that follows.
                    type: string
                  scaling:
                    description: The size of a job that is rescaled while it runs.
                    properties:
                      base:
                        additionalProperties:
                          format: int32
                          type: integer
                        description: The parallelism that `spec.parallelism` and the
                          job's code give each vertex. It is absent until Flink has
                          shown that.
                        type: object
                      declined:
                        description: A revision to which the job cannot be rescaled
                          while it runs, so that a new job has to take over.
                        type: string
                      evictedAt:
                        description: When the operator last removed a TaskManager
                          that had subtasks. Flink reports that as a failure of the
                          job.
                        format: date-time
                        type: string
                      failedGeneration:
                        description: The generation of the spec for which that failed.
                          Any edit gives it another try.
                        format: int64
                        type: integer
                      failure:
                        description: Why the job could not be given what `spec.vertexParallelism`
                          asks for.
                        properties:
                          live:
                            description: 'Whether a rescale of the running job failed.
                              Writing `scaleMode: NewCluster` then tries again.'
                            type: boolean
                          message:
                            description: The cause and the remedy.
                            type: string
                          reason:
                            description: The condition reason.
                            type: string
                          resumed:
                            description: Whether a first deploy failed with the state
                              of an earlier application. Turning `resumeOnRecreate`
                              off then tries again.
                            type: boolean
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      fixed:
                        additionalProperties:
                          format: int32
                          maximum: 32768
                          minimum: 1
                          type: integer
                        description: The `spec.vertexParallelism` that is in force.
                        type: object
                      parallelism:
                        additionalProperties:
                          format: int32
                          type: integer
                        description: The parallelism that each vertex is to have,
                          by the vertex's id. A job that takes over from this one
                          gets the same.
                        type: object
                      rescale:
                        description: The rescale in progress.
                        properties:
                          appliedAt:
                            description: When Flink was asked for it. Until then the
                              job is untouched.
                            format: date-time
                            type: string
                          base:
                            additionalProperties:
                              format: int32
                              type: integer
                            description: 'For `Parallelism`: what a new job of that
                              revision would give each vertex.'
                            type: object
                          cause:
                            description: 'What asks for it: `Parallelism`, `VertexParallelism`
                              or `Autoscaler`.'
                            type: string
                          revision:
                            description: 'For `Parallelism`: the revision that the
                              job will then run.'
                            type: string
                          since:
                            description: When it began.
                            format: date-time
                            type: string
                          to:
                            additionalProperties:
                              format: int32
                              type: integer
                            description: The parallelism that each vertex is to get.
                            type: object
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      retryAt:
                        description: When it is tried again in any case. It is absent
                          if the attempt had disturbed the job.
                        format: date-time
                        type: string
                      slots:
                        description: The slots that this takes.
                        format: int32
                        type: integer
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  seen:
                    description: Whether Flink has listed the job.
                    type: boolean
                  session:
                    description: Set for a session cluster, which is given no job.
                    type: boolean
                  stopDirectory:
                    description: The directory in which each attempt to stop the job
                      has a directory of its own.
                    type: string
                  stops:
                    description: Number of attempts to stop the job.
                    format: int32
                    type: integer
                  submission:
                    description: The submission, recorded before it is sent.
                    properties:
                      allowNonRestoredState:
                        description: The spec's `allowNonRestoredState` at that time.
                        type: boolean
                      archiveDirectory:
                        description: Where the JobManager notes the jobs that have
                          ended.
                        type: string
                      at:
                        description: When it was recorded.
                        format: date-time
                        type: string
                      borrowsState:
                        description: Whether the job's checkpoints may go on referring
                          to the files of its restore point, as the changelog backend
                          needs, and as spares ForSt a copy.
                        type: boolean
                      checkpointing:
                        description: How the job is expected to take checkpoints,
                          until Flink has told.
                        type: string
                      defaultDirectory:
                        description: The checkpoint directory that the operator gives
                          the job, since none is set.
                        type: string
                      defaultInterval:
                        description: Whether the operator turns checkpoints on for
                          the job, since no interval is set.
                        type: boolean
                      heartbeatTimeout:
                        description: How long TaskManagers go on without their JobManager.
                        type: string
                      highAvailability:
                        description: Whether Flink itself recovers the job after the
                          loss of a JobManager.
                        type: boolean
                      jobManager:
                        description: UID and restart count of each JobManager pod.
                        type: string
                      process:
                        description: What identifies the JobManager's process. It
                          is empty with standby JobManagers.
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  suspended:
                    description: Whether the application was suspended with this run.
                      Its successor goes on from it, whatever `savepointDisabled`
                      says.
                    type: boolean
                  unresolvedStops:
                    description: Number of those that may have left a savepoint.
                    format: int32
                    type: integer
                  unwatched:
                    description: Whether the operator was down, or could not reach
                      the job, for some time between the job's submission and its
                      confirmation.
                    type: boolean
                  wrongState:
                    description: 'Set if Flink reports that the job did not start
                      from `restorePoint`: what it started from instead.'
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
              observedGeneration:
                description: The generation of the spec that this status answers.
                format: int64
                type: integer
              operator:
                description: 'The installation of the operator that last wrote this
                  status: the namespace and name of its Lease.'
                type: string
              operatorSelector:
                description: Its `operator.selector`. An application that no longer
                  matches is free for another at once.
                type: string
              phase:
                description: The step that the application is at.
                type: string
              phaseSince:
                description: When the phase began.
                format: date-time
                type: string
              reason:
                description: The reason of the `Ready` condition.
                type: string
              restoreNonces:
                description: The last values of `spec.restoreFrom.nonce` that have
                  acted, newest first.
                items:
                  type: string
                type: array
              retryCount:
                description: Retries that the handover has used.
                format: int32
                type: integer
              rollbackHash:
                description: '`deployHash` at the last failure.'
                type: string
              runCount:
                description: Number of runs begun. Cluster and job ids derive from
                  it, so none is ever used twice.
                format: int64
                type: integer
              savepointPath:
                description: What the next job restores; during a deletion, what the
                  last one left.
                type: string
              savepointTriggerId:
                description: Id of the savepoint in flight.
                type: string
              savepointing:
                description: Periodic and on-demand savepoints.
                properties:
                  answered:
                    description: The last requests that were answered.
                    properties:
                      annotation:
                        description: The value of the annotation `flink.k8s.io/savepoint`.
                        type: string
                      nonce:
                        description: The value of `spec.savepoints.nonce`.
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  attempts:
                    description: Number of attempts. Trigger ids derive from it.
                    format: int32
                    type: integer
                  checkedDirectory:
                    description: The directory that was last found writable.
                    type: string
                  error:
                    description: Why the last one failed. A success empties it.
                    type: string
                  inFlight:
                    description: The savepoint in progress.
                    properties:
                      answers:
                        description: The requests that it will answer.
                        properties:
                          annotation:
                            description: The value of the annotation `flink.k8s.io/savepoint`.
                            type: string
                          nonce:
                            description: The value of `spec.savepoints.nonce`.
                            type: string
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      at:
                        description: When it was recorded.
                        format: date-time
                        type: string
                      began:
                        description: The same, to the millisecond.
                        format: date-time
                        type: string
                      cause:
                        description: '`Periodic` or `OnDemand`.'
                        type: string
                      directory:
                        description: The target directory. No two attempts to stop
                          a job share one.
                        type: string
                      jobID:
                        description: The job.
                        type: string
                      jobManager:
                        description: UID and restart count of each JobManager pod.
                          Another JobManager does not know what the attempt has done.
                        type: string
                      revision:
                        description: Its revision.
                        type: string
                      triggerID:
                        description: Flink's trigger id.
                        type: string
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  nextAt:
                    description: When the next periodic savepoint is due.
                    format: date-time
                    type: string
                  oldCheckpoints:
                    description: 'With `cleanCheckpoints`: the checkpoint directories
                      that are yet to be deleted.'
                    items:
                      description: OldCheckpoints is the checkpoint directory of a
                        job that was replaced.
                      properties:
                        directory:
                          description: The directory.
                          type: string
                        removal:
                          description: Set once it is being deleted.
                          properties:
                            at:
                              description: When the next attempt is due.
                              format: date-time
                              type: string
                            error:
                              description: Why the last attempt failed.
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  schedule:
                    description: The schedule from which `nextAt` follows.
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
              savepoints:
                description: 'The savepoints that the operator took and has not deleted,
                  newest first: up to 20, or 120 with retention.'
                items:
                  description: Savepoint is one that the operator took.
                  properties:
                    cause:
                      description: 'Why it was taken: `Periodic`, `OnDemand`, `Update`,
                        `Rewind`, `Suspend` or `Deletion`.'
                      type: string
                    duration:
                      description: How long it took.
                      type: string
                    path:
                      description: Its directory.
                      type: string
                    removal:
                      description: Set once retention is deleting it.
                      properties:
                        at:
                          description: When the next attempt is due.
                          format: date-time
                          type: string
                        error:
                          description: Why the last attempt failed.
                          type: string
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    revision:
                      description: The revision of its job.
                      type: string
                    sizeBytes:
                      description: Its size. This follows some seconds after the rest.
                      format: int64
                      type: integer
                    takenAt:
                      description: When it was complete.
                      format: date-time
                      type: string
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              seats:
                description: 'In a session cluster: the jobs of the applications that
                  name it in `spec.sessionCluster`.'
                items:
                  description: Seat is the place of one job of another application
                    on a session cluster.
                  properties:
                    app:
                      description: Name of the job's application.
                      type: string
                    cluster:
                      description: The cluster that it is on. It is empty while the
                        job waits for a seat.
                      type: string
                    eviction:
                      description: Set once the job is to end.
                      properties:
                        endedAt:
                          description: Since when the JobManager has not run the job.
                          format: date-time
                          type: string
                        removingCluster:
                          description: Whether the whole cluster is being removed.
                          type: boolean
                        since:
                          description: When it began.
                          format: date-time
                          type: string
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    jobID:
                      description: Flink's job id.
                      type: string
                    jobManager:
                      description: 'Without high availability: UID and restart count
                        of the JobManager''s pod. Its end is that of the seat.'
                      type: string
                    obstacle:
                      description: Why it waits, if that needs someone's help.
                      properties:
                        live:
                          description: 'Whether a rescale of the running job failed.
                            Writing `scaleMode: NewCluster` then tries again.'
                          type: boolean
                        message:
                          description: The cause and the remedy.
                          type: string
                        reason:
                          description: The condition reason.
                          type: string
                        resumed:
                          description: Whether a first deploy failed with the state
                            of an earlier application. Turning `resumeOnRecreate`
                            off then tries again.
                          type: boolean
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    process:
                      description: 'Without high availability: what identifies the
                        JobManager''s process.'
                      type: string
                    slots:
                      description: The slots that are kept for it.
                      format: int32
                      type: integer
                    uid:
                      description: UID of that application.
                      type: string
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              selector:
                description: Selects the job's TaskManager pods. A HorizontalPodAutoscaler
                  reads it through the `scale` subresource.
                type: string
              standby:
                description: The idle cluster of `spec.standby`.
                properties:
                  cluster:
                    description: Its id.
                    type: string
                  colour:
                    description: 'With `BlueGreen`: `green` or `blue`.'
                    type: string
                  metadata:
                    description: Digest of the labels and annotations that its pods
                      were given.
                    type: string
                  problem:
                    description: What keeps it from getting ready.
                    type: string
                  ready:
                    description: Whether all its pods run, and are warmed up.
                    type: boolean
                  revision:
                    description: Hash of the spec that it is made from.
                    type: string
                  warmed:
                    description: UID and restart count of the JobManager and the TaskManagers
                      that were last warmed up, as a digest.
                    type: string
                type: object
                x-kubernetes-preserve-unknown-fields: true
              startedAt:
                description: When the operator first saw the application.
                format: date-time
                type: string
              strangers:
                description: 'Jobs that someone else has submitted to the application''s
                  clusters: up to five for each.'
                items:
                  description: Stranger is a job that someone else has submitted to
                    one of the application's clusters.
                  properties:
                    cluster:
                      description: The cluster's id.
                      type: string
                    jobID:
                      description: Flink's job id.
                      type: string
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              teardownHash:
                description: 'With `BlueGreen`: the spec''s revision, if the version
                  that ran it was torn down. It is not deployed again until it changes.'
                type: string
              updatingHash:
                description: 'With `BlueGreen`: the id of the newer version''s cluster,
                  until a teardown.'
                type: string
              updatingVersion:
                description: 'With `BlueGreen`: the newest colour. A teardown empties
                  it.'
                type: string
              versionStatuses:
                description: 'With `BlueGreen`: the established version, and then
                  the newer one or a blank entry.'
                items:
                  description: FlinkApplicationVersionStatus describes one colour
                    of a BlueGreen application.
                  properties:
                    appVersion:
                      description: The colour.
                      type: string
                    clusterStatus:
                      description: Its cluster.
                      properties:
                        availableTaskSlots:
                          description: Slots that are free.
                          format: int32
                          type: integer
                        clusterOverviewURL:
                          description: The cluster's page in Flink's UI, with `operator.ingressUrlFormat`
                            or `operator.useKubectlProxy`.
                          type: string
                        health:
                          description: '`Green` with all TaskManagers registered,
                            `Yellow` with some missing, `Red` when the JobManager
                            does not answer.'
                          type: string
                        healthyTaskManagers:
                          description: TaskManagers that are registered with the JobManager.
                          format: int32
                          type: integer
                        jobManagerHeap:
                          description: The largest heap that the JobManager's JVM
                            may use, as it reports it.
                          type: string
                        numberOfTaskManagers:
                          description: TaskManager pods that are ready.
                          format: int32
                          type: integer
                        numberOfTaskSlots:
                          description: Slots in all.
                          format: int32
                          type: integer
                        taskManagerHeap:
                          description: The same for a TaskManager.
                          type: string
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    jobStatus:
                      description: Its job.
                      properties:
                        allowNonRestoredState:
                          description: Whether the job was allowed to drop state.
                          type: boolean
                        completedCheckpointCount:
                          description: Checkpoints that completed.
                          format: int32
                          type: integer
                        entryClass:
                          description: The main class that was submitted.
                          type: string
                        failedCheckpointCount:
                          description: Checkpoints that failed.
                          format: int32
                          type: integer
                        health:
                          description: '`Green` with all tasks running, `Yellow` with
                            some not, checkpoints that keep failing, a job that does
                            not keep up or one that is out of sight, `Red` when it
                            has failed or failed in the last minute.'
                          type: string
                        jarName:
                          description: The jar that was submitted.
                          type: string
                        jobID:
                          description: Flink's job id. It is empty between the old
                            job's end and the new one's submission.
                          type: string
                        jobOverviewURL:
                          description: The job's page in Flink's UI, with `operator.ingressUrlFormat`
                            or `operator.useKubectlProxy`.
                          type: string
                        jobRestartCount:
                          description: Flink's count of restores from a checkpoint
                            or savepoint.
                          format: int32
                          type: integer
                        lastCheckpoint:
                          description: Path of the last checkpoint seen.
                          type: string
                        lastCheckpointTime:
                          description: When it completed.
                          format: date-time
                          type: string
                        lastFailingTime:
                          description: When the job last failed.
                          format: date-time
                          nullable: true
                          type: string
                        parallelism:
                          description: The parallelism that was submitted.
                          format: int32
                          type: integer
                        programArgs:
                          description: The arguments that were submitted.
                          type: string
                        restorePath:
                          description: What the job last restored.
                          type: string
                        restoreTime:
                          description: When it did.
                          format: date-time
                          type: string
                        runningTasks:
                          description: Tasks that are running.
                          format: int32
                          type: integer
                        startTime:
                          description: When the job started.
                          format: date-time
                          type: string
                        state:
                          description: Flink's job state. It is empty when Flink does
                            not know the job.
                          type: string
                        totalTasks:
                          description: Tasks in all.
                          format: int32
                          type: integer
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    versionHash:
                      description: The id of its cluster.
                      type: string
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
            type: object
            x-kubernetes-map-type: atomic
            x-kubernetes-preserve-unknown-fields: true
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: 'metadata.name becomes part of Service names: use at most 54 lower-case
            letters, digits and hyphens, starting with a letter'
          optionalOldSelf: true
          rule: oldSelf.hasValue() || self.metadata.name.matches('^[a-z]([-a-z0-9]{0,52}[a-z0-9])?$')
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: .status.selector
        specReplicasPath: .spec.parallelism
        statusReplicasPath: .status.jobStatus.parallelism
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.clusterStatus.health
      name: Cluster Health
      type: string
    - jsonPath: .status.jobStatus.health
      name: Job Health
      type: string
    - jsonPath: .status.clusterStatus.healthyTaskManagers
      name: Healthy TMs
      priority: 1
      type: string
    - jsonPath: .status.clusterStatus.numberOfTaskManagers
      name: Total TMs
      priority: 1
      type: string
    - jsonPath: .status.jobStatus.jobRestartCount
      name: Job Restarts
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.reason
      name: Reason
      priority: 1
      type: string
    deprecated: true
    deprecationWarning: flink.k8s.io/v1alpha1 is deprecated; change apiVersion to
      flink.k8s.io/v1beta1, and nothing else
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: FlinkApplication is one stateful Apache Flink job and the cluster
          that runs it.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: What should run.
            properties:
              allowChangedState:
                description: Lets a SQL job keep state whose meaning [an edit](sql.md#editing-a-script)
                  changes. The refusal of that edit gives the value, which counts
                  for no other edit.
                maxLength: 64
                type: string
              allowNonRestoredState:
                description: Lets the job drop state for which it has no operator.
                type: boolean
              autoscaler:
                description: '[Rescales the job by its load](autoscaling.md). It turns
                  on Flink''s adaptive scheduler.'
                properties:
                  catchUpTime:
                    description: 'The time in which the job is to work off a backlog,
                      such as `90s` or `1h`. Default: `5m`.'
                    maxLength: 32
                    pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d))+$
                    type: string
                  maxParallelism:
                    description: No vertex gets more subtasks than this.
                    format: int32
                    maximum: 32768
                    minimum: 1
                    type: integer
                  minParallelism:
                    description: 'No vertex gets fewer subtasks than this, unless
                      Flink allows it no more. Default: 1.'
                    format: int32
                    maximum: 32768
                    minimum: 1
                    type: integer
                  mode:
                    description: '`Scale` (default) rescales the job. `Advise` leaves
                      it as it is, and only says in status what it would do.'
                    enum:
                    - ""
                    - Scale
                    - Advise
                    type: string
                  scaleDownDelay:
                    description: 'How long the load has to fit on fewer TaskManagers
                      before the job shrinks. Default: `10m`.'
                    maxLength: 32
                    pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h|d))+$
                    type: string
                  targetUtilizationPercent:
                    description: 'The share of their time for which subtasks are to
                      be busy, at most, after a rescale. Default: 75.'
                    format: int32
                    maximum: 95
                    minimum: 10
                    type: integer
                required:
                - maxParallelism
                type: object
                x-kubernetes-validations:
                - fieldPath: .minParallelism
                  message: it is above maxParallelism; lower it, or raise that
                  rule: self.?minParallelism.orValue(1) <= self.maxParallelism
              blobPort:
                description: 'The blob server''s port. Default: 6125.'
                format: int32
                maximum: 65535
                minimum: 1
                type: integer
              cleanupAfter:
                description: 'How long the pods of a job that has completed or failed
                  stay, such as `0s` or `1h`. Default: for ever.'
                maxLength: 32
                type: string
              deleteMode:
                description: 'What deletion does with the job: `Savepoint` (default),
                  `SavepointRequired`, `ForceCancel` or `None`. It can be changed
                  during a deletion.'
                enum:
                - ""
                - Savepoint
                - SavepointRequired
                - ForceCancel
                - None
                type: string
              deploymentMode:
                description: How the next update is made. `Dual` (default) starts
                  the new cluster while the old job runs, `Single` only once the old
                  cluster is gone, and `BlueGreen` leaves both jobs running.
                enum:
                - ""
                - Dual
                - Single
                - BlueGreen
                type: string
              drain:
                description: '[Moves the job](draining.md) off a node that is drained,
                  as an update would, before its pods can be evicted. Write `{}` for
                  the defaults.'
                properties:
                  maxWait:
                    description: 'For how long after a cordon evictions are refused
                      at most. Default: `10m`.'
                    maxLength: 32
                    type: string
                type: object
              entryClass:
                description: 'The job''s main class. Default: the one in the jar''s
                  manifest.'
                type: string
              fallbackWithoutState:
                description: Starts the job with no state when there is neither a
                  savepoint nor a usable checkpoint.
                type: boolean
              flinkConfig:
                description: Flink's settings. Values are text, numbers or booleans;
                  nested maps become dotted keys, and lists are joined with `;`.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              flinkVersion:
                anyOf:
                - enum:
                  - a version in quotes
                - maximum: 0
                  minimum: 1
                description: The image's Flink version, in quotes, such as `"1.20"`.
                  A warning follows when the JobManager reports another.
                type: string
              forceRollback:
                description: Abandons the update in progress, and every later one
                  until it is cleared.
                type: boolean
              highAvailability:
                description: Sets up Flink's Kubernetes high availability, so that
                  Flink itself recovers from the loss of a JobManager.
                properties:
                  storageDir:
                    description: Durable directory in which Flink keeps what a new
                      JobManager needs.
                    minLength: 1
                    type: string
                required:
                - storageDir
                type: object
              image:
                description: Image of the JobManager and the TaskManagers. It is required
                  unless `sessionCluster` is set, or the operator's [defaults](defaults.md)
                  name one.
                minLength: 1
                type: string
              imagePullPolicy:
                description: 'When to pull the image. Default: `IfNotPresent`.'
                enum:
                - Always
                - Never
                - IfNotPresent
                type: string
              imagePullSecrets:
                description: Secrets for pulling the image.
                items:
                  properties:
                    name:
                      type: string
                  type: object
                  x-kubernetes-map-type: atomic
                type: array
              ingress:
                description: An Ingress for Flink's UI, in place of that of `operator.ingressUrlFormat`.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations of the Ingress.
                    type: object
                  className:
                    description: 'The IngressClass. Default: the cluster''s own.'
                    type: string
                  host:
                    description: The host. `{{$jobCluster}}` stands for the application's
                      name and colour.
                    minLength: 1
                    type: string
                  tls:
                    description: Turns TLS on.
                    properties:
                      secretName:
                        description: 'The Secret with the certificate. Default: the
                          ingress controller''s own.'
                        type: string
                    type: object
                required:
                - host
                type: object
              jarName:
                description: Name of the job's jar, which the image holds in `<web.upload.dir>/flink-web-upload/`.
                  Use this, `jarURI`, `python` or `sql`.
                type: string
              jarSHA256:
                description: The SHA-256 that the jar at `jarURI` must have.
                type: string
              jarURI:
                description: 'The job''s jar: `local:///path` in the image, `https://`,
                  or on any of Flink''s file systems. The JobManager fetches it.'
                maxLength: 8192
                type: string
              jars:
                description: More jars for the class path of a jar job or a SQL job.
                  The JobManager fetches them.
                items:
                  description: ExtraJar is a connector, a format or a library of functions.
                  properties:
                    sha256:
                      description: The SHA-256 that it must have. Only a `local://`
                        jar needs none.
                      type: string
                    uri:
                      description: Where it is, in any form that `jarURI` takes.
                      maxLength: 8192
                      minLength: 1
                      type: string
                  required:
                  - uri
                  type: object
                maxItems: 32
                type: array
              jobManagerConfig:
                description: The JobManager's pods.
                properties:
                  affinity:
                    description: Scheduling constraints of the pods.
                    properties:
                      nodeAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                preference:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                weight:
                                  format: int32
                                  maximum: 2147483647
                                  type: integer
                              required:
                              - preference
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            properties:
                              nodeSelectorTerms:
                                items:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - nodeSelectorTerms
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      podAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  format: int32
                                  maximum: 2147483647
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      podAntiAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  format: int32
                                  maximum: 2147483647
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                    type: object
                  envConfig:
                    description: Environment of Flink's container.
                    properties:
                      env:
                        description: Variables, set after the operator's own.
                        items:
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                            valueFrom:
                              properties:
                                configMapKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  required:
                                  - key
                                  type: object
                                  x-kubernetes-map-type: atomic
                                fieldRef:
                                  properties:
                                    apiVersion:
                                      type: string
                                    fieldPath:
                                      type: string
                                  required:
                                  - fieldPath
                                  type: object
                                  x-kubernetes-map-type: atomic
                                fileKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    optional:
                                      type: boolean
                                    path:
                                      type: string
                                    volumeName:
                                      type: string
                                  required:
                                  - key
                                  - path
                                  - volumeName
                                  type: object
                                  x-kubernetes-map-type: atomic
                                resourceFieldRef:
                                  properties:
                                    containerName:
                                      type: string
                                    divisor:
                                      pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                      x-kubernetes-preserve-unknown-fields: true
                                    resource:
                                      type: string
                                  required:
                                  - resource
                                  type: object
                                  x-kubernetes-map-type: atomic
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  required:
                                  - key
                                  type: object
                                  x-kubernetes-map-type: atomic
                              type: object
                          required:
                          - name
                          type: object
                        type: array
                      envFrom:
                        description: ConfigMaps and Secrets whose keys become variables.
                        items:
                          properties:
                            configMapRef:
                              properties:
                                name:
                                  type: string
                                optional:
                                  type: boolean
                              type: object
                              x-kubernetes-map-type: atomic
                            prefix:
                              type: string
                            secretRef:
                              properties:
                                name:
                                  type: string
                                optional:
                                  type: boolean
                              type: object
                              x-kubernetes-map-type: atomic
                          type: object
                        type: array
                    type: object
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: Labels that a node must have.
                    type: object
                  offHeapMemoryFraction:
                    description: Share of the memory request that is kept out of the
                      heap. It counts only if `flinkVersion` is empty or older than
                      1.11, and then replaces `systemMemoryFraction`.
                    maximum: 1
                    minimum: 0
                    type: number
                  podTemplate:
                    description: A pod template that is merged over these pods, after
                      `spec.podTemplate`.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  replicas:
                    description: 'Number of JobManagers. More than one needs high
                      availability. Default: 1.'
                    format: int32
                    maximum: 2147483647
                    minimum: 1
                    type: integer
                  resource:
                    description: 'Refused: the field is `resources`.'
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    x-kubernetes-validations:
                    - message: there is no such field; write resources
                      optionalOldSelf: true
                      rule: oldSelf.hasValue()
                  resources:
                    description: |-
                      Resources of Flink's container. Flink's process size follows the memory request.
                      Default: 3Gi and 250m to 4 CPUs for the JobManager, 2Gi and 500m to 2 CPUs for a TaskManager.
                    properties:
                      claims:
                        items:
                          properties:
                            name:
                              type: string
                            request:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        properties:
                          cpu:
                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-preserve-unknown-fields: true
                          ephemeral-storage:
                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-preserve-unknown-fields: true
                          memory:
                            maxLength: 64
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: give an amount of memory with its unit, such
                                as 2Gi or 2048Mi
                              messageExpression: 'type(self) == string && self.matches(''^[0-9.]+
                                ?[mMgG]'') ? ''Kubernetes has other units than Flink;
                                write '' + self.find(''[0-9.]+'') + (self.matches(''[gG]'')
                                ? ''Gi'' : ''Mi'') : '''''
                              optionalOldSelf: true
                              rule: '(oldSelf.hasValue() && oldSelf.value() == self)
                                || (type(self) == int ? self >= 1048576 : !self.matches(''[eE].?[0-9]{3}'')
                                && isQuantity(self) && !quantity(self).isLessThan(quantity(''1Mi'')))'
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      requests:
                        properties:
                          cpu:
                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-preserve-unknown-fields: true
                          ephemeral-storage:
                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-preserve-unknown-fields: true
                          memory:
                            maxLength: 64
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: give an amount of memory with its unit, such
                                as 2Gi or 2048Mi
                              messageExpression: 'type(self) == string && self.matches(''^[0-9.]+
                                ?[mMgG]'') ? ''Kubernetes has other units than Flink;
                                write '' + self.find(''[0-9.]+'') + (self.matches(''[gG]'')
                                ? ''Gi'' : ''Mi'') : '''''
                              optionalOldSelf: true
                              rule: '(oldSelf.hasValue() && oldSelf.value() == self)
                                || (type(self) == int ? self >= 1048576 : !self.matches(''[eE].?[0-9]{3}'')
                                && isQuantity(self) && !quantity(self).isLessThan(quantity(''1Mi'')))'
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                  systemMemoryFraction:
                    description: 'Share of the memory request that is kept out of
                      Flink''s process size. Default: 0.2.'
                    maximum: 1
                    minimum: 0
                    type: number
                  tolerations:
                    description: Taints that the pods tolerate.
                    items:
                      properties:
                        effect:
                          type: string
                        key:
                          type: string
                        operator:
                          type: string
                        tolerationSeconds:
                          format: int64
                          type: integer
                        value:
                          type: string
                      type: object
                    type: array
                type: object
              logConfig:
                additionalProperties:
                  type: string
                description: Files for Flink's `conf` directory by their names, such
                  as `log4j-console.properties`.
                type: object
              maxCheckpointRestoreAgeSeconds:
                description: 'Age of the oldest checkpoint that a job may start from.
                  Default: no limit.'
                format: int32
                maximum: 2147483647
                minimum: 1
                type: integer
              metricsQueryPort:
                description: 'The port of Flink''s internal metrics query service.
                  Default: 50101.'
                format: int32
                maximum: 65535
                minimum: 1
                type: integer
              networkPolicy:
                description: 'Admits only the application''s own pods, the operator
                  and the peers that it names. `{}` names none. Default: Flink''s
                  own ports are closed to other namespaces.'
                properties:
                  from:
                    description: The peers, such as an ingress controller.
                    items:
                      properties:
                        ipBlock:
                          properties:
                            cidr:
                              type: string
                            except:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - cidr
                          type: object
                        namespaceSelector:
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                  values:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                type: string
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                        podSelector:
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                  values:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                type: string
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                      type: object
                    type: array
                  ports:
                    description: 'The ports that they may reach. Default: the UI''s.'
                    items:
                      properties:
                        endPort:
                          format: int32
                          maximum: 2147483647
                          type: integer
                        port:
                          anyOf:
                          - type: integer
                          - type: string
                          x-kubernetes-int-or-string: true
                        protocol:
                          type: string
                      type: object
                    type: array
                type: object
              parallelism:
                description: The job's parallelism, which every job needs. The cluster
                  gets `parallelism / taskSlots` TaskManagers, rounded up.
                format: int32
                maximum: 32768
                minimum: 1
                type: integer
              podDisruptionBudget:
                description: Limits evictions of the pods.
                properties:
                  maxUnavailable:
                    anyOf:
                    - type: integer
                    - type: string
                    description: 'Pods that may be down, as a number or a percentage.
                      0 refuses every eviction. Default: 1.'
                    x-kubernetes-int-or-string: true
                  minAvailable:
                    anyOf:
                    - type: integer
                    - type: string
                    description: Pods that have to stay, as a number or a percentage.
                      Use this or `maxUnavailable`.
                    x-kubernetes-int-or-string: true
                type: object
              podTemplate:
                description: A pod template that is [merged](pods.md#templates) over
                  all pods. Flink's container is named `flink` in it.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              preflight:
                description: What is checked before the old job is stopped. `Full`
                  (default) also runs the new job's `main()`, `Storage` runs no user
                  code, and `None` checks nothing.
                enum:
                - ""
                - Full
                - Storage
                - None
                type: string
              programArgs:
                description: 'The job''s arguments, split as Flink 1.x splits them:
                  at white space, except in a word that starts with a quote. Every
                  quote is then removed.'
                maxLength: 131072
                type: string
              programArgsList:
                description: The job's arguments, one in each item. `$(NAME)` takes
                  the value of that variable in the JobManager's container, if it
                  has one, and `$$(NAME)` gives the text `$(NAME)`. Use this or `programArgs`.
                items:
                  maxLength: 131072
                  type: string
                maxItems: 4096
                type: array
                x-kubernetes-validations:
                - message: the arguments take more than 128 KiB; pass the long ones
                    in a file
                  optionalOldSelf: true
                  rule: self.map(argument, size(argument)).sum() <= 131072 || oldSelf
                    == optional.of(self)
              python:
                description: A PyFlink job.
                properties:
                  files:
                    description: Files, folders and archives that are put on the job's
                      `PYTHONPATH`.
                    items:
                      type: string
                    type: array
                  module:
                    description: The module to run, as with `python -m`. Use this
                      or `script`.
                    type: string
                  requirements:
                    description: Path of a `requirements.txt`, which pip installs
                      on each TaskManager whenever the job starts.
                    type: string
                  script:
                    description: Path of the script to run.
                    type: string
                type: object
              queryPort:
                description: 'The queryable state port. Default: 6124.'
                format: int32
                maximum: 65535
                minimum: 1
                type: integer
              restartNonce:
                description: Any new value redeploys the job, with its state.
                type: string
              restartPolicy:
                description: '`OnFailure` starts a job that has failed for good, or
                  was cancelled by hand, again from its newest state. Default: `Never`.'
                enum:
                - ""
                - Never
                - OnFailure
                type: string
              restoreFrom:
                description: Rewinds the job to a savepoint, or to no state, once
                  for each new nonce.
                properties:
                  empty:
                    description: Start with no state. Use this or `path`.
                    type: boolean
                  nonce:
                    description: Each new value acts once.
                    maxLength: 256
                    type: string
                  path:
                    description: 'The savepoint or checkpoint: the directory that
                      holds its `_metadata`.'
                    maxLength: 2048
                    type: string
                type: object
              resumeOnRecreate:
                description: 'Whether the first job goes on from the state that an
                  earlier application of this name has left. Default: true, unless
                  `savepointDisabled` is set.'
                type: boolean
              rpcPort:
                description: 'The JobManager''s RPC port. Default: 6123.'
                format: int32
                maximum: 65535
                minimum: 1
                type: integer
              savepointDisabled:
                description: Updates take no savepoint, and the new job starts with
                  no state. Recovery and deletion still keep state.
                type: boolean
              savepointInfo:
                description: 'Deprecated: use `savepointPath`.'
                properties:
                  savepointLocation:
                    description: Used when `savepointPath` is empty.
                    type: string
                type: object
              savepointPath:
                description: Savepoint or checkpoint to start from. It counts on the
                  first deploy only, and not if an earlier application of this name
                  had it too.
                type: string
              savepoints:
                description: Periodic and on-demand savepoints, and their retention.
                  No field of it restarts the job.
                properties:
                  cleanCheckpoints:
                    description: Delete the checkpoint directory of each job that
                      is replaced from now on, once nothing needs it.
                    type: boolean
                  directory:
                    description: Where savepoints go, in place of Flink's savepoint
                      directory.
                    maxLength: 1024
                    type: string
                  format:
                    description: '`Canonical` restores on any state backend. `Native`
                      is faster, and restores on the same one. Default: `Native` in
                      an update that keeps RocksDB, with its timers, and Flink''s
                      minor version, and otherwise `Canonical`.'
                    enum:
                    - ""
                    - Canonical
                    - Native
                    type: string
                  keep:
                    description: 'Delete all but this many of the savepoints that
                      the operator took. Default: keep all.'
                    format: int32
                    maximum: 100
                    minimum: 1
                    type: integer
                  maxAge:
                    description: 'Delete those that are older than this, such as `36h`
                      or `7d`. Default: keep all.'
                    maxLength: 32
                    type: string
                  nonce:
                    description: Each new value takes one savepoint.
                    maxLength: 256
                    type: string
                  schedule:
                    description: 'When to take one: `@every 30m`, or a cron line such
                      as `CRON_TZ=Europe/Berlin 0 3 * * *`. The default zone is UTC.'
                    maxLength: 256
                    type: string
                type: object
              scaleMode:
                description: |-
                  `NewCluster` treats a change of parallelism as any other update, and `InPlace` keeps the JobManager if nothing else changes.
                  Unless it is `NewCluster`, a job under the adaptive scheduler is rescaled while it runs. Any other job gets a new cluster by default.
                enum:
                - ""
                - NewCluster
                - InPlace
                type: string
              securityContext:
                description: Security context of all pods.
                properties:
                  appArmorProfile:
                    properties:
                      localhostProfile:
                        type: string
                      type:
                        type: string
                    required:
                    - type
                    type: object
                  fsGroup:
                    format: int64
                    type: integer
                  fsGroupChangePolicy:
                    type: string
                  runAsGroup:
                    format: int64
                    type: integer
                  runAsNonRoot:
                    type: boolean
                  runAsUser:
                    format: int64
                    type: integer
                  seLinuxChangePolicy:
                    type: string
                  seLinuxOptions:
                    properties:
                      level:
                        type: string
                      role:
                        type: string
                      type:
                        type: string
                      user:
                        type: string
                    type: object
                  seccompProfile:
                    properties:
                      localhostProfile:
                        type: string
                      type:
                        type: string
                    required:
                    - type
                    type: object
                  supplementalGroups:
                    items:
                      format: int64
                      type: integer
                    type: array
                    x-kubernetes-list-type: atomic
                  supplementalGroupsPolicy:
                    type: string
                  sysctls:
                    items:
                      properties:
                        name:
                          type: string
                        value:
                          type: string
                      required:
                      - name
                      - value
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  windowsOptions:
                    properties:
                      gmsaCredentialSpec:
                        type: string
                      gmsaCredentialSpecName:
                        type: string
                      hostProcess:
                        type: boolean
                      runAsUserName:
                        type: string
                    type: object
                type: object
              service:
                description: A Service, `<name>-ui`, for Flink's UI.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations of the Service.
                    type: object
                  type:
                    description: 'Default: `ClusterIP`.'
                    enum:
                    - ClusterIP
                    - NodePort
                    - LoadBalancer
                    type: string
                type: object
              serviceAccountName:
                description: 'ServiceAccount of all pods. Default: the namespace''s
                  own, or `flink` with `highAvailability`.'
                type: string
              sessionCluster:
                description: Runs the job on this [session cluster](shared-clusters.md)
                  of the same namespace, and not on a cluster of its own. The fields
                  about pods are then left out.
                maxLength: 54
                type: string
              sql:
                description: A [SQL job](sql.md).
                properties:
                  script:
                    description: The statements, as for Flink's SQL client. All its
                      `INSERT`s run as one job. An edit of white space or comments
                      restarts nothing.
                    maxLength: 262144
                    minLength: 1
                    type: string
                required:
                - script
                type: object
              standby:
                description: Keeps an idle second cluster running, on which a lost
                  job [returns sooner](recovery.md#a-standby-cluster).
                type: boolean
              stopWith:
                description: How an update ends the old job. `Savepoint` (default)
                  repeats no record. `Checkpoint` is [faster for large state](large-state.md),
                  and repeats the last records in sinks that are not transactional.
                enum:
                - ""
                - Savepoint
                - Checkpoint
                type: string
              suspend:
                description: Stops the job with a savepoint and removes its pods.
                  Clearing it resumes with state.
                type: boolean
              taskManagerConfig:
                description: The TaskManagers' pods.
                properties:
                  affinity:
                    description: Scheduling constraints of the pods.
                    properties:
                      nodeAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                preference:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                weight:
                                  format: int32
                                  maximum: 2147483647
                                  type: integer
                              required:
                              - preference
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            properties:
                              nodeSelectorTerms:
                                items:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - nodeSelectorTerms
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      podAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  format: int32
                                  maximum: 2147483647
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      podAntiAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  format: int32
                                  maximum: 2147483647
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                    type: object
                  envConfig:
                    description: Environment of Flink's container.
                    properties:
                      env:
                        description: Variables, set after the operator's own.
                        items:
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                            valueFrom:
                              properties:
                                configMapKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  required:
                                  - key
                                  type: object
                                  x-kubernetes-map-type: atomic
                                fieldRef:
                                  properties:
                                    apiVersion:
                                      type: string
                                    fieldPath:
                                      type: string
                                  required:
                                  - fieldPath
                                  type: object
                                  x-kubernetes-map-type: atomic
                                fileKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    optional:
                                      type: boolean
                                    path:
                                      type: string
                                    volumeName:
                                      type: string
                                  required:
                                  - key
                                  - path
                                  - volumeName
                                  type: object
                                  x-kubernetes-map-type: atomic
                                resourceFieldRef:
                                  properties:
                                    containerName:
                                      type: string
                                    divisor:
                                      pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                      x-kubernetes-preserve-unknown-fields: true
                                    resource:
                                      type: string
                                  required:
                                  - resource
                                  type: object
                                  x-kubernetes-map-type: atomic
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  required:
                                  - key
                                  type: object
                                  x-kubernetes-map-type: atomic
                              type: object
                          required:
                          - name
                          type: object
                        type: array
                      envFrom:
                        description: ConfigMaps and Secrets whose keys become variables.
                        items:
                          properties:
                            configMapRef:
                              properties:
                                name:
                                  type: string
                                optional:
                                  type: boolean
                              type: object
                              x-kubernetes-map-type: atomic
                            prefix:
                              type: string
                            secretRef:
                              properties:
                                name:
                                  type: string
                                optional:
                                  type: boolean
                              type: object
                              x-kubernetes-map-type: atomic
                          type: object
                        type: array
                    type: object
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: Labels that a node must have.
                    type: object
                  offHeapMemoryFraction:
                    description: Share of the memory request that is kept out of the
                      heap. It counts only if `flinkVersion` is empty or older than
                      1.11, and then replaces `systemMemoryFraction`.
                    maximum: 1
                    minimum: 0
                    type: number
                  podTemplate:
                    description: A pod template that is merged over these pods, after
                      `spec.podTemplate`.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  replicas:
                    description: Number of TaskManagers of a [session cluster](jobs.md#session-clusters),
                      which has no job. Changing it keeps the cluster.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  resource:
                    description: 'Refused: the field is `resources`.'
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    x-kubernetes-validations:
                    - message: there is no such field; write resources
                      optionalOldSelf: true
                      rule: oldSelf.hasValue()
                  resources:
                    description: |-
                      Resources of Flink's container. Flink's process size follows the memory request.
                      Default: 3Gi and 250m to 4 CPUs for the JobManager, 2Gi and 500m to 2 CPUs for a TaskManager.
                    properties:
                      claims:
                        items:
                          properties:
                            name:
                              type: string
                            request:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        properties:
                          cpu:
                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-preserve-unknown-fields: true
                          ephemeral-storage:
                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-preserve-unknown-fields: true
                          memory:
                            maxLength: 64
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: give an amount of memory with its unit, such
                                as 2Gi or 2048Mi
                              messageExpression: 'type(self) == string && self.matches(''^[0-9.]+
                                ?[mMgG]'') ? ''Kubernetes has other units than Flink;
                                write '' + self.find(''[0-9.]+'') + (self.matches(''[gG]'')
                                ? ''Gi'' : ''Mi'') : '''''
                              optionalOldSelf: true
                              rule: '(oldSelf.hasValue() && oldSelf.value() == self)
                                || (type(self) == int ? self >= 1048576 : !self.matches(''[eE].?[0-9]{3}'')
                                && isQuantity(self) && !quantity(self).isLessThan(quantity(''1Mi'')))'
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      requests:
                        properties:
                          cpu:
                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-preserve-unknown-fields: true
                          ephemeral-storage:
                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-preserve-unknown-fields: true
                          memory:
                            maxLength: 64
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: give an amount of memory with its unit, such
                                as 2Gi or 2048Mi
                              messageExpression: 'type(self) == string && self.matches(''^[0-9.]+
                                ?[mMgG]'') ? ''Kubernetes has other units than Flink;
                                write '' + self.find(''[0-9.]+'') + (self.matches(''[gG]'')
                                ? ''Gi'' : ''Mi'') : '''''
                              optionalOldSelf: true
                              rule: '(oldSelf.hasValue() && oldSelf.value() == self)
                                || (type(self) == int ? self >= 1048576 : !self.matches(''[eE].?[0-9]{3}'')
                                && isQuantity(self) && !quantity(self).isLessThan(quantity(''1Mi'')))'
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                  systemMemoryFraction:
                    description: 'Share of the memory request that is kept out of
                      Flink''s process size. Default: 0.2.'
                    maximum: 1
                    minimum: 0
                    type: number
                  taskSlots:
                    description: 'Slots of each TaskManager. Default: 16.'
                    format: int32
                    maximum: 2147483647
                    minimum: 1
                    type: integer
                  tolerations:
                    description: Taints that the pods tolerate.
                    items:
                      properties:
                        effect:
                          type: string
                        key:
                          type: string
                        operator:
                          type: string
                        tolerationSeconds:
                          format: int64
                          type: integer
                        value:
                          type: string
                      type: object
                    type: array
                type: object
              tearDownVersionHash:
                description: 'While two `BlueGreen` versions run: the `versionHash`
                  of the one to cancel and remove.'
                type: string
              tls:
                description: Turns on [TLS](tls.md) for Flink's REST API and its internal
                  connections.
                properties:
                  requireClientCertificate:
                    description: Admits to the REST API only clients that have a certificate
                      from that CA.
                    type: boolean
                  restartToRenew:
                    description: 'Moves the job to a new cluster, with its state,
                      before the certificate that its pods have read expires. It has
                      no effect with `deploymentMode: Single`.'
                    type: boolean
                  secretName:
                    description: A Secret with `tls.crt`, `tls.key` and `ca.crt`,
                      as cert-manager writes it. The certificate has to name `<name>.<namespace>.svc`.
                    minLength: 1
                    type: string
                required:
                - secretName
                type: object
              uiPort:
                description: 'The port of Flink''s REST API and UI. Default: 8081.'
                format: int32
                maximum: 65535
                minimum: 1
                type: integer
              vertexParallelism:
                additionalProperties:
                  format: int32
                  maximum: 32768
                  minimum: 1
                  type: integer
                description: The parallelism of single [vertices](rescaling.md#the-parallelism-of-one-vertex),
                  each by its id or by the name of one of its operators. It turns
                  on Flink's adaptive scheduler.
                maxProperties: 200
                type: object
              volumeMounts:
                description: Where Flink's containers mount the volumes.
                items:
                  properties:
                    bindMountOptions:
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: set
                    mountPath:
                      type: string
                    mountPropagation:
                      type: string
                    name:
                      type: string
                    readOnly:
                      type: boolean
                    recursiveReadOnly:
                      type: string
                    subPath:
                      type: string
                    subPathExpr:
                      type: string
                  required:
                  - mountPath
                  - name
                  type: object
                type: array
              volumes:
                description: Volumes of all pods.
                items:
                  properties:
                    awsElasticBlockStore:
                      properties:
                        fsType:
                          type: string
                        partition:
                          format: int32
                          maximum: 2147483647
                          type: integer
                        readOnly:
                          type: boolean
                        volumeID:
                          type: string
                      required:
                      - volumeID
                      type: object
                    azureDisk:
                      properties:
                        cachingMode:
                          type: string
                        diskName:
                          type: string
                        diskURI:
                          type: string
                        fsType:
                          type: string
                        kind:
                          type: string
                        readOnly:
                          type: boolean
                      required:
                      - diskName
                      - diskURI
                      type: object
                    azureFile:
                      properties:
                        readOnly:
                          type: boolean
                        secretName:
                          type: string
                        shareName:
                          type: string
                      required:
                      - secretName
                      - shareName
                      type: object
                    cephfs:
                      properties:
                        monitors:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        path:
                          type: string
                        readOnly:
                          type: boolean
                        secretFile:
                          type: string
                        secretRef:
                          properties:
                            name:
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        user:
                          type: string
                      required:
                      - monitors
                      type: object
                    cinder:
                      properties:
                        fsType:
                          type: string
                        readOnly:
                          type: boolean
                        secretRef:
                          properties:
                            name:
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        volumeID:
                          type: string
                      required:
                      - volumeID
                      type: object
                    configMap:
                      properties:
                        defaultMode:
                          format: int32
                          maximum: 2147483647
                          type: integer
                        defaultUser:
                          format: int64
                          type: integer
                        items:
                          items:
                            properties:
                              key:
                                type: string
                              mode:
                                format: int32
                                maximum: 2147483647
                                type: integer
                              path:
                                type: string
                              user:
                                format: int64
                                type: integer
                            required:
                            - key
                            - path
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        name:
                          type: string
                        optional:
                          type: boolean
                      type: object
                      x-kubernetes-map-type: atomic
                    csi:
                      properties:
                        driver:
                          type: string
                        fsType:
                          type: string
                        nodePublishSecretRef:
                          properties:
                            name:
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        readOnly:
                          type: boolean
                        volumeAttributes:
                          additionalProperties:
                            type: string
                          type: object
                      required:
                      - driver
                      type: object
                    downwardAPI:
                      properties:
                        defaultMode:
                          format: int32
                          maximum: 2147483647
                          type: integer
                        defaultUser:
                          format: int64
                          type: integer
                        items:
                          items:
                            properties:
                              fieldRef:
                                properties:
                                  apiVersion:
                                    type: string
                                  fieldPath:
                                    type: string
                                required:
                                - fieldPath
                                type: object
                                x-kubernetes-map-type: atomic
                              mode:
                                format: int32
                                maximum: 2147483647
                                type: integer
                              path:
                                type: string
                              resourceFieldRef:
                                properties:
                                  containerName:
                                    type: string
                                  divisor:
                                    pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  resource:
                                    type: string
                                required:
                                - resource
                                type: object
                                x-kubernetes-map-type: atomic
                              user:
                                format: int64
                                type: integer
                            required:
                            - path
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                      type: object
                    emptyDir:
                      properties:
                        medium:
                          type: string
                        mode:
                          format: int32
                          maximum: 2147483647
                          type: integer
                        sizeLimit:
                          pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                          x-kubernetes-preserve-unknown-fields: true
                      type: object
                    ephemeral:
                      properties:
                        volumeClaimTemplate:
                          properties:
                            metadata:
                              properties:
                                annotations:
                                  additionalProperties:
                                    type: string
                                  type: object
                                finalizers:
                                  items:
                                    type: string
                                  type: array
                                labels:
                                  additionalProperties:
                                    type: string
                                  type: object
                                name:
                                  type: string
                                namespace:
                                  type: string
                              type: object
                            spec:
                              properties:
                                accessModes:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                dataSource:
                                  properties:
                                    apiGroup:
                                      type: string
                                    kind:
                                      type: string
                                    name:
                                      type: string
                                  required:
                                  - kind
                                  - name
                                  type: object
                                  x-kubernetes-map-type: atomic
                                dataSourceRef:
                                  properties:
                                    apiGroup:
                                      type: string
                                    kind:
                                      type: string
                                    name:
                                      type: string
                                    namespace:
                                      type: string
                                  required:
                                  - kind
                                  - name
                                  type: object
                                resources:
                                  properties:
                                    limits:
                                      additionalProperties:
                                        pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                        x-kubernetes-preserve-unknown-fields: true
                                      type: object
                                    requests:
                                      additionalProperties:
                                        pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                        x-kubernetes-preserve-unknown-fields: true
                                      type: object
                                  type: object
                                selector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                storageClassName:
                                  type: string
                                volumeAttributesClassName:
                                  type: string
                                volumeMode:
                                  type: string
                                volumeName:
                                  type: string
                              type: object
                          required:
                          - spec
                          type: object
                      type: object
                    fc:
                      properties:
                        fsType:
                          type: string
                        lun:
                          format: int32
                          maximum: 2147483647
                          type: integer
                        readOnly:
                          type: boolean
                        targetWWNs:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        wwids:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      type: object
                    flexVolume:
                      properties:
                        driver:
                          type: string
                        fsType:
                          type: string
                        options:
                          additionalProperties:
                            type: string
                          type: object
                        readOnly:
                          type: boolean
                        secretRef:
                          properties:
                            name:
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                      required:
                      - driver
                      type: object
                    flocker:
                      properties:
                        datasetName:
                          type: string
                        datasetUUID:
                          type: string
                      type: object
                    gcePersistentDisk:
                      properties:
                        fsType:
                          type: string
                        partition:
                          format: int32
                          maximum: 2147483647
                          type: integer
                        pdName:
                          type: string
                        readOnly:
                          type: boolean
                      required:
                      - pdName
                      type: object
                    gitRepo:
                      properties:
                        directory:
                          type: string
                        repository:
                          type: string
                        revision:
                          type: string
                      required:
                      - repository
                      type: object
                    glusterfs:
                      properties:
                        endpoints:
                          type: string
                        path:
                          type: string
                        readOnly:
                          type: boolean
                      required:
                      - endpoints
                      - path
                      type: object
                    hostPath:
                      properties:
                        path:
                          type: string
                        type:
                          type: string
                      required:
                      - path
                      type: object
                    image:
                      properties:
                        pullPolicy:
                          type: string
                        reference:
                          type: string
                      type: object
                    iscsi:
                      properties:
                        chapAuthDiscovery:
                          type: boolean
                        chapAuthSession:
                          type: boolean
                        fsType:
                          type: string
                        initiatorName:
                          type: string
                        iqn:
                          type: string
                        iscsiInterface:
                          type: string
                        lun:
                          format: int32
                          maximum: 2147483647
                          type: integer
                        portals:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        readOnly:
                          type: boolean
                        secretRef:
                          properties:
                            name:
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        targetPortal:
                          type: string
                      required:
                      - iqn
                      - lun
                      - targetPortal
                      type: object
                    name:
                      type: string
                    nfs:
                      properties:
                        path:
                          type: string
                        readOnly:
                          type: boolean
                        server:
                          type: string
                      required:
                      - path
                      - server
                      type: object
                    persistentVolumeClaim:
                      properties:
                        claimName:
                          type: string
                        readOnly:
                          type: boolean
                      required:
                      - claimName
                      type: object
                    photonPersistentDisk:
                      properties:
                        fsType:
                          type: string
                        pdID:
                          type: string
                      required:
                      - pdID
                      type: object
                    portworxVolume:
                      properties:
                        fsType:
                          type: string
                        readOnly:
                          type: boolean
                        volumeID:
                          type: string
                      required:
                      - volumeID
                      type: object
                    projected:
                      properties:
                        defaultMode:
                          format: int32
                          maximum: 2147483647
                          type: integer
                        defaultUser:
                          format: int64
                          type: integer
                        sources:
                          items:
                            properties:
                              clusterTrustBundle:
                                properties:
                                  labelSelector:
                                    properties:
                                      matchExpressions:
                                        items:
                                          properties:
                                            key:
                                              type: string
                                            operator:
                                              type: string
                                            values:
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                          required:
                                          - key
                                          - operator
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      matchLabels:
                                        additionalProperties:
                                          type: string
                                        type: object
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  name:
                                    type: string
                                  optional:
                                    type: boolean
                                  path:
                                    type: string
                                  signerName:
                                    type: string
                                  user:
                                    format: int64
                                    type: integer
                                required:
                                - path
                                type: object
                              configMap:
                                properties:
                                  items:
                                    items:
                                      properties:
                                        key:
                                          type: string
                                        mode:
                                          format: int32
                                          maximum: 2147483647
                                          type: integer
                                        path:
                                          type: string
                                        user:
                                          format: int64
                                          type: integer
                                      required:
                                      - key
                                      - path
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  name:
                                    type: string
                                  optional:
                                    type: boolean
                                type: object
                                x-kubernetes-map-type: atomic
                              downwardAPI:
                                properties:
                                  items:
                                    items:
                                      properties:
                                        fieldRef:
                                          properties:
                                            apiVersion:
                                              type: string
                                            fieldPath:
                                              type: string
                                          required:
                                          - fieldPath
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        mode:
                                          format: int32
                                          maximum: 2147483647
                                          type: integer
                                        path:
                                          type: string
                                        resourceFieldRef:
                                          properties:
                                            containerName:
                                              type: string
                                            divisor:
                                              pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                              x-kubernetes-preserve-unknown-fields: true
                                            resource:
                                              type: string
                                          required:
                                          - resource
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        user:
                                          format: int64
                                          type: integer
                                      required:
                                      - path
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                type: object
                              podCertificate:
                                properties:
                                  certificateChainPath:
                                    type: string
                                  credentialBundlePath:
                                    type: string
                                  keyPath:
                                    type: string
                                  keyType:
                                    type: string
                                  maxExpirationSeconds:
                                    format: int32
                                    maximum: 2147483647
                                    type: integer
                                  signerName:
                                    type: string
                                  user:
                                    format: int64
                                    type: integer
                                  userAnnotations:
                                    additionalProperties:
                                      type: string
                                    type: object
                                required:
                                - keyType
                                - signerName
                                type: object
                              secret:
                                properties:
                                  items:
                                    items:
                                      properties:
                                        key:
                                          type: string
                                        mode:
                                          format: int32
                                          maximum: 2147483647
                                          type: integer
                                        path:
                                          type: string
                                        user:
                                          format: int64
                                          type: integer
                                      required:
                                      - key
                                      - path
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  name:
                                    type: string
                                  optional:
                                    type: boolean
                                type: object
                                x-kubernetes-map-type: atomic
                              serviceAccountToken:
                                properties:
                                  audience:
                                    type: string
                                  expirationSeconds:
                                    format: int64
                                    type: integer
                                  path:
                                    type: string
                                  user:
                                    format: int64
                                    type: integer
                                required:
                                - path
                                type: object
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                      type: object
                    quobyte:
                      properties:
                        group:
                          type: string
                        readOnly:
                          type: boolean
                        registry:
                          type: string
                        tenant:
                          type: string
                        user:
                          type: string
                        volume:
                          type: string
                      required:
                      - registry
                      - volume
                      type: object
                    rbd:
                      properties:
                        fsType:
                          type: string
                        image:
                          type: string
                        keyring:
                          type: string
                        monitors:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        pool:
                          type: string
                        readOnly:
                          type: boolean
                        secretRef:
                          properties:
                            name:
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        user:
                          type: string
                      required:
                      - image
                      - monitors
                      type: object
                    scaleIO:
                      properties:
                        fsType:
                          type: string
                        gateway:
                          type: string
                        protectionDomain:
                          type: string
                        readOnly:
                          type: boolean
                        secretRef:
                          properties:
                            name:
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        sslEnabled:
                          type: boolean
                        storageMode:
                          type: string
                        storagePool:
                          type: string
                        system:
                          type: string
                        volumeName:
                          type: string
                      required:
                      - gateway
                      - secretRef
                      - system
                      type: object
                    secret:
                      properties:
                        defaultMode:
                          format: int32
                          maximum: 2147483647
                          type: integer
                        defaultUser:
                          format: int64
                          type: integer
                        items:
                          items:
                            properties:
                              key:
                                type: string
                              mode:
                                format: int32
                                maximum: 2147483647
                                type: integer
                              path:
                                type: string
                              user:
                                format: int64
                                type: integer
                            required:
                            - key
                            - path
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        optional:
                          type: boolean
                        secretName:
                          type: string
                      type: object
                    storageos:
                      properties:
                        fsType:
                          type: string
                        readOnly:
                          type: boolean
                        secretRef:
                          properties:
                            name:
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        volumeName:
                          type: string
                        volumeNamespace:
                          type: string
                      type: object
                    vsphereVolume:
                      properties:
                        fsType:
                          type: string
                        storagePolicyID:
                          type: string
                        storagePolicyName:
                          type: string
                        volumePath:
                          type: string
                      required:
                      - volumePath
                      type: object
                  required:
                  - name
                  type: object
                type: array
            type: object
            x-kubernetes-validations:
            - fieldPath: .programArgsList
              message: spec.programArgs is set too; keep one of the two
              optionalOldSelf: true
              rule: '!has(self.programArgs) || size(self.programArgs) == 0 || !has(self.programArgsList)
                || size(self.programArgsList) == 0 || (oldSelf.hasValue() && has(oldSelf.value().programArgs)
                && has(oldSelf.value().programArgsList))'
            - fieldPath: .jarName
              message: set jarName, jarURI, python or sql, or taskManagerConfig.replicas
                for a cluster with no job
              optionalOldSelf: true
              reason: FieldValueRequired
              rule: has(self.jarName) || has(self.jarURI) || has(self.python) || has(self.sql)
                || self.?taskManagerConfig.?replicas.hasValue() || (oldSelf.hasValue()
                && !has(oldSelf.value().jarName) && !has(oldSelf.value().jarURI) &&
                !has(oldSelf.value().python) && !has(oldSelf.value().sql))
            - fieldPath: .parallelism
              message: a job needs one
              optionalOldSelf: true
              reason: FieldValueRequired
              rule: has(self.parallelism) || self.?taskManagerConfig.?replicas.hasValue()
                || (oldSelf.hasValue() && !has(oldSelf.value().parallelism))
            - fieldPath: .parallelism
              message: the job starts with it, so keep it from spec.autoscaler.minParallelism
                to maxParallelism
              rule: '!has(self.autoscaler) || !has(self.parallelism) || (self.parallelism
                <= self.autoscaler.maxParallelism && self.parallelism >= self.autoscaler.?minParallelism.orValue(1))'
          status:
            type: object
            x-kubernetes-map-type: atomic
            x-kubernetes-preserve-unknown-fields: true
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: 'metadata.name becomes part of Service names: use at most 54 lower-case
            letters, digits and hyphens, starting with a letter'
          optionalOldSelf: true
          rule: oldSelf.hasValue() || self.metadata.name.matches('^[a-z]([-a-z0-9]{0,52}[a-z0-9])?$')
    served: true
    storage: false
    subresources:
      scale:
        labelSelectorPath: .status.selector
        specReplicasPath: .spec.parallelism
        statusReplicasPath: .status.jobStatus.parallelism
      status: {}
