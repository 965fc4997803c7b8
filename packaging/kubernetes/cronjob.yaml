# A daily experiment against a running service, from the node that it is on. See docs/staging/kubernetes.md.
apiVersion: v1
kind: ConfigMap
metadata:
  name: faultlab-checkout
  namespace: faultlab
data:
  checkout.json: |
    {
      "faultlab": 1,
      "name": "checkout",
      "plugin": "service",
      "params": {
        "ready": {"url": "http://checkout.staging:8080/health"},
        "load": {"url": "http://checkout.staging:8080/", "rate": 50, "duration": "20s"}
      },
      "arms": {
        "baseline": {},
        "fault": {"neighbors": {"cpu": {"tool": "stress-ng", "options": {"cpu": 2}}}}
      },
      "abort_if": {"metric": "error_rate", "above": 0.2, "for": "2s"},
      "expect": [{"metric": "error_rate", "arm": "fault", "at_most": 0.01}]
    }
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: faultlab-checkout
  namespace: faultlab
spec:
  schedule: "0 3 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  # A run that was missed is not made up for at some other hour.
  startingDeadlineSeconds: 600
  jobTemplate:
    spec:
      backoffLimit: 0
      podReplacementPolicy: Failed
      # Above --deadline. It also ends a Job whose pod never starts, which would block the next.
      activeDeadlineSeconds: 2700
      template:
        spec:
          nodeSelector: {kubernetes.io/hostname: staging-1}
          restartPolicy: Never
          terminationGracePeriodSeconds: 120
          automountServiceAccountToken: false
          containers:
            - name: faultlab
              image: registry.example.com/faultlab:latest
              args: [run, /etc/faultlab/checkout.json, --allow-host, --deadline, 30m]
              env:
                - {name: FAULTLAB_RESULTS, value: /results/checkout}
                - {name: FAULTLAB_KEEP, value: "30"}
                - {name: FAULTLAB_TEXTFILE, value: /textfiles/faultlab-checkout.prom}
              # Neighbors press only as hard as these allow.
              resources:
                requests: {cpu: "2", memory: 1Gi}
                limits: {memory: 1Gi}
              securityContext:
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL], add: [SYS_ADMIN, DAC_OVERRIDE]}
                seccompProfile: {type: RuntimeDefault}
                # The default profile forbids every mount.
                appArmorProfile: {type: Unconfined}
              volumeMounts:
                - {name: scenario, mountPath: /etc/faultlab, readOnly: true}
                - {name: results, mountPath: /results}
                - {name: textfiles, mountPath: /textfiles}
                - {name: state, mountPath: /var/lib/faultlab}
                - {name: scratch, mountPath: /var/tmp}
          volumes:
            - {name: scenario, configMap: {name: faultlab-checkout}}
            - {name: results, persistentVolumeClaim: {claimName: faultlab-results}}
            - name: textfiles
              hostPath: {path: /var/lib/prometheus/node-exporter, type: DirectoryOrCreate}
            # The node's journals, lock and kill switch.
            - {name: state, hostPath: {path: /var/lib/faultlab, type: DirectoryOrCreate}}
            - {name: scratch, emptyDir: {sizeLimit: 2Gi}}
