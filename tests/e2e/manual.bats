#!/usr/bin/env bats
# The manual's commands, links and table of folders, as they stand there.
# shellcheck disable=SC2016
# bats file_tags=host-only,plain-only
load helpers
load staging-helpers
load image-helpers

SEEDS=$CHECKOUT/tests/fuzz/seeds
MANIFEST=$CHECKOUT/examples/tomcat/deployment.yaml

# Runs the commands on stdin. The arguments are added to each `run` and `compare`.
follow() {
    mkdir -p bin
    printf '%s\n' '#!/bin/bash' "[[ \$1 != @(run|compare) ]] || set -- \"\$@\" ${*@Q}" \
        "exec $STAGE/faultlab \"\$@\"" >bin/faultlab
    stand_in sudo 'exec "$@"'
    cat >commands
    [ -s commands ]
    PATH=$PWD/bin:$PATH bash -eo pipefail commands >stdout 2>stderr </dev/null 3>&- ||
        fail "these failed: $(cat commands)"
}

# For a program that would reach beyond this host. Usage: stand_in NAME SCRIPT
stand_in() {
    mkdir -p bin
    printf '%s\n' '#!/bin/bash' "$2" >"bin/$1"
    chmod +x bin/*
}

pages() {
    (cd "$CHECKOUT" && find README.md docs -name '*.md')
}

@test "each page that shows commands has a test that takes them from it" {
    for page in $(pages); do
        name=${page#docs/}
        ! grep -qE '^```(ba)?sh$' "$CHECKOUT/$page" ||
            grep -rqE "code_in_doc ${name%.md} (ba)?sh|CHECKOUT/$page" "$CHECKOUT/tests" --include='*.bats' ||
            fail "nothing runs the commands of $page"
    done
}

@test "the README's commands work" {
    need_jdk 21 && need_jdk 25
    cp "$MANIFEST" app.yaml
    code_in_doc ../README sh | grep -v '^make ' | follow --dry-run
    faultlab 0 validate mine.json
}

@test "so do those of the incidents" {
    need_jdk 11
    stand_in apt-get 'test -d /usr/lib/postgresql'
    {
        code_in_doc incidents/zip-open sh
        code_in_doc incidents/appcds sh
        code_in_doc incidents/gc-contention sh
        code_in_doc incidents/database-stall sh
    } | follow --dry-run
    says stdout zip-open: appcds: appcds-stale: hotspot-gc-threads: database-stall:
}

@test "so do those that start, check and run a scenario" {
    code_in_doc shell/scenarios json >gzip.json
    code_in_doc shell/scenarios sh | follow --dry-run
    says stdout "gzip.json: valid" "cpu_limit 200m"

    sed 's/name: shop/name: carts/' "$SEEDS/manifest-pod.yaml" | sed '/- <<: /,/side.jar/d' >rendered.yaml
    stand_in helm 'cat rendered.yaml'
    stand_in kubectl 'cat rendered.yaml'
    cp "$MANIFEST" deployment.yaml
    code_in_doc shell/init sh | follow --dry-run
    says stdout "cpu_limit 100m" '"name": "carts"'
}

@test "so do those that report, publish and merge" {
    need_jdk 17 && need_jdk 21
    scenario nightly '{}'
    run_lab 0 nightly.json
    mv out DIR
    code_in_doc shell/reports sh | sed 's|/var/lib/prometheus/node-exporter/||' | follow
    says nightly.prom 'outcome="passed"'
    mkdir scenarios && mv nightly.json scenarios
    code_in_doc staging/shards sh | follow
    json_is whole/result.json '.verdict, (.scenarios | length)' '"met", 2'
}

@test "so do those that explain a JVM's files" {
    stand_in jcmd "cat $SEEDS/dump-deadlock.txt"
    stand_in kubectl "cat $SEEDS/dump-in-container-log.txt"
    code_in_doc shell/thread-dumps sh | follow
    says stdout Deadlock ReentrantLock
    need_jdk 17
    code_in_doc shell/gc-logs sh | sed "s|^java|$JDK/bin/java|; s/ \.\.\. / -version /" | follow
    says stdout gc.log "standard input"
}

@test "so do those of the guides to staging and upgrades" {
    start_target
    code_in_doc staging/README yaml |
        sed "s|http://127.0.0.1:8080|$SERVER|; s/unit: checkout.service/pid: $SERVER_PID/; s|/srv/checkout|$FOLDER|" >checkout.yaml
    code_in_doc staging/README sh | follow --dry-run
    says stdout "for the target $CPU"

    need_jdk 21 && need_jdk 25
    "$STAGE/faultlab" init -- java -jar app.jar >mine.json 2>stderr
    code_in_doc upgrades sh | sed 's/shop:/registry.invalid\/shop:/g' | follow --dry-run
    says stdout 21.0 25.0 shop:1.5
}

@test "so does the one that pushes the image" {
    make_image layout
    mkdir build && tar -C layout -cf build/faultlab-image.tar .
    code_in_doc staging/kubernetes sh | sed 's|docker://registry.example.com/faultlab|oci:pushed|' | follow
    [ "$(digest_of pushed)" = "$(digest_of layout)" ]
}

@test "each link leads to a file, and to a heading in it" {
    for page in $(pages); do
        for link in $(grep -oE '\]\([^):]+\)' "$CHECKOUT/$page" | tr -d '])('); do
            file=$CHECKOUT/$(dirname "$page")/${link%%#*}
            [[ $link != '#'* ]] || file=$CHECKOUT/$page
            [ -e "$file" ] || echo "$page: $link"
            [[ $link != *'#'* ]] || sed -n 's/^#\+ //p' "$file" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-' |
                grep -qxF -- "${link#*#}" || echo "$page: $link"
        done
    done >stdout 2>&1
    [ ! -s stdout ] || fail "links lead nowhere"
}

@test "each folder includes only what the architecture lets it" {
    (cd "$CHECKOUT" && grep -rH '^#include "' --include='*.[ch]' core containers lib plugins reports) >includes
    [ "$(wc -l <includes)" -gt 500 ]
    awk -F '|' 'NR == FNR { if ($2 ~ /^ `.*\/` $/) { gsub(/[`, ]+/, " ", $4); gsub(/[` ]/, "", $2); allowed[$2] = $4 }; next }
        {
            split($0, part, /[\/"]/); split($0, quoted, "\"")
            own = part[1] ~ /^(core|plugins)$/ ? part[1] "/" part[2] "/" : part[1] "/"
            row = own in allowed ? own : part[1] "/NAME/"
            count = split(own " lib/ " allowed[row], prefixes, " ")
            for (i = 1; i <= count; i++) if (index(quoted[2], prefixes[i]) == 1) next
            print
        }' "$CHECKOUT/docs/architecture/README.md" includes >stdout
    [ ! -s stdout ] || fail "these point the wrong way"
}
