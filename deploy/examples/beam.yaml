# A session cluster whose TaskManagers have a pool of Beam's Python workers beside them. Run a pipeline with
#   --runner=FlinkRunner --flink_master=beam:8081 --flink_submit_uber_jar
#   --environment_type=EXTERNAL --environment_config=localhost:50000
# Choose a Flink for which your Beam has a runner, and the SDK image of your pipeline's Beam and Python.
# A pipeline in Java needs none of this: it is a job like any other. See docs/jobs.md.
apiVersion: flink.k8s.io/v1beta1
kind: FlinkApplication
metadata:
  name: beam
spec:
  image: flink:1.19
  taskManagerConfig:
    replicas: 2
    taskSlots: 2
    podTemplate:
      spec:
        containers:
          - name: beam-worker-pool
            image: apache/beam_python3.11_sdk:2.61.0
            args: [--worker_pool]
            ports:
              - {name: pool, containerPort: 50000}
            readinessProbe:
              tcpSocket: {port: pool}
            resources:
              requests: {memory: 1Gi, cpu: 500m}
