apiVersion: apps/v1
kind: StatefulSet
metadata: {name: shop, namespace: staging}
spec:
  template:
    spec:
      terminationGracePeriodSeconds: 10
      securityContext: {runAsUser: 1000, runAsGroup: 1000}
      initContainers:
        - {name: setup, image: registry.example.com/setup}
      containers:
        - &app
          name: app
          image: registry.example.com/shop:1.4
          command: [java, -Xmx256m, $(JAVA_OPTS)]
          args: [-jar, shop.jar, "--port=$(PORT)", --password=hunter22, $$(KEPT)]
          workingDir: /srv
          env:
            - {name: PORT, value: "8080"}
            - {name: JAVA_OPTS, value: -XX:+UseG1GC -Dmode='a b'}
            - {name: JAVA_TOOL_OPTIONS, value: -XX:MaxRAMPercentage=60}
            - {name: URL, value: "postgres://user:secret-word@db/shop"}
            - {name: KEY, valueFrom: {secretKeyRef: {name: keys, key: key}}}
            - {name: CPUS, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
          envFrom: [{configMapRef: {name: settings}}]
          ports: [{name: http, containerPort: 8080}]
          readinessProbe:
            httpGet: {path: /health, port: http, httpHeaders: [{name: Accept, value: text/plain}]}
            initialDelaySeconds: 5
          startupProbe: {tcpSocket: {port: 8080}, failureThreshold: 30, periodSeconds: 2}
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {cpu: 2, memory: 1Gi}
          volumeMounts: [{name: data, mountPath: /data}]
        - <<: *app
          name: sidecar
          command: [sh, -c, 'exec java $JAVA_OPTS -jar side.jar']
---
apiVersion: v1
kind: Secret
metadata: {name: keys}
data: {key: bm90LWZvci1yZXN1bHRz}
