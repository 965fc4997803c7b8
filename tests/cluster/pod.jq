# Turns a pod into the OCI configuration that the kubelet and containerd would give its container.
# The input is the image's own, from umoci. $node stands in for the node's root and its volumes.

def container: $pod.spec.containers[0];
def security: container.securityContext;
def refuse($what): error("the stand-in for the kubelet does not know \($what)");
def only($known): (keys - $known | select(. != []) | refuse(.)) // .;

def field($path):
    ($path | capture("^metadata\\.(?<map>\\w+)\\['(?<key>.*)'\\]$") | $pod.metadata[.map][.key])
    // ($pod | getpath($path | split(".")));

def variables:
    [container.env[]? | {key: .name, value: (.value // field(.valueFrom.fieldRef.fieldPath))}] | from_entries;

def expand: gsub("\\$\\((?<name>\\w+)\\)"; variables[.name] // "$(\(.name))");

def quantity:
    capture("^(?<number>\\d+)(?<suffix>\\w*)$") | (.number | tonumber) * {"": 1, m: 0.001, Mi: 1048576, Gi: 1073741824}[.suffix];

def volume_source:
    if .hostPath then $node + .hostPath.path
    elif .persistentVolumeClaim then "\($node)/claims/\(.persistentVolumeClaim.claimName)"
    elif .configMap then "\($node)/config/\(.configMap.name)"
    elif .emptyDir then "\($bundle)/\(.name)"
    else refuse("the volume \(.name)") end;

def volume_mounts:
    [container.volumeMounts[] | . as $mount | $pod.spec.volumes[] | select(.name == $mount.name) | {
        destination: $mount.mountPath, type: "bind", source: volume_source,
        options: ["rbind", "rprivate", if $mount.readOnly then "ro" else "rw" end]}];

def system_mounts:
    (if security.privileged then "rw" else "ro" end) as $access | [
        ["/proc", "proc", "nodev", "noexec"], ["/dev", "tmpfs", "mode=755"],
        ["/dev/pts", "devpts", "newinstance", "ptmxmode=0666"], ["/dev/shm", "tmpfs", "size=65536k"],
        ["/sys", "sysfs", "nodev", "noexec", $access], ["/sys/fs/cgroup", "cgroup", "nodev", "noexec", $access]]
    | map({destination: .[0], type: .[1], source: .[1], options: (["nosuid"] + .[2:])})
    + [{destination: "/etc/hosts", type: "bind", source: "\($node)/hosts", options: ["bind", "ro"]}];

def capabilities:
    if security.privileged then $all_capabilities | split(",") | map(ascii_upcase)
    elif security.capabilities.drop == ["ALL"] then security.capabilities.add // [] | map("CAP_" + .)
    else refuse("the default capabilities") end;

# containerd's profile lists what it allows. These are calls that it leaves out.
def default_seccomp:
    def unless($capability): if capabilities | index("CAP_" + $capability) then "" else . end;
    {defaultAction: "SCMP_ACT_ALLOW", syscalls: [{action: "SCMP_ACT_ERRNO", names: [
        "pivot_root keyctl add_key userfaultfd io_uring_setup io_uring_enter move_pages migrate_pages",
        ("mount umount2 unshare setns fsopen open_tree move_mount bpf perf_event_open" | unless("SYS_ADMIN")),
        ("kcmp pidfd_getfd process_madvise" | unless("SYS_PTRACE")),
        ("get_mempolicy set_mempolicy mbind" | unless("SYS_NICE")),
        ("chroot" | unless("SYS_CHROOT")) | splits(" ") | select(. != "")]}]};

def confinement: {
    maskedPaths: [("/proc/" + ("acpi", "interrupts", "kcore", "keys", "timer_list", "scsi")), "/sys/firmware"],
    readonlyPaths: ["/proc/" + ("bus", "fs", "irq", "sys", "sysrq-trigger")]}
    + if security.seccompProfile.type == "RuntimeDefault" then {seccomp: default_seccomp} else {} end;

def resources: {
    devices: [{allow: (security.privileged // false), access: "rwm"}],
    cpu: {shares: (container.resources.requests.cpu | quantity * 1024 | floor)},
    memory: {limit: (container.resources.limits.memory | quantity)}}
    + if $cgroup_version == 2 then {unified: {"memory.oom.group": "1"}} else {} end;

(security | only(["privileged", "capabilities", "readOnlyRootFilesystem", "allowPrivilegeEscalation",
    "seccompProfile", "appArmorProfile"])) as $_ | {
    ociVersion: "1.0.2",
    hostname: $pod.metadata.name,
    root: {path: $rootfs, readonly: (security.readOnlyRootFilesystem // false)},
    process: {
        # The image's arguments are its entry point, and then its default command.
        args: ((container.command // .process.args[:1]) + container.args | map(expand)),
        env: (.process.env + (variables | to_entries | map("\(.key)=\(.value)"))),
        cwd: .process.cwd,
        user: .process.user,
        noNewPrivileges: (security.allowPrivilegeEscalation == false),
        capabilities: {bounding: capabilities, effective: capabilities, permitted: capabilities}},
    mounts: (system_mounts + volume_mounts),
    linux: ({
        cgroupsPath: $cgroup,
        resources: resources,
        namespaces: [{type: ("pid", "ipc", "uts", "mount",
            ("cgroup" | select($cgroup_version == 2 and (security.privileged | not))))}]}
        + if security.privileged then {} else confinement end)}
