/*
 * The faultlab plugin ABI. A plugin is NAME.so, which fills in one struct fl_plugin and names it
 * in FL_PLUGIN(). It needs this header and nothing else.
 *
 * Within one FL_PLUGIN_ABI, structs only grow at their end and each side states their sizes, so a
 * plugin keeps working with every later faultlab.
 */
#ifndef FAULTLAB_PLUGIN_H
#define FAULTLAB_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FL_PLUGIN_ABI 1

enum fl_status {
    FL_OK,
    FL_FAILED,      /* The verdict is `error`. Return it through host->fail(). */
    FL_UNSUPPORTED, /* The verdict is `unsupported`; likewise. */
    FL_CUT_SHORT,   /* The workload ended before the plugin was done. The runner judges why. */
};

/* The comments give the type of the config member at the option's offset. */
enum fl_option_type {
    FL_OPTION_BOOL = 1, /* bool */
    FL_OPTION_COUNT,    /* int64_t */
    FL_OPTION_NUMBER,   /* double */
    FL_OPTION_BYTES,    /* int64_t */
    FL_OPTION_DURATION, /* double, in seconds */
    FL_OPTION_STRING,   /* const char * */
    FL_OPTION_CHOICE,   /* const char *, one of `choices` */
    FL_OPTION_PATH,     /* const char *, made absolute */
    FL_OPTION_STRINGS,  /* const char *const *, ended by NULL */
    FL_OPTION_STATUSES, /* const char *, HTTP statuses such as "2xx,404" */
    FL_OPTION_PATHS,    /* const char *const *, each made absolute, ended by NULL */
    FL_OPTION_PORT,     /* const char *, a number or "${PORT}" */
    FL_OPTION_URL,      /* const char *, on loopback; a path gets "http://127.0.0.1:${PORT}" */
    FL_OPTION_HEADERS,  /* const char *const *, each "Name: value", ended by NULL */
    FL_OPTION_SIGNAL,   /* int64_t */
    FL_OPTION_LIST,     /* const struct ITEM *const *, ended by NULL; see item_size */
};

enum fl_option_flags {
    FL_OPTION_REQUIRED = 1,
    FL_OPTION_PHASE = 2, /* A duration that the trial spends; it extends the default timeout. */
    /*
     * A top-level option that names the workload. In an arm with an image, it defaults to the
     * entry point. Any other arm without it, unless it is required, works on a service that is
     * running already: it needs a whole URL, on any host, and --allow-host.
     */
    FL_OPTION_WORKLOAD = 4,
};

/*
 * One key under `params`; the name "ready.log" is a key in an object there. Without a value or a
 * fallback, its member is zero.
 */
struct fl_option {
    const char *name;
    enum fl_option_type type;
    unsigned flags;
    size_t offset;
    const char *fallback; /* As one would give it to --set. */
    double min;           /* The bounds apply if max > min. */
    double max;
    const char *const *choices; /* Ended by NULL. */
    const char *help;
    /* For a list "x": later rows named "x.KEY" give their offsets in a struct of this size. */
    size_t item_size;
    /* A key that an arm with this option must have too, or must not, such as "container.disk". */
    const char *needs;
    const char *excludes;
};

struct fl_metric {
    const char *name;
    const char *unit;   /* "seconds", "bytes", "count", "fraction" or "text". */
    const char *better; /* "lower", "higher" or NULL. */
    const char *help;
};

enum fl_need_kind {
    FL_NEED_JDK = 1,
    FL_NEED_FILE,    /* A relative name starts at the plugin's folder. */
    FL_NEED_PROGRAM, /* On PATH. */
};

/* If one is unmet, the scenario is `unsupported` and the plugin is not run. */
struct fl_need {
    enum fl_need_kind kind;
    const char *name;
    const char *cure; /* What to type. */
};

/* Everything here stays valid until the callback returns. */
struct fl_trial {
    const void *config; /* config_size bytes, filled in from the options. */
    const char *arm;
    int round; /* From 0; -1 in prepare(). */
    const char *scenario_dir;
    const char *plugin_dir;
    const char *arm_dir;   /* Scratch that lasts from prepare() through the arm's trials. */
    const char *trial_dir; /* Scratch for this call. Workloads can write to both. */
    const char *java_home; /* These three are NULL when there is no JDK. */
    const char *java;
    const char *java_version;
    const char *const *jvm_args; /* Ended by NULL. A workload gets them in JAVA_TOOL_OPTIONS. */
    /* An empty folder on this call's scratch disk, or NULL. The plugin's own I/O is not capped. */
    const char *disk_dir;
    const char *cgroup_procs; /* The file that lists the PIDs of what runs under the limits. */
    const char *metrics_json; /* The metrics' descriptions by name, as result.json has them. */
    /*
     * The files of the workload's image, to read only, or NULL. In one, the paths of the JDK are
     * the image's. Of the host it then sees plugin_dir, the scratch folders and the `needs`.
     */
    const char *image_dir;
};

enum fl_command_flags {
    FL_COMMAND_OUTSIDE = 1, /* A helper: no limits, no namespaces and no jvm_args. */
};

