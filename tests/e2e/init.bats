#!/usr/bin/env bats
# faultlab init: for plugins, commands and manifests.
# shellcheck disable=SC2016 # ${PORT} and $(NAME) are faultlab's and Kubernetes', not the shell's.
load helpers
load image-helpers

# Leaves the scenario in made.json and the notes in `notes`, once it has passed validate.
init() {
    faultlab 0 init "$@"
    cp stdout made.json
    cp stderr notes
    faultlab 0 validate made.json
}

made_is() {
    json_is made.json "$@"
}

# Writes app.yaml, a Deployment whose container has the keys on stdin.
deployment() {
    printf '%s\n' 'kind: Deployment' 'metadata: {name: shop.v2}' 'spec:' '  template:' '    spec:' \
        '      containers:' '      - name: app' >app.yaml
    sed 's/^/        /' >>app.yaml
}

refuses_container() {
    deployment <<<"$1"
    faultlab 2 init --from app.yaml
    says stderr "${@:2}"
    [ ! -s stdout ]
}

@test "init prints a valid scenario for every plugin, and starts nothing" {
    faultlab 0 list --json
    for plugin in $(jq -r '.plugins[].name' stdout); do
        init "$plugin"
        made_is .plugin "\"$plugin\""
    done
    init
    made_is '.arms | keys' '["baseline", "fault", "fixed"]'
    init command -- touch ran
    [ ! -e ran ] && [ ! -e state ]
}

@test "a plugin of the user's own gets its defaults, and runs" {
    faultlab 0 init example --plugin-dir "$STAGE/fixtures"
    mv stdout made.json
    made_is .params '{size: "1Ki", mood: "calm"}'
    run_lab 0 made.json --plugin-dir "$STAGE/fixtures" --trials 1
    result_is metrics.size 1024
}

@test "a command is a service, and is told its port" {
    init -- java -jar target/my.app.jar --yaml
    made_is '.name, .plugin, .params.argv, .container.env, has("arms"), has("expect")' \
        '"my-app", "service", ["java", "-jar", "target/my.app.jar", "--yaml"],
         {SERVER_PORT: "${PORT}"}, false, false'
    says notes "It gets it in PORT"
    init -- ./serve --port 8080 --db-port 8080
    made_is '.params.argv, .params.ready.port' \
        '["./serve", "--port", "${PORT}", "--db-port", "8080"], "${PORT}"'
}

@test "the YAML for a Job takes appended arms, and its settings reach the program" {
    cat >job.yaml <<'YAML'
kind: Job
metadata: {name: batch}
spec:
  template:
    spec:
      containers:
      - name: batch
        command: [sh, -c]
        args: ['echo "seen $(GREETING) $ANSWER $JAVA_TOOL_OPTIONS" >>$FAULTLAB_METRICS']
        env:
        - {name: ANSWER, value: "no"}
        - {name: GREETING, value: "$(ANSWER)-1.10"}
        - {name: JAVA_OPTS, value: -Xmx64m}
        resources: {limits: {memory: 64Mi}}
YAML
    faultlab 0 init --from job.yaml --yaml
    mv stdout made.yaml
    printf '%s\n' 'arms: {baseline: {}}' 'expect:' \
        '- {metric: seen, equals: "no-1.10 no -Xmx64m"}' >>made.yaml
    run_lab 0 made.yaml --trials 1
    result_is 'entry.expectations[].verdict, entry.scenario.container.memory_limit' '"met", "64Mi"'
}

@test "a Deployment's service starts on a free port, gets ready and takes load" {
    deployment <<'YAML'
env: [{name: HTTP_PORT, value: "8080"}]
ports: [{name: web, containerPort: 8080}]
readinessProbe: {httpGet: {path: /, port: web}}
YAML
    init --from app.yaml -- sh -c 'exec python3 -m http.server "$HTTP_PORT" --bind 127.0.0.1'
    run_lab 0 made.json --trials 1 --set params.warmup=0 --set params.load.duration=0.5 \
        --set params.load.rate=10
    result_is 'metrics.requests > 0, metrics.errors' 'true, 0'
}

