#include "core/scenario/fields.h"

#include "core/neighbors/tool.h"
#include "lib/text.h"

enum {
    DURATION_MAX_SECONDS = 7 * 24 * 3600
};

/* clang-format off */
#define RESOURCE_FIELDS                                                                            \
    {"cpu_request", FL_FIELD_CPU,                                                                  \
     .help = "Sets cpu.shares or cpu.weight. Defaults to the limit; with neither, shares are 2."}, \
    {"cpu_limit", FL_FIELD_CPU, .help = "The CPU quota."},                                         \
    {"cpu_period", FL_FIELD_DURATION, .min = 0.001, .max = 1,                                      \
     .help = "The quota's period; 100ms by default."},                                             \
    {"cpus", FL_FIELD_CPUSET, .help = "The host CPUs that it may run on."},                        \
    {"memory_limit", FL_FIELD_BYTES, .min = 1 << 20, .max = 1LL << 49,                             \
     .help = "The memory limit. There is no swap."},                                               \
    {"pids_limit", FL_FIELD_COUNT, .min = 1, .max = 4194304,                                       \
     .help = "The most processes and threads."}

#define LOWER_LIMIT_FIELDS(when, remark)                                                           \
    {"cpu_request", FL_FIELD_CPU, .help = "A lower CPU weight " when "." remark},                  \
    {"cpu_limit", FL_FIELD_CPU, .help = "A lower CPU quota " when "."},                            \
    {"memory_limit", FL_FIELD_BYTES, .min = 1 << 20, .max = 1LL << 49,                             \
     .help = "A lower memory limit " when "."},                                                    \
    {"pids_limit", FL_FIELD_COUNT, .min = 1, .max = 4194304,                                       \
     .help = "A lower limit on processes and threads " when "."}

static const struct fl_field mount_fields[] = {
    {"target", FL_FIELD_MOUNT_POINT, .is_required = true, .help = "Where the container sees it."},
    {"source", FL_FIELD_PATH, .help = "The host's folder or file. What is written there stays."},
    {"type", FL_FIELD_CHOICE, .choices = FL_WORDS("folder", "tmpfs", "disk"),
     .help = "The source, by default; or an empty folder, in memory or on the scratch disk."},
    {"size", FL_FIELD_BYTES, .min = 4096, .max = 1LL << 49, .help = "The most that a tmpfs holds."},
    {"ro", FL_FIELD_BOOL, .help = "Nothing can be written there."},
    {"noexec", FL_FIELD_BOOL, .help = "No program or library there can run."},
    {0},
};

#define INTERIOR_FIELDS                                                                            \
    {"rootfs", FL_FIELD_PATH, .help = "A folder to take as the root, in place of an image."},      \
    {"args", FL_FIELD_STRINGS, .help = "Arguments for the image's entry point, in place of its own."}, \
    {"mounts", FL_FIELD_LIST, .fields = mount_fields, .help = "Folders and tmpfs mounts to add."}, \
    {"user", FL_FIELD_USER, .help = "Who it runs as; by default the image's user, or the invoking one."}, \
    {"workdir", FL_FIELD_PATH,                                                                     \
     .help = "The working directory; by default the image's, or the scenario's folder."},          \
    {"env", FL_FIELD_ENV, .help = "Environment variables. Results mask their values."}

#define IMAGE_FIELD                                                                                \
    {"image", FL_FIELD_IMAGE,                                                                      \
     .help = "An OCI layout, a `docker save` archive or a registry reference to run from."}

static const struct fl_field disk_fields[] = {
    {"size", FL_FIELD_BYTES, .min = 16 << 20, .max = 1LL << 37,
     .help = "Its size, which it takes from the host's memory; 256Mi by default."},
    {"iops", FL_FIELD_COUNT, .min = 10, .max = 1e7,
     .help = "The most reads a second, and the most writes, for all its users together."},
    {"bandwidth", FL_FIELD_BANDWIDTH, .min = 64 << 10, .max = 1LL << 37,
     .help = "Likewise, the most bytes a second."},
    {0},
};

static const struct fl_field syscall_fields[] = {
    {"errno", FL_FIELD_ERRNO, .help = "The call is not made, and fails with this error, such as EPERM."},
    {"delay", FL_FIELD_DURATION, .min = 0, .max = DURATION_MAX_SECONDS,
     .help = "The call first waits at least this long."},
    {"probability", FL_FIELD_PROBABILITY,
     .help = "The chance that a call is hit, drawn from the run's seed; 1 by default."},
    {0},
};

