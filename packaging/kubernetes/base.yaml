# What the other manifests share. See docs/staging/kubernetes.md.
apiVersion: v1
kind: Namespace
metadata:
  name: faultlab
  labels:
    # The baseline standard allows neither SYS_ADMIN nor a hostPath.
    pod-security.kubernetes.io/enforce: privileged
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: faultlab-results
  namespace: faultlab
spec:
  # Shards write to it from several nodes. For the CronJob alone, ReadWriteOnce will do.
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 10Gi}