struct fl_command {
    const char *name; /* Names its log: letters, digits, "_" and "-". */
    const char *const *argv;
    /* More "NAME=value" entries, or NULL. PORT also fills in ${PORT} in env and jvm_args. */
    const char *const *env;
    const char *workdir; /* NULL for container.workdir, or else the scenario's folder. */
    uint64_t flags;
    const char *stdout_path; /* A new file that takes stdout in place of the log, or NULL. */
    /* Pairs of paths, ended by NULL: a workload sees the first in place of the second. Or NULL. */
    const char *const *mounts;
};

/* Owned by the host, and valid until the callback returns. */
struct fl_process {
    int pid;                 /* As the host sees it. */
    int namespace_pid;       /* As it sees itself. */
    const char *root;        /* Its root folder, while it runs. */
    const char *output_path; /* Its stdout and stderr so far. */
    bool has_ended;          /* These two are updated by wait() and stop(). */
    int exit_code;           /* 128 plus the signal if it was killed. */
};

/* Any of the plugin's threads may call these, until the callback returns. */
struct fl_host {
    /* On NULL the reason is already recorded: return FL_FAILED. */
    const struct fl_process *(*start)(const struct fl_command *command);
    void (*signal)(const struct fl_process *process, int signal_number);
    /* True once it has ended. A negative timeout waits until the trial's own deadline. */
    bool (*wait)(const struct fl_process *process, double timeout_seconds);
    /* Signals, kills after the grace, and waits. The exit code that results is no failure. */
    void (*stop)(const struct fl_process *process, int signal_number, double grace_seconds);

    /* Starts the neighbors, and returns once they work. Closing the window stops them. */
    void (*open_window)(void);
    void (*close_window)(void);

    /* Numbers must be finite. Recording a metric again replaces its value. */
    void (*number)(const char *metric, double value);
    void (*text)(const char *metric, const char *value);
    /* One point of a series, stamped with the trial's clock. */
    void (*point)(const char *series, double value);
    /* `details_json` is a JSON value, or NULL. */
    void (*finding)(const char *kind, const char *summary, const char *details_json);
    /* Copies a file into the result. `name` may have letters, digits, "_", "-" and ".". */
    bool (*attach)(const char *name, const char *path);
    /* Declares what is simulated or injected, so that every report says so. */
    void (*simulated)(const char *name, const char *explanation);
    /* A sentence for the report. Repeats are dropped. */
    void (*note)(const char *sentence);

    /* Whether the arm's JDK has a flag ("UseZGC") or starts with an option ("-XX:+UseZGC"). */
    bool (*jdk_supports)(const char *flag);
    /* Seconds since the trial started. */
    double (*now)(void);
    /* Records why the trial failed, and returns `status`. The first reason stands. */
    enum fl_status (*fail)(enum fl_status status, const char *format, ...)
        __attribute__((format(printf, 2, 3)));

    /*
     * A handle on a process that a workload started, by its host PID, or NULL if it has gone.
     * Signals then go to that one, while waiting is still for the workload as a whole.
     */
    const struct fl_process *(*descendant)(const struct fl_process *workload, int pid);
    /*
     * On now()'s clock: when the first neighbor or fault of a dependency began, and when the last
     * ended. Each is NaN until then, and in an arm with neither.
     */
    void (*neighbor_times)(double *ret_started, double *ret_stopped);
};

enum fl_plugin_flags {
    FL_PLUGIN_OPEN_METRICS = 1, /* It may record metrics that are not in its table. */
    FL_PLUGIN_NO_JVM = 2,       /* It gets no JDK, and its reports name none. */
};

/* Each table ends with a zeroed row, and may be NULL. */
struct fl_plugin {
    const char *name; /* The same as the file's. */
    const char *summary;
    unsigned flags;
    size_t config_size;
    const struct fl_option *options;
    const struct fl_metric *metrics;
    const struct fl_need *needs;
    /* Optional. Once for each arm, in a container of its own, and not measured. */
    enum fl_status (*prepare)(const struct fl_host *host, const struct fl_trial *trial);
    /* Once for each trial. Whatever still runs when it returns is killed. */
    enum fl_status (*run)(const struct fl_host *host, const struct fl_trial *trial);
};

/* The one exported symbol. `abi` stays first in every version. */
struct fl_plugin_export {
    uint32_t abi;
    uint32_t export_size;
    uint32_t plugin_size;
    uint32_t option_size;
    uint32_t metric_size;
    uint32_t need_size;
    uint32_t command_size;
    uint32_t trial_size;
    uint32_t process_size;
    uint32_t host_size;
    const struct fl_plugin *plugin;
};

#define FL_PLUGIN(definition)                                                                      \
    __attribute__((visibility("default"))) const struct fl_plugin_export faultlab_plugin = {       \
        .abi = FL_PLUGIN_ABI,                                                                      \
        .export_size = sizeof(struct fl_plugin_export),                                            \
        .plugin_size = sizeof(struct fl_plugin),                                                   \
        .option_size = sizeof(struct fl_option),                                                   \
        .metric_size = sizeof(struct fl_metric),                                                   \
        .need_size = sizeof(struct fl_need),                                                       \
        .command_size = sizeof(struct fl_command),                                                 \
        .trial_size = sizeof(struct fl_trial),                                                     \
        .process_size = sizeof(struct fl_process),                                                 \
        .host_size = sizeof(struct fl_host),                                                       \
        .plugin = &(definition),                                                                   \
    };

#endif