static const struct fl_field container_fields[] = {
    RESOURCE_FIELDS,
    {"node_cpus", FL_FIELD_COUNT, .min = 1, .max = 1024,
     .help = "Simulates a node with this many CPUs."},
    {"weight_formula", FL_FIELD_CHOICE, .choices = FL_WORDS("quadratic", "linear"),
     .help = "How shares become cpu.weight on cgroup v2; quadratic by default."},
    {"proc_cgroups", FL_FIELD_CHOICE, .choices = FL_WORDS("complete", "host"),
     .help = "Whether a JDK before 25 is shown the controllers that the kernel leaves out of /proc/cgroups; complete by default."},
    {"disk", FL_FIELD_OBJECT, .fields = disk_fields,
     .help = "A private scratch disk, in FAULTLAB_DISK, whose queue the neighbors share."},
    {"syscalls", FL_FIELD_MAP, .is_patched = true, .fields = syscall_fields,
     .help = "Faults for the workload's system calls, by name. A rule that never fires is an error."},
    IMAGE_FIELD,
    INTERIOR_FIELDS,
    {0},
};

static const struct fl_field neighbor_container_fields[] = {
    RESOURCE_FIELDS,
    {0},
};

static const struct fl_field neighbor_fields[] = {
    {"tool", FL_FIELD_CHOICE, .choices = fl_tool_names, .help = "The program that makes the noise."},
    {"options", FL_FIELD_TOOL_OPTIONS, .help = "The tool's options. Only those listed for it pass."},
    {"container", FL_FIELD_OBJECT, .fields = neighbor_container_fields,
     .help = "Its own resources. Its memory_limit defaults to 1Gi more than it is asked to fill."},
    {"dir", FL_FIELD_PATH,
     .help = "For fio: a folder on the host's disk to press on, in place of the scratch disk. It takes --allow-host."},
    {"start", FL_FIELD_DURATION, .min = 0, .max = DURATION_MAX_SECONDS,
     .help = "From the window's opening, which waits for those that start at 0, the default."},
    {"duration", FL_FIELD_DURATION, .min = 0.1, .max = DURATION_MAX_SECONDS,
     .help = "How long it works; by default for the rest of the window."},
    {0},
};

static const struct fl_field dependency_container_fields[] = {
    RESOURCE_FIELDS,
    INTERIOR_FIELDS,
    {0},
};

static const struct fl_field ready_fields[] = {
    {"port", FL_FIELD_PORT, .help = "It is ready once this port takes connections."},
    {"log", FL_FIELD_STRING, .help = "It is ready once its output holds this text, which is no pattern."},
    {"url", FL_FIELD_URL, .help = "It is ready once a GET there is answered with 2xx or 3xx. It takes curl."},
    {"argv", FL_FIELD_STRINGS, .help = "It is ready once this command, run in its container, exits 0."},
    {"timeout", FL_FIELD_DURATION, .min = 0.01, .max = DURATION_MAX_SECONDS,
     .help = "How long it has to get ready; 60s by default."},
    {0},
};

static const struct fl_field fault_fields[] = {
    {"action", FL_FIELD_CHOICE, .choices = FL_WORDS("pause", "kill", "limit"),
     .help = "Stops all its processes, kills them, or lowers the limits given here."},
    {"start", FL_FIELD_DURATION, .min = 0, .max = DURATION_MAX_SECONDS,
     .help = "From the window's opening; 0 by default."},
    {"duration", FL_FIELD_DURATION, .min = 0.01, .max = DURATION_MAX_SECONDS,
     .help = "How long until it is lifted or, after a kill, started again; by default the rest of the window."},
    LOWER_LIMIT_FIELDS("meanwhile", ""),
    {0},
};

static const struct fl_field dependency_fields[] = {
    {"argv", FL_FIELD_STRINGS,
     .help = "The service and its arguments, in place of any image's. It must stay in the foreground."},
    IMAGE_FIELD,
    {"ready", FL_FIELD_OBJECT, .fields = ready_fields,
     .help = "All that is given must hold. By default, its ${PORT:NAME} must take connections."},
    {"container", FL_FIELD_OBJECT, .fields = dependency_container_fields,
     .help = "Its own resources, files and user. Its cpu_request defaults to its limit, or else to 1."},
    {"lifetime", FL_FIELD_CHOICE, .choices = FL_WORDS("trial", "scenario"),
     .help = "Whether each trial gets a fresh one, as by default, or all share one."},
    {"fault", FL_FIELD_OBJECT, .fields = fault_fields, .help = "What is done to it during the window."},
    {0},
};

