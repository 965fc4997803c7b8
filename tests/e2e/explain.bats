#!/usr/bin/env bats
# `faultlab explain`, on other people's dumps and on those of real JVMs.
load helpers

# Checks the first JVM of `explain --json`. Usage: jvm_is FILTER EXPECTED
jvm_is() {
    json_is stdout "def found: .finding.details; .jvms[0] | ($1)" "$2"
}

# Usage: sample_is FILE THREADS JAVA_THREADS LOCK HOLDER WAITERS DEADLOCKS
sample_is() {
    cp "$SAMPLES/$1" dump.txt
    faultlab 0 explain --json dump.txt
    jvm_is '(.dumps[] | .complete, .threads, .java_threads), ([.pools[].threads] | add)' \
        "true, $2, $3, $2"
    jvm_is '(found | .lock.address, .holder.name, .waiters), (.deadlocks | length)' "$4, $5, $6, $7"
    faultlab 0 explain dump.txt
    fits_the_terminal
}

write_dump() {
    cat <<'DUMP'
Full thread dump OpenJDK 64-Bit Server VM (17.0.15+6 mixed mode):

"holder" #1 prio=5 tid=0x1 nid=0x1 runnable
   java.lang.Thread.State: RUNNABLE
	at app.Store.load(Store.java:7)
	- locked <0x00000000000000a0> (a app.Store)

"waiter" #2 prio=5 tid=0x2 nid=0x2 waiting for monitor entry
   java.lang.Thread.State: BLOCKED (on object monitor)
	at app.Store.load(Store.java:6)
	- waiting to lock <0x00000000000000a0> (a app.Store)

JNI global refs: 4, weak refs: 0
DUMP
}

# Starts tests/fixtures/Contention.java. It exits when descriptor 5 closes.
start_jvm() {
    [ -e Contention.class ] || "$JDK/bin/javac" -d . "$CHECKOUT/tests/fixtures/Contention.java"
    rm -f jars jvm.log
    mkfifo jars
    "$JDK/bin/java" -Xmx32m -XX:+UseSerialGC -cp . Contention "$1" <jars >jvm.log 2>&1 3>&- &
    JVM=$!
    exec 5>jars
    await grep -qsx 'ready 1' jvm.log
}

stop_jvm() {
    exec 5>&-
    wait "$JVM"
}

jcmd() {
    "$JDK/bin/jcmd" "$JVM" "$@"
}

check_monitor_holder() {
    start_jvm monitor
    jcmd Thread.print -l >first.txt
    "$JDK/bin/jstack" "$JVM" >stuck.txt
    echo >&5
    await grep -qx 'ready 2' jvm.log
    jcmd Thread.print -l >crawled.txt
    jcmd GC.run
    jcmd Thread.print -l >collected.txt
    stop_jvm

    faultlab 0 explain --json first.txt stuck.txt
    jvm_is 'found | .holder.name, .lock.kind, .waiters, .moved' '"holder", "monitor", 5, false'
    jvm_is '.deadlocks, (.pools[] | select(.name == "request-*" or .name == "idle-*") | .states)' \
        '[], {WAITING: 8}, {BLOCKED: 5}'
    faultlab 0 explain first.txt crawled.txt
    says stdout 'and Contention.openJarFile; 5 threads wait behind it' \
        'It moved between dumps: its frames are the same'
    fits_the_terminal
    faultlab 0 explain --json crawled.txt collected.txt
    jvm_is 'found | .moved, .movement.evidence' "$1"
}

check_reentrant_holder() {
    start_jvm reentrant
    jcmd Thread.print -l >owners.txt
    jcmd Thread.print >plain.txt
    stop_jvm

    faultlab 0 explain --json owners.txt
    jvm_is 'found | .holder.name, .lock.kind, .waiters' '"holder", "synchronizer", 5'
    faultlab 0 explain plain.txt
    says stdout '5 threads wait behind the ReentrantLock' 'holder is unknown' 'Thread.print -l'
}

check_deadlock_in_log() {
    start_jvm deadlock
    kill -QUIT "$JVM"
    await grep -q '^Found 1 deadlock' jvm.log
    stop_jvm

    faultlab 0 explain --json jvm.log
    jvm_is '[.deadlocks[].details.threads[] | [.name, .holds.kind]]' \
        '[["left", "synchronizer"], ["right", "monitor"]]'
    jvm_is 'found | .holder.name, .waiters, .deadlocked' '"left", 6, true'
}

