# What Flink's pods need for spec.highAvailability. Apply it in each namespace that has such jobs:
#   kubectl apply -n NAMESPACE -f deploy/high-availability.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: flink
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: flink-high-availability
rules:
  # Flink keeps its leader and the pointers to its checkpoints in ConfigMaps.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: flink-high-availability
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: flink-high-availability
subjects:
  - kind: ServiceAccount
    name: flink
