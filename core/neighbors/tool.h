/* What faultlab knows of the programs that can be neighbors. Each tool is one struct. */
#pragma once

#include "containers/cgroup.h"
#include "containers/disk.h"
#include "lib/field.h"
#include "lib/json.h"
#include "lib/user.h"

#include <faultlab/plugin.h>

/* One run of a tool. */
struct fl_tool_job {
    const cJSON *options; /* Canonical, with the defaults filled in. */
    char *folder;         /* Its working directory: on the scratch disk, if it uses that. */
    double limit_seconds; /* When it is to end by itself, should nothing stop it. */
    fl_cgroup *cgroup;
    GString *unread;     /* Output that `sift` has yet to make sense of. */
    cJSON *status;       /* The latest report in that output, up to its stop. */
    cJSON *first_status; /* The one from which its work counts. */
    double work_counted; /* When `progress` last counted, in seconds on any one clock. */
    bool is_stopped;
    int processes; /* How many it had once all were at work. */
};

struct fl_tool {
    const char *name; /* Of the program, and of its Debian package. */
    const char *summary;
    /* All that a scenario may pass. None names a file, a command or an address. */
    const struct fl_field *options;
    const struct fl_metric *metrics;
    /* Refuses options that are each valid, but not together. */
    bool (*check)(const cJSON *options, GError **error);
    /* If it uses the scratch disk: the size of its file there, given its share. Otherwise NULL. */
    int64_t (*file_bytes)(const cJSON *options, int64_t share_bytes);
    /* With that: how long its operations in flight take to pass the disk's caps. */
    double (*queue_seconds)(const cJSON *options, const struct fl_disk *disk);
    /* The memory that its options make it hold. */
    int64_t (*memory_bytes)(const cJSON *options);
    /* Adds what faultlab itself passes. The scenario's options follow. */
    void (*add_arguments)(const struct fl_tool_job *job, GStrvBuilder *argv);
    /* Optional: takes its reports out of new output, and leaves what belongs in its log. */
    void (*sift)(struct fl_tool_job *job, GString *output);
    /* A count that rises while it works, and is 0 until all of it does. */
    bool (*progress)(struct fl_tool_job *job, double *ret_work, GError **error);
    /* The series of how fast that count rises. */
    const char *pace_series;
    /* Once it has ended: its own figures, by the names in `metrics`. */
    bool (*report)(const struct fl_tool_job *job, cJSON *figures, GError **error);
};

/* The file that faultlab makes in the folder of a tool that uses the scratch disk. */
#define FL_TOOL_FILE "data"

extern const struct fl_tool fl_tool_fio;
extern const struct fl_tool fl_tool_stress_ng;

/* Both are ended by NULL, and in the same order. */
extern const struct fl_tool *const fl_tools[];
extern const char *const fl_tool_names[];

/* Both give NULL if there is no such tool. */
const struct fl_tool *fl_tool_named(const char *name);
const struct fl_tool *fl_tool_of(const cJSON *neighbor);

GStrv fl_tool_command(const struct fl_tool *tool, const char *program,
                      const struct fl_tool_job *job);

/* Adds "--NAME=NUMBER". */
void fl_tool_add_number(GStrvBuilder *argv, const char *name, double number);

/* Leaves out one that cannot be true, as from a damaged report. */
void fl_tool_put_figure(cJSON *figures, const char *name, double value);

/* Writes every block of FL_TOOL_FILE, as a read of a hole would never reach the disk. */
bool fl_tool_make_file(const char *folder, int64_t size_bytes, const fl_user *owner,
                       bool (*is_cancelled)(void *data), void *data, GError **error);