# Usage: check_jdk VERSION MOVEMENT_AFTER_A_COLLECTION
check_jdk() {
    need_jdk "$1"
    check_monitor_holder "$2"
    check_reentrant_holder
    check_deadlock_in_log
}

@test "each sample gives its known answer" {
    need_samples thread-dumps
    sample_is jdk7-jenkins-lock-cycle.txt 31 27 '"0x00000000f1cf3470"' \
        "\"AtmostOneTaskExecutor[hudson.model.Queue\$1@2f485891] [#15]\"" 4 1
    sample_is jdk8-reentrant-lock.txt 22 12 '"0x000000071c21cde8"' '"Thread-1"' 1 0
    sample_is jdk11-idle.txt 24 10 null null null 0
    sample_is jdk17-read-write-lock-no-owner.txt 86 70 '"0x0000000601524b48"' null 3 0
    sample_is jdk25-monitor-contention.txt 42 25 '"0x000000057372ee30"' '"pool-6-thread-4"' 7 0
    sample_is jdk25-deadlock.txt 24 16 '"0x000000052d34f818"' '"DeadlockThread-A"' 1 1
}

@test "each sample reads the same inside a log" {
    need_samples thread-dumps
    for sample in "$SAMPLES"/*.txt; do
        faultlab 0 explain --json "$sample"
        expected=$(jq -c '.jvms[0] | [.finding, .deadlocks, .pools]' stdout)
        sed 's/^/May  1 10:00:00 node-1 java[42]: /; 0~7a May  1 10:00:00 node-1 cron[7]: tick' \
            "$sample" >syslog
        jq -Rc '{log: (. + "\n"), stream: "stdout"}' "$sample" >docker.log
        for log in syslog docker.log; do
            faultlab 0 explain --json "$log"
            jvm_is '[.finding, .deadlocks, .pools]' "$expected"
        done
    done
}

@test "dumps of different JVMs are explained apart" {
    need_samples thread-dumps
    faultlab 0 explain --json "$SAMPLES"/*.txt
    json_is stdout '[.jvms[].dumps | length]' '[1, 1, 1, 1, 1, 1]'
}

@test "explain needs no privileges, and reads standard input" {
    write_dump >dump.txt
    launch_through setpriv --reuid=65534 --regid=65534 --clear-groups sh -c 'exec "$@" <dump.txt' -
    for operand in dump.txt -; do
        faultlab 0 explain "$operand"
        says stdout 'Thread "holder" holds the Store monitor' '1 thread waits behind it'
    done
    [ ! -e "$FAULTLAB_STATE_DIR" ]
}

@test "a dump given twice is no proof of a stuck holder" {
    write_dump >dump.txt
    faultlab 0 explain --json dump.txt dump.txt
    jvm_is 'found | .dumps, .moved' '1, null'
    says stderr 'counts once'
}

@test "a dump that is cut short gives no all-clear" {
    write_dump | head -n 6 >cut.txt
    faultlab 0 explain cut.txt
    says stdout 'it is cut short' 'in the part that is there'
    never_says stdout 'no deadlock'
}

@test "bad input exits 2 with the file and the cure, and prints no result" {
    write_dump >good.txt
    gzip <good.txt >dump.gz
    iconv -t UTF-16 good.txt >wide.txt
    seq 3 >app.log
    touch empty.txt
    mkdir dumps
    while IFS='|' read -r file cause cure; do
        faultlab 2 explain good.txt "$file"
        says stderr "$file" "$cause" "$cure"
        [ ! -s stdout ]
    done <<'CASES'
dump.gz|gzip|zcat
wide.txt|UTF-16|iconv
app.log|last line, 3|Thread.print -l
empty.txt|it is empty|Thread.print -l
dumps|is a folder|dumps/*
absent.txt|No such file|that you can read
CASES
}

@test "JDK 8: holders, movement and a deadlock" {
    check_jdk 8 'null, "unclear"'
}

# bats test_tags=plain-only
@test "JDK 11: holders, movement and a deadlock" {
    check_jdk 11 'false, "only_gc"'
}

# bats test_tags=plain-only
@test "JDK 17: holders, movement and a deadlock" {
    check_jdk 17 'false, "only_gc"'
}

# bats test_tags=plain-only
@test "JDK 21: holders, movement and a deadlock" {
    check_jdk 21 'false, "only_gc"'
}

@test "JDK 25: holders, movement and a deadlock" {
    check_jdk 25 'false, "only_gc"'
}
