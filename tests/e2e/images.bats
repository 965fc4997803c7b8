#!/usr/bin/env bats
# Where images come from, their cache, and what is said of bad ones.
# bats file_tags=root-only
# shellcheck disable=SC2016
load helpers
load image-helpers

# Writes app.json, which runs this image's entry point.
image_scenario() {
    scenario app "{params: null, container: {image: \"$1\"}} * ${2:-"{}"}"
}

make_greeter() {
    make_image "$1" --config.entrypoint echo --config.cmd "${2:-hello}"
}

greets() {
    image_scenario "$1"
    run_lab 0 app.json
    says out/app/baseline/0-output.log "${2:-hello}"
}

# Usage: refuses IMAGE PHRASE...
refuses() {
    image_scenario "$1"
    run_lab 5 app.json
    result_is 'entry.verdict, entry.arms.baseline.trials' '"error", []'
    says stdout "${@:2}"
    [ "$(cached_images)" = 0 ]
}

# skopeo's notes on blobs go to the test's folder.
copy_image() {
    XDG_DATA_HOME=$FOLDER _CONTAINERS_ROOTLESS_UID=1 skopeo copy --quiet --dest-tls-verify=false "$@"
}

# Sets REGISTRY to the address of a new one. Takes more lines for its settings.
start_registry() {
    local fetched
    fetched=$("$CHECKOUT/tests/registry")
    printf '%s\n' 'version: 0.1' "storage: {filesystem: {rootdirectory: $FOLDER/stored}}" \
        'http: {addr: "127.0.0.1:0"}' "$@" >registry.yaml
    "$fetched/registry" serve registry.yaml >registry.log 2>&1 3>&- &
    REGISTRY_PID=$!
    await grep -q 'listening on' registry.log
    REGISTRY=$(grep -om1 'listening on [0-9.:]*' registry.log | cut -d' ' -f3)
}

@test "a layout is unpacked once, and the result and the reports have its digest" {
    make_greeter layout
    greets layout
    says stderr "Unpacking the image"
    result_is 'entry.arms.baseline.image' "{reference: \"$FOLDER/layout\", digest: \"$(digest_of layout)\"}"
    for file in stdout out/report.{md,html}; do
        tr -d ' \n' <"$file" | grep -qF "$(digest_of layout)" || fail "$file lacks the digest"
    done
    cp -r layout 'a copy, with: marks'
    greets './a copy, with: marks'
    never_says stderr Unpacking
    [ "$(cached_images)" = 1 ]
    [ "$(stat -c %a cache/images)" = 700 ]

    make_greeter layout:latest rebuilt
    greets oci:layout rebuilt
    [ "$(cached_images)" = 2 ]
}

@test "archives of either kind run, also compressed, and so do zstd layers" {
    make_greeter layout
    copy_image oci:layout docker-archive:saved.tar:example/app:1
    copy_image oci:layout oci-archive:oci.tar
    copy_image --dest-compress-format zstd oci:layout oci:zstd
    gzip <saved.tar >saved.tar.gz
    # Docker 25 saves an OCI layout, with compressed layers and the older kind's manifest.
    jq 'def blob: "blobs/" + (.digest | sub(":"; "/")); [{Config: (.config | blob), Layers: (.layers | map(blob))}]' \
        "layout/blobs/$(digest_of layout | tr : /)" >layout/manifest.json
    tar -C layout -cf both.tar blobs index.json manifest.json oci-layout
    for image in both.tar saved.tar saved.tar:example/app:1 saved.tar.gz oci.tar zstd; do
        greets "$image"
        result_is 'entry.arms.baseline.image.digest | test("^sha256:[0-9a-f]{64}$")' true
    done
}

@test "one of several images that docker saved is chosen by its name and tag" {
    make_greeter layout
    copy_image oci:layout docker-archive:one.tar:app:1
    mkdir both
    tar -C both -xf one.tar
    tar -xOf one.tar manifest.json | jq '. + [.[0] | .RepoTags = ["app:2"]]' >both/manifest.json
    tar -C both -cf both.tar .
    refuses both.tar "several images" PATH:NAME:TAG
    greets both.tar:app:2
}

@test "an arm can change the image, and one of several in a layout is chosen by its tag" {
    make_greeter layout:old first
    make_greeter layout:new second
    refuses layout "several images" PATH:TAG
    refuses layout:nwe "check the tag"
    image_scenario layout:old '{arms: {a: {}, b: {container: {image: "layout:new"}}}}'
    run_lab 0 app.json
    says out/app/a/0-output.log first
    says out/app/b/0-output.log second
    result_is 'entry.arms | .a.image.digest != .b.image.digest' true
}