@test "probes, ports and the grace period" {
    deployment <<'YAML'
args: [--server.port=8080]
env: [{name: DB_PORT, value: "8080"}]
readinessProbe:
  httpGet: {path: "ready?full=a b", port: 8080, httpHeaders: [{name: Host, value: shop}]}
startupProbe: {exec: {command: [check]}, periodSeconds: 10, failureThreshold: 60}
YAML
    echo '      terminationGracePeriodSeconds: 45' >>app.yaml
    init --from app.yaml
    made_is '.name, .params.argv[-1], .params.ready, .params.stop, .container.env' \
        '"shop-v2", "--server.port=${PORT}", {url: "http://127.0.0.1:${PORT}/ready?full=a%20b",
         headers: {Host: "shop"}, timeout: "600s"}, {grace: "45s"}, {DB_PORT: "8080"}'
    init --from app.yaml -- ./serve
    made_is .params.ready.url '"http://127.0.0.1:8080/ready?full=a%20b"'
    says notes "fixed port, 8080"
    deployment <<<$'env: [{name: PORT, value: "81"}]\nlivenessProbe: {tcpSocket: {port: 81}}'
    init --from app.yaml -- ./serve 81
    made_is .params.ready '{port: 81}'
}

@test "JVM options keep the JVM's order, and only what it takes from its environment" {
    deployment <<'YAML'
command: [java, $(JAVA_OPTS), -Xss1m, -jar, app.jar, -Dnot=jvm]
env:
- {name: _JAVA_OPTIONS, value: -Xmx4g}
- {name: HEAP, value: 3g}
- {name: CATALINA_OPTS, value: "-Xmx$(HEAP) -Dlater=$(LATER) -Dkept=$$(HEAP)"}
- {name: JAVA_OPTS, value: "-server -Xmx2g -Xss2m -Da='b c' --add-opens java.base/java.io=ALL-UNNAMED"}
- {name: JAVA_TOOL_OPTIONS, value: -Xmx1g}
- {name: LATER, value: x}
YAML
    init --from app.yaml
    made_is '.params.argv, .jvm_args' '["java", "-Xss1m", "-jar", "app.jar", "-Dnot=jvm"],
        ["-Xmx3g", "-Dlater=$(LATER)", "-Dkept=$(HEAP)", "-Xmx1g", "-Xmx2g", "-Da=b c",
         "--add-opens=java.base/java.io=ALL-UNNAMED", "-Xmx4g"]'
    says notes "-server in JAVA_OPTS" "params.argv overrides" "The pod's JVM ignores CATALINA_OPTS"
    init --from app.yaml -- java -jar mine.jar
    made_is '.jvm_args[-2:]' '["-Xss1m", "-Xmx4g"]'
}

@test "a variable overrides the options before it, also under another command" {
    deployment <<'END'
command: [sh, -c, 'exec java -Xmx2g $JAVA_OPTS -Xss1m -jar app.jar']
env: [{name: JAVA_OPTS, value: -Xmx512m}]
END
    init --from app.yaml
    made_is '.params.argv[2], .jvm_args' '"exec java $JAVA_OPTS -Xss1m -jar app.jar", ["-Xmx512m"]'
    says notes "MaxHeapSize in the container's command, which JAVA_OPTS overrides"
    init --from app.yaml -- java -jar mine.jar
    made_is .jvm_args '["-Xmx2g", "-Xmx512m", "-Xss1m"]'
}

@test "options that the command makes moot or fatal are left out" {
    deployment <<'END'
command: [java, -Xmx200m, -XX:+UseG1GC, -jar, app.jar]
env:
- {name: JAVA_OPTS, value: -XX:+UseSerialGC -XX:MaxRAMPercentage=75 -Dkept=1}
- {name: PYTHON_OPTS, value: -Xutf8}
END
    init --from app.yaml
    made_is '.jvm_args, .container.env.PYTHON_OPTS' '["-Dkept=1"], "-Xutf8"'
}

@test "a typed command's fixed port is awaited, and one that needs a shell is refused" {
    for command in 'python3 -m http.server 8000' 'gunicorn -b 127.0.0.1:8000 app:app' 'node s.js -p 8000'; do
        read -ra words <<<"$command"
        init -- "${words[@]}"
        made_is '.params.ready.port | tostring' '"8000"'
    done
    faultlab 2 init -- 'java -jar app.jar'
    says stderr 'drop the quotes'
    faultlab 2 init -- MODE=test java -jar app.jar
}