static const struct fl_field command_fields[] = {
    {"argv", FL_FIELD_STRINGS, .is_required = true,
     .help = "The program and its arguments. This list alone will do for the whole command."},
    {"in", FL_FIELD_NAME, .help = "A dependency, to run in that one's container and not on the host."},
    {"env", FL_FIELD_ENV, .help = "More environment variables. Results mask their values."},
    {"timeout", FL_FIELD_DURATION, .min = 0.01, .max = DURATION_MAX_SECONDS,
     .help = "How long it may take; 10m by default."},
    {0},
};

static const struct fl_field target_fields[] = {
    {"cgroup", FL_FIELD_STRING, .help = "A path in the hierarchy, or a folder under /sys/fs/cgroup."},
    {"pid", FL_FIELD_COUNT, .min = 1, .max = 4194304, .help = "A process, with its cgroup if that is its own."},
    {"unit", FL_FIELD_STRING, .help = "A systemd unit."},
    {"pod", FL_FIELD_STRING, .help = "A pod on this node: NAMESPACE/NAME, where * is any text, or a UID."},
    LOWER_LIMIT_FIELDS("for the window", " Each limit takes --allow-host."),
    {0},
};

static const struct fl_field guard_fields[] = {
    {"metric", FL_FIELD_STRING, .is_required = true,
     .help = "A live series, such as error_rate, latency_p99 or host.free_memory."},
    {"above", FL_FIELD_BOUND, .help = "It trips at any higher value."},
    {"below", FL_FIELD_BOUND, .help = "It trips at any lower value."},
    {"for", FL_FIELD_DURATION, .min = 0, .max = DURATION_MAX_SECONDS,
     .help = "How long the series must stay there; by default one value is enough."},
    {0},
};

static const struct fl_field requires_fields[] = {
    {"jdk", FL_FIELD_JDK_RANGE, .help = "The JDK versions that can run it."},
    {"jvm_flags", FL_FIELD_STRINGS, .help = "Flags or options that the JDK must have."},
    {"cgroup", FL_FIELD_CGROUP, .help = "The cgroup version that the host must have."},
    {"numa_nodes", FL_FIELD_COUNT, .min = 1, .max = 1024,
     .help = "The fewest NUMA nodes that will do."},
    {"files", FL_FIELD_CURES,
     .help = "Files that the host must have, each with the command that installs it. * is any text."},
    {0},
};

#define SETTING_FIELDS                                                                             \
    {"params", FL_FIELD_PARAMS, .help = "The plugin's own options."},                              \
    {"jdk", FL_FIELD_JDK, .help = "A JDK's home folder, or a version among those found."},         \
    {"jvm_args", FL_FIELD_JVM_ARGS, .help = "Extra JVM flags, one an item. An arm's are appended."}, \
    {"requires", FL_FIELD_OBJECT, .fields = requires_fields,                                       \
     .help = "What the host must have; otherwise the verdict is unsupported."},                    \
    {"container", FL_FIELD_OBJECT, .fields = container_fields,                                     \
     .help = "The container's resources, with their meaning in Kubernetes."},                      \
    {"neighbors", FL_FIELD_MAP, .is_patched = true, .fields = neighbor_fields,                     \
     .help = "Programs that compete with the workload during the measured window."},                 \
    {"dependencies", FL_FIELD_MAP, .is_patched = true, .fields = dependency_fields,                \
     .help = "Services that start before the workload, in order and outside its limits."},         \
    {"before_trial", FL_FIELD_COMMANDS, .fields = command_fields,                                  \
     .help = "A command, or a list of them, for when the dependencies are ready."},                \
    {"after_trial", FL_FIELD_COMMANDS, .fields = command_fields,                                   \
     .help = "Likewise, for when the workload has ended."},                                        \
    {"target", FL_FIELD_OBJECT, .fields = target_fields,                                           \
     .help = "Something already running on this host, to observe and perhaps to tighten."}

static const struct fl_field arm_fields[] = {
    {"extends", FL_FIELD_NAME, .help = "The arm to start from, in place of the top level."},
    {"optional", FL_FIELD_BOOL,
     .help = "If the host cannot run this arm, list it as not run and judge the rest."},
    SETTING_FIELDS,
    {0},
};

