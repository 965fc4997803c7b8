# Spreads a matrix over nodes, a shard to a pod. merge.yaml joins them. See docs/staging/kubernetes.md.
apiVersion: batch/v1
kind: Job
metadata:
  # Each Job's name is new, and so is the folder of that name that holds its shards.
  generateName: faultlab-matrix-
  namespace: faultlab
spec:
  completionMode: Indexed
  # Keep --shard's second number equal to this.
  completions: 3
  parallelism: 3
  # Unlike backoffLimit, this lets the other shards finish when one fails.
  backoffLimitPerIndex: 0
  podReplacementPolicy: Failed
  # Enough for the shards to run one after another, should there be just one node.
  activeDeadlineSeconds: 7200
  template:
    metadata:
      labels: {app.kubernetes.io/name: faultlab-matrix}
    spec:
      affinity:
        # Runs on one node take turns, so a second pod there would spend its deadline waiting.
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app.kubernetes.io/name: faultlab-matrix}
      restartPolicy: Never
      terminationGracePeriodSeconds: 120
      automountServiceAccountToken: false
      containers:
        - name: faultlab
          image: registry.example.com/faultlab:latest
          args:
            - run
            - serial-gc-flip
            - --sweep=container.cpu_request=500m,1,1500m,2
            - --deadline=30m
            - --shard=$(JOB_COMPLETION_INDEX)/3
            # Should an index run twice, both results are kept, and the merge says so.
            - -o
            - /results/$(JOB)/shards/$(POD)
          env:
            - name: JOB
              valueFrom: {fieldRef: {fieldPath: "metadata.labels['batch.kubernetes.io/job-name']"}}
            - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
          # A trial's limits must fit within these.
          resources:
            requests: {cpu: "2", memory: 2560Mi}
            limits: {memory: 2560Mi}
          securityContext:
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL], add: [SYS_ADMIN, DAC_OVERRIDE]}
            seccompProfile: {type: RuntimeDefault}
            # The default profile forbids every mount.
            appArmorProfile: {type: Unconfined}
          volumeMounts:
            - {name: results, mountPath: /results}
            - {name: state, mountPath: /var/lib/faultlab}
            - {name: scratch, mountPath: /var/tmp}
      volumes:
        - {name: results, persistentVolumeClaim: {claimName: faultlab-results}}
        # The node's journals, lock and kill switch.
        - {name: state, hostPath: {path: /var/lib/faultlab, type: DirectoryOrCreate}}
        - {name: scratch, emptyDir: {sizeLimit: 2Gi}}