@test "no secret is copied or echoed, and no text becomes a variable" {
    deployment <<'YAML'
command: [sh, -c, 'run --token HIDDEN1 --user me "$(DB_PASSWORD)" ${env:HOME}; done', HIDDEN2]
env:
- {name: DB_PASSWORD, value: HIDDEN3}
- {name: DB_URL, value: "postgres://me:HIDDEN4@db/shop"}
- {name: FROM_SECRET, valueFrom: {secretKeyRef: {name: db, key: password}}}
- {name: DERIVED, value: "x$(FROM_SECRET)"}
- {name: JAVA_OPTS, value: "-Xmx1g -Ddb.password='HIDDEN5 HIDDEN6' HIDDEN7 -Dlog=${env:HOME}"}
- {name: TEMPLATE, value: "${env:HOME}"}
- {name: PLAIN, value: kept}
envFrom: [{secretRef: {name: all}}]
readinessProbe:
  httpGet: {path: "/up?api_key=HIDDEN8", port: 80, httpHeaders: [{name: Authorization, value: HIDDEN9}]}
YAML
    printf '%s\n' --- 'kind: Secret' "data: {a: $(printf HIDDEN2 | base64)}" >>app.yaml
    init --from app.yaml
    never_says made.json HIDDEN
    never_says made.json '${env:'
    never_says notes HIDDEN
    made_is '.params.argv[2:], .jvm_args, .container.env, .params.ready' \
        '["run --token REPLACE_ME --user me \"REPLACE_ME\" <REPLACE_ME>; done", "REPLACE_ME"],
         ["-Xmx1g"], {PLAIN: "kept"}, {url: "http://127.0.0.1:80/up"}'
    says notes DB_PASSWORD DB_URL FROM_SECRET DERIVED -Ddb.password TEMPLATE Authorization envFrom
    echo '{"kind": "Secret", "stringData": {"a": HIDDEN "b"}}' >broken.json
    faultlab 2 init --from broken.json
    never_says stderr HIDDEN
}

@test "JSON, Lists and standard input, and choosing among several" {
    jq -n 'def pod($names): {containers: [$names[] | {name: ., command: [.]}]};
        {kind: "PodList", items: [{metadata: {name: "a", labels: {mood: "😀"}}, spec: pod(["x", "y"])}]},
        {kind: "DaemonSet", metadata: {name: "a"}, spec: {template: {spec: pod(["z"])}}}' -a >all.json
    launch_through sh -c 'exec "$@" <all.json' sh
    faultlab 2 init --from -
    says stderr "--workload Pod/a --container x --workload Pod/a --container y --workload DaemonSet/a"
    [ ! -s stdout ]
    init --from - --workload ds/a
    made_is .params.argv '["z"]'
    init command --from - --container y
    made_is '.plugin, .params.argv' '"command", ["y"]'
    says notes "the sidecar container x"
    faultlab 2 init --from - --workload b
    says stderr 'no workload "b"' DaemonSet/a
    faultlab 2 init --from - --workload pod/a --container z
    says stderr 'no container "z"' "--container y"
}

@test "a memory limit is taken as an API server stores it" {
    deployment <<<'resources: {limits: {memory: 1288490188800m}}'
    init --from app.yaml
    made_is .container.memory_limit '"1288490188800m"'
}

@test "a bad manifest is refused with its place and its cure" {
    refuses_container 'resources: {limits: {memory: 512m}}' "app.yaml:8:30:" '"512Mi"?'
    refuses_container 'resources: {requests: {cpu: 2}, limits: {cpu: 1}}' "above the CPU limit"
    refuses_container 'readinessProbe: {tcpSocket: {port: web}}' "app.yaml:8:38:" "no port of this name"
    refuses_container 'env: {A: b}' "containers[0].env" "must be a list"
    refuses_container $'args: [a]\nargs: [b]' "app.yaml:9:9:" "duplicate key"
    refuses_container 'image: "{{ .Values.image }}"' "app.yaml:8:" "helm template"
    refuses_container '{{- if .Values.debug }}' "app.yaml:8:" "helm template"
    refuses_container "env: [{name: A, value: x}$(printf ', {name: A, value: $(A)$(A)}%.0s' {1..40})]" \
        "limit of 1 MiB"
    echo 'kind: Service' >service.yaml
    faultlab 2 init --from service.yaml
    says stderr "service.yaml has no Pod, Deployment"
}

@test "bad usage of init" {
    faultlab 2 init comand
    says stderr 'did you mean "command"?'
    faultlab 2 init java -jar app.jar
    says stderr "goes after --"
    faultlab 2 init cpu-shares -- true
    faultlab 2 init --workload a
    faultlab 2 init --
    faultlab 2 init --from .
    says stderr "is a folder"
}

