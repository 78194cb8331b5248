apiVersion: apps/v1
kind: Deployment
metadata:
  name: flinkoperator
  namespace: flink-operator
  labels:
    app: flinkoperator
spec:
  replicas: 1
  selector:
    matchLabels:
      app: flinkoperator
  # Lyft's operator takes no lease, so its pod has to be gone before this one starts.
  strategy:
    type: Recreate
  template:
    metadata:
      labels:
        app: flinkoperator
    spec:
      serviceAccountName: flinkoperator
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: flinkoperator
          image: flinkoperator:dev
          imagePullPolicy: IfNotPresent
          command: [/usr/local/bin/flinkoperator]
          args:
            - --config=/etc/flinkoperator/config*/config.yaml
            - --operator.leaderElection
          ports:
            - name: http
              containerPort: 10254
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 5
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - name: config-volume
              mountPath: /etc/flinkoperator/config
              readOnly: true
      volumes:
        - name: config-volume
          configMap:
            name: flink-operator-config
            items:
              - key: config
                path: config.yaml
