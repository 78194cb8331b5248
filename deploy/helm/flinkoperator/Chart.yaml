apiVersion: v2
name: flinkoperator
description: Runs stateful Apache Flink jobs from FlinkApplication resources
# make dist sets both to the release's version.
version: 0.0.0
appVersion: dev
# The CRD's rules use optionalOldSelf. The suffix admits versions such as 1.30.2-eks.
kubeVersion: ">=1.30.0-0"
home: https://github.com/flinkoperator/flinkoperator
annotations:
  artifacthub.io/license: Apache-2.0