# bats test_tags=host-only
@test "a registry's tag is followed, and a cached digest needs no registry" {
    start_registry
    make_greeter layout
    copy_image oci:layout "docker://$REGISTRY/team/app:1"
    refuses "$REGISTRY/team/app:2" "$REGISTRY/team/app:2" "manifest unknown" "check the name"
    greets "$REGISTRY/team/app:1"
    digest=$(digest_of layout)
    result_is entry.arms.baseline.image.digest "\"$digest\""

    make_greeter later moved
    copy_image oci:later "docker://$REGISTRY/team/app:1"
    greets "docker://$REGISTRY/team/app:1" moved
    kill "$REGISTRY_PID"
    wait "$REGISTRY_PID" || true
    greets "$REGISTRY/team/app:1@$digest"
    faultlab 0 clean --cache
    refuses "$REGISTRY/team/app:1" "connection refused"
}

# bats test_tags=host-only
@test "under sudo, a registry gets the login of the user behind it" {
    # The hash is bcrypt's, of "sesame".
    python3 -W ignore -c 'import ctypes; crypt = ctypes.CDLL("libcrypt.so.1").crypt; crypt.restype = ctypes.c_char_p
print("ann:" + crypt(b"sesame", b"$2b$04$" + b"u" * 22).decode())' >passwords
    start_registry "auth: {htpasswd: {realm: test, path: $FOLDER/passwords}}"
    make_greeter layout
    copy_image --dest-creds ann:sesame oci:layout "docker://$REGISTRY/app"
    launch_through env SUDO_UID=65534 SUDO_GID=65534 "REGISTRY_AUTH_FILE=$FOLDER/login.json"
    refuses "$REGISTRY/app" "authentication required" "skopeo login"
    jq -n --arg host "$REGISTRY" '{auths: {($host): {auth: ("ann:sesame" | @base64)}}}' >login.json
    chmod 600 login.json
    refuses "$REGISTRY/app" "permission denied"
    chown 65534 login.json
    greets "$REGISTRY/app"
}

@test "bad, truncated and foreign images are errors that leave nothing in the cache" {
    make_greeter layout
    copy_image oci:layout docker-archive:saved.tar
    head -c 300K saved.tar >short.tar
    refuses short.tar "the image $FOLDER/short.tar" "cut short"
    echo 'not an image' >text.tar
    refuses text.tar "no image"
    refuses ./root "no image"
    refuses ./absent.tar "no such file"

    layer=$(find layout/blobs -size +100k)
    cp "$layer" whole
    truncate -s 100K "$layer"
    refuses layout "cut short"
    cp whole "$layer"
    printf rot | dd of="$layer" bs=1 seek=5000 conv=notrunc status=none
    refuses layout damaged
    cp whole "$layer"

    # Every digest is right here, so only umoci can find that the layer ends too soon.
    head -c 300K layer.tar >torn.tar
    umoci init --layout torn && umoci new --image torn:a && umoci raw add-layer --image torn:a torn.tar
    refuses torn "umoci failed" "cut short"

    make_image foreign --architecture s390x --config.cmd true
    refuses foreign "built for linux/s390x" --platform
    greets layout
}

@test "an index is searched for this host's architecture" {
    make_greeter layout
    own=$(jq -r .architecture <(skopeo inspect --config oci:layout))
    cp layout/index.json single.json
    for architecture in s390x "$own"; do
        jq -c --arg name "$architecture" '.mediaType = "application/vnd.oci.image.index.v1+json"
            | .manifests[0] += {annotations: {}, platform: {os: "linux", architecture: $name}}' single.json >list
        hash=$(sha256sum list | cut -c1-64)
        cp list "layout/blobs/sha256/$hash"
        jq --arg hash "$hash" --argjson size "$(stat -c %s list)" '.manifests[0] += {size: $size,
            digest: "sha256:\($hash)", mediaType: "application/vnd.oci.image.index.v1+json"}' single.json >layout/index.json
        [ "$architecture" = "$own" ] || refuses layout "this host's architecture"
    done
    greets layout
    result_is entry.arms.baseline.image.digest "\"sha256:$hash\""
}

@test "a layer's paths and links do not lead out of the image" {
    make_greeter layout
    mkdir outside
    python3 - "$FOLDER/outside" <<'PYTHON'
import sys, tarfile
with tarfile.open("sly.tar", "w") as layer:
    link = tarfile.TarInfo("way")
    link.type, link.linkname = tarfile.SYMTYPE, sys.argv[1]
    layer.addfile(link)
    layer.addfile(tarfile.TarInfo("way/through-link"))
    layer.addfile(tarfile.TarInfo("../" * 12 + sys.argv[1] + "/by-dots"))
PYTHON
    umoci raw add-layer --image layout:latest sly.tar
    image_scenario layout "{params: {argv: [\"sh\", \"-c\", \"ls $FOLDER/outside\"]}}"
    run_lab 0 app.json
    says out/app/baseline/0-output.log by-dots through-link
    [ -z "$(ls outside)" ]
}

