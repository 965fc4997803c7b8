# Joins the shards of the Job named in JOB, and fails unless the whole is met. See docs/staging/kubernetes.md.
apiVersion: batch/v1
kind: Job
metadata:
  generateName: faultlab-merge-
  namespace: faultlab
spec:
  backoffLimit: 0
  podReplacementPolicy: Failed
  activeDeadlineSeconds: 900
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: faultlab
          image: registry.example.com/faultlab:latest
          command: [sh, -c, 'faultlab merge "/results/${JOB:?}"/shards/* -o "/results/$JOB/merged"']
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 2Gi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - {name: results, persistentVolumeClaim: {claimName: faultlab-results}}