@test "the image, the command and the arguments are carried over" {
    deployment <<<'image: example.com/shop:1.2
args: ["--server.port=8080", "--mode=fast"]
ports: [{containerPort: 8080}]
workingDir: /srv
securityContext: {runAsUser: 1000, runAsGroup: 2000}
env: [{name: JAVA_HOME, value: /opt/jre}, {name: JAVA_OPTS, value: -Xmx64m}]'
    init --from app.yaml
    made_is '.container, .params.argv, .jvm_args' '{image: "example.com/shop:1.2", workdir: "/srv", user: "1000:2000",
        args: ["--server.port=${PORT}", "--mode=fast"], env: {JAVA_HOME: "/opt/jre", JAVA_OPTS: ""}}, null, ["-Xmx64m"]'
    never_says notes "Not carried over"

    init --from app.yaml -- java -jar app.jar
    made_is '.container.image, .container.user, .params.argv[0]' 'null, null, "java"'
    says notes "the image example.com/shop:1.2"

    deployment <<<$'image: shop\ncommand: [/start]\nargs: [now]'
    init --from app.yaml
    made_is '.container.image, .container.args, .params.argv' '"shop", null, ["/start", "now"]'

    for image in /etc ./layout oci:layout '${IMAGE}' ko://example.com/app; do
        deployment <<<"image: $image"
        init --from app.yaml
        made_is '.container.image, .params.argv[0]' 'null, "java"'
    done
}

@test "ten-digit ids, as OpenShift gives, are carried over, and what is no id is listed" {
    for ids in 1000660000:0 1000:1000660000 2147483647:2147483647; do
        deployment <<<"image: shop
securityContext: {runAsUser: ${ids%:*}, runAsGroup: ${ids#*:}}"
        init --from app.yaml
        made_is .container.user "\"$ids\""
        never_says notes securityContext
    done
    for ids in 4294967295:0 1000:-1 1000:staff; do
        deployment <<<"image: shop
securityContext: {runAsUser: ${ids%:*}, runAsGroup: ${ids#*:}}"
        init --from app.yaml
        made_is .container.user null
        says notes "Not carried over" securityContext
    done
}

# bats test_tags=root-only
@test "a manifest's image runs as init wrote it" {
    make_image shop:1 --config.entrypoint httpd --config.workingdir /srv
    deployment <<<'image: shop:1
args: [-f, -p, "8080"]
securityContext: {runAsUser: 1000660000, runAsGroup: 0}
readinessProbe: {tcpSocket: {port: 8080}}'
    init --from app.yaml
    run_lab 0 made.json --trials 1 --set params.warmup=0s --set params.load.duration=100ms
    result_is 'entry.arms.baseline.image.digest, metrics.startup_time > 0' "\"$(digest_of shop)\", true"
}

@test "Sock Shop" {
    need_samples manifests
    shop=$SAMPLES/sock-shop-complete-demo.yaml
    faultlab 2 init --from "$shop"
    mapfile -t choices < <(grep -e '^  --workload' stderr)
    [ "${#choices[@]}" -eq 15 ]
    for choice in "${choices[@]}"; do
        read -ra options <<<"$choice"
        faultlab 0 init --from "$shop" "${options[@]}"
        never_says stdout fake_password
    done
    init --from "$shop" --workload carts
    made_is '.container, .jvm_args' '{image: "weaveworksdemos/carts:0.4.8", user: "10001", cpu_request: "100m",
        cpu_limit: "300m", memory_limit: "500Mi", env: {JAVA_OPTS: ""}},
        ["-Xms64m", "-Xmx128m", "-XX:+UseG1GC", "-Djava.security.egd=file:/dev/urandom",
         "-Dspring.zipkin.enabled=false"]'
    says notes "A run fetches container.image" tmp-volume resources.requests.memory
    init --from "$shop" --workload catalogue -- ./catalogue
    made_is .params.ready.url '"http://127.0.0.1:80/health"'
}

@test "the other sample manifests" {
    need_samples manifests
    init --from "$SAMPLES/zookeeper-flow-style.yaml"
    made_is '.container.cpu_request, .jvm_args, .params.ready.port' '"0.5", null, 2181'
    says notes "an exec probe"
    init --from "$SAMPLES/cassandra-statefulset.yaml"
    made_is '(.container | .memory_limit, .env.MAX_HEAP_SIZE), .jvm_args, .params.stop.grace' \
        '"1Gi", "512M", null, "500s"'
    init --from "$SAMPLES/elasticsearch-numeric-cpu.yaml"
    made_is '(.container | .cpu_request, .cpu_limit), .jvm_args, .params.ready.url' \
        '"0.25", "1", ["-Xms256m", "-Xmx256m"], "http://127.0.0.1:9200/_cluster/health"'
    says notes "init container init-sysctl" PROCESSORS
    init --from "$SAMPLES/list-of-cronjobs.yaml" --workload cj1
    made_is '.plugin, (.container | del(.image))' '"command", {cpu_limit: "500m", memory_limit: "1Mi"}'
    faultlab 2 init --from "$SAMPLES/helm-unrendered-shipping.yaml"
    says stderr "shipping.yaml:17:" "render it first"
}
