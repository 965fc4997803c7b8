/* One row of a table of keys, such as a scenario's or a neighbor tool's. */
#pragma once

#include <stdbool.h>

enum fl_field_type {
    FL_FIELD_BOOL,
    FL_FIELD_COUNT,
    FL_FIELD_NUMBER,
    FL_FIELD_BYTES,
    FL_FIELD_DURATION,
    FL_FIELD_STRING,
    FL_FIELD_CHOICE,
    FL_FIELD_PATH,
    FL_FIELD_STRINGS,
    FL_FIELD_STATUSES,
    FL_FIELD_CPU,
    FL_FIELD_CPUSET,
    FL_FIELD_NAME,
    FL_FIELD_USER,
    FL_FIELD_ENV,
    FL_FIELD_JDK,
    FL_FIELD_JDK_RANGE,
    FL_FIELD_JVM_ARGS,
    FL_FIELD_CGROUP,
    FL_FIELD_BOUND,
    FL_FIELD_BANDWIDTH,
    FL_FIELD_TOOL_SIZE, /* Bytes as fio and stress-ng spell them, where "4k" is 4096. */
    FL_FIELD_SWITCH,    /* 0 or 1, as they spell false and true. */
    FL_FIELD_PATHS,
    FL_FIELD_PORT,
    FL_FIELD_URL,
    FL_FIELD_HEADERS,
    FL_FIELD_SIGNAL,
    FL_FIELD_POINTER,
    FL_FIELD_ERRNO,
    FL_FIELD_PROBABILITY,
    FL_FIELD_PROPORTION,
    FL_FIELD_SWEEP,
    FL_FIELD_IMAGE,
    FL_FIELD_MOUNT_POINT,
    FL_FIELD_CURES,
    /* The rest hold further fields. */
    FL_FIELD_OBJECT,
    FL_FIELD_MAP,          /* Objects, under names of the user's choosing. */
    FL_FIELD_LIST,         /* Objects, in an array. */
    FL_FIELD_COMMANDS,     /* One or a list, each an object or only its list of words. */
    FL_FIELD_PARAMS,       /* An object whose fields come from the plugin. */
    FL_FIELD_TOOL_OPTIONS, /* Likewise, from a neighbor's tool. */
};

struct fl_field {
    const char *name;
    enum fl_field_type type;
    bool is_required;
    bool is_phase;
    bool is_workload;
    bool takes_one;  /* A list whose one object may stand alone. */
    bool is_patched; /* Arms merge into it, so null removes, and no key is required until then. */
    const char *help;
    const char *fallback;
    double min; /* The bounds apply if max > min. */
    double max;
    const char *const *choices;
    const struct fl_field *fields; /* Ended by a row without a name. */
    const char *needs;             /* As in struct fl_option. */
    const char *excludes;
};

const struct fl_field *fl_field_find(const struct fl_field *fields, const char *name);