static const struct fl_field metric_fields[] = {
    {"unit", FL_FIELD_STRING, .help = "seconds, bytes, count, fraction, text, or a word of your own."},
    {"better", FL_FIELD_CHOICE, .choices = FL_WORDS("lower", "higher"),
     .help = "Which way is better."},
    {"tolerance", FL_FIELD_PROPORTION,
     .help = "The change that `compare` and `diff` let pass, such as 0.1 or 10%; 5% by default."},
    {"help", FL_FIELD_STRING, .help = "What it measures."},
    {"json_pointer", FL_FIELD_POINTER,
     .help = "Where it is in the JSON that a service's load.argv prints, such as /latency/p99."},
    {"scale", FL_FIELD_NUMBER, .min = 1e-12, .max = 1e12,
     .help = "Multiplies the number found there: 0.001 makes seconds of milliseconds."},
    {0},
};

static const struct fl_field expectation_fields[] = {
    {"metric", FL_FIELD_STRING, .is_required = true, .help = "The metric to judge."},
    {"arm", FL_FIELD_NAME, .help = "The arm to judge. Needed if there are several."},
    {"versus", FL_FIELD_NAME, .help = "The arm to compare with; the bound is then a ratio."},
    {"shows", FL_FIELD_CHOICE, .choices = FL_WORDS("symptom", "cause", "cure"),
     .help = "What it is evidence of."},
    {"of", FL_FIELD_CHOICE, .choices = FL_WORDS("every", "median"),
     .help = "Without versus: judge every trial (the default), or the median."},
    {"equals", FL_FIELD_BOUND, .help = "The exact number or text."},
    {"contains", FL_FIELD_STRING, .help = "Part of a text metric."},
    {"at_least", FL_FIELD_BOUND, .help = "The lower bound, inclusive."},
    {"at_most", FL_FIELD_BOUND, .help = "The upper bound, inclusive."},
    {0},
};

const struct fl_field fl_scenario_fields[] = {
    {"$schema", FL_FIELD_STRING, .help = "For editors: a file saved from `faultlab schema`."},
    {"faultlab", FL_FIELD_COUNT, .is_required = true, .help = "The format's version: 1."},
    {"name", FL_FIELD_NAME, .is_required = true, .help = "Its name in results."},
    {"title", FL_FIELD_STRING, .help = "One line for listings and reports."},
    {"description", FL_FIELD_STRING, .help = "What happens, and why."},
    {"source", FL_FIELD_STRING, .help = "Where the incident is documented."},
    {"tags", FL_FIELD_STRINGS, .help = "For selection with --tag."},
    {"plugin", FL_FIELD_NAME, .is_required = true, .help = "The plugin that runs each trial."},
    SETTING_FIELDS,
    {"affects", FL_FIELD_JDK_RANGE,
     .help = "The JDKs known to have the incident. It only guides the default choice."},
    {"arms", FL_FIELD_MAP, .fields = arm_fields,
     .help = "Variants, as merge patches: null removes. By default one arm, baseline."},
    {"sweep", FL_FIELD_SWEEP,
     .help = "Values for settings, by path. The scenario runs once for each combination."},
    {"metrics", FL_FIELD_MAP, .fields = metric_fields,
     .help = "Describes your own metrics, or overrides a plugin's."},
    {"expect", FL_FIELD_LIST, .fields = expectation_fields, .help = "What must hold."},
    {"abort_if", FL_FIELD_LIST, .takes_one = true, .fields = guard_fields,
     .help = "One guard, or a list. A guard that trips lifts the fault and aborts the run."},
    {"trials", FL_FIELD_COUNT, .min = 1, .max = FL_TRIALS_MAX,
     .help = "Trials of each arm before judging; 5 by default."},
    {"max_trials", FL_FIELD_COUNT, .min = 1, .max = FL_TRIALS_MAX,
     .help = "The most trials of each arm; by default the larger of 20 and trials."},
    {"timeout", FL_FIELD_DURATION, .min = 0.001, .max = DURATION_MAX_SECONDS,
     .help = "One trial's deadline; by default two minutes more than its declared phases."},
    {"trial_time", FL_FIELD_DURATION, .min = 0.001, .max = DURATION_MAX_SECONDS,
     .help = "About how long a trial takes. Only estimates of the time left use it."},
    {0},
};
/* clang-format on */

const char *const fl_setting_keys[] = {"params",       "jdk",         "jvm_args", "requires",
                                       "container",    "neighbors",   "target",   "dependencies",
                                       "before_trial", "after_trial", NULL};