@test "an image without a program or its user says what to add" {
    make_image layout --config.user ghost
    image_scenario layout
    run_lab 5 app.json
    says stdout 'no user or group for "ghost"' container.user
    run_lab 5 app.json --set container.user=app
    says stdout "no entry point" params.argv
}

@test "clean --cache empties the cache, but not under a run, and takes nothing that is not its own" {
    make_image layout --config.cmd sh
    mkdir -m 777 shared
    image_scenario layout '{container: {args: ["sh", "-c", "touch /shared/running; until [ -e /shared/go ]; do sleep 0.02; done"],
        mounts: [{source: "shared", target: "/shared"}]}}'
    start_faultlab run -o out app.json
    await test -e shared/running
    status=0
    "$STAGE/faultlab" clean --cache >cleaned 2>&1 || status=$?
    [ "$status" = 7 ]
    says cleaned "a run is using the images"
    touch shared/go
    expect_exit 0

    faultlab 0 clean
    [ "$(cached_images)" = 1 ]
    touch cache/images/notes
    faultlab 0 clean --cache
    says stdout "Removed 1 image"
    [ "$(ls -A cache/images)" = notes ]
    rm cache/images/notes
    faultlab 0 clean --cache --json
    json_is stdout .images_removed 0
    [ ! -e cache/images ]
}

@test "a cache that others can write to is refused" {
    make_greeter layout
    mkdir -p cache && mkdir -m 777 cache/images
    refuses layout "must be root's alone"
}

@test "the tools are needed only for an image, and a dry run fetches nothing" {
    make_greeter layout
    image_scenario layout
    faultlab 0 run app.json --dry-run
    says stdout "fetches no image"
    faultlab 0 validate app.json
    [ ! -e cache ]

    launch_through env "PATH=$FOLDER/root/bin"
    run_lab 4 app.json
    says stdout "sudo apt-get install skopeo"
    faultlab 0 doctor --json
    json_is stdout '.checks[] | select(.name == "images") | .ok, .required' 'false, false'
    root_scenario plain '{}' <<<true
    run_lab 0 plain.json

    launch_through setpriv --reuid=65534 --regid=65534 --clear-groups
    faultlab 4 run plain.json --dry-run
    says stdout "container.rootfs needs root"
}

@test "an abort during a fetch ends the tool, and leaves nothing of the image" {
    make_greeter layout
    image_scenario layout
    mkdir bin
    printf '%s\n' '#!/bin/bash' 'mkdir -p "${@: -1}/half"' "touch $FOLDER/unpacking" 'exec sleep 600' >bin/umoci
    chmod +x bin/umoci
    launch_through env "PATH=$FOLDER/bin:$PATH"
    for signal in TERM KILL; do
        rm -rf out unpacking
        start_faultlab run -o out app.json
        await test -e unpacking
        [ "$(cached_images)" = 1 ]
        kill "-$signal" "$PID"
        if [ "$signal" = TERM ]; then expect_exit 6; else expect_exit 137; fi
        await has_no_leftovers
        [ "$(cached_images)" = 0 ]
        [ -z "$(own_processes sleep)" ]
    done
}

@test "slips in the keys of images and mounts are named" {
    while IFS='|' read -r container phrase; do
        scenario bad "{container: $container}"
        faultlab 2 validate bad.json
        says stderr bad.json: "$phrase"
    done <<'CASES'
{image: "https://example.com/app"}|this is no image reference
{image: "Team/App:1"}|in lower case
{image: "docker-daemon:app:1"}|docker save
{image: "app", rootfs: "root"}|has an image too
{args: ["x"]}|has no image
{image: "app", args: ["x"]}|argv replaces the entry point
{image: "app", workdir: "srv"}|start it with "/"
{mounts: [{target: "data", type: "tmpfs"}]}|start it with "/"
{mounts: [{target: "/data/../../etc", type: "tmpfs"}]}|leave out any ".."
{mounts: [{target: "//", source: "."}]}|use container.rootfs
{mounts: [{target: "/data"}]}|this mounts nothing
{mounts: [{target: "/data", type: "tmpfs", source: "."}]}|starts empty
{mounts: [{target: "/data", source: ".", size: "1Mi"}]}|only a tmpfs
{mounts: [{target: "/data", type: "disk"}]}|container.disk
{mounts: [{target: "/a", type: "tmpfs"}, {target: "/a/", source: "."}]}|mounted on twice
{mounts: [{target: "/a", source: ".", readOnly: true}]}|unknown key "readOnly"
CASES
}
