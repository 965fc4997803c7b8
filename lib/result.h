/* The vocabulary of result.json, shared by what writes it and what renders it. */
#pragma once

#include "lib/json.h"

#define FL_VERSION "0.1.0"

/* A trial with a larger share of failed requests is no evidence, unless that is judged. */
#define FL_ERROR_RATE_MAX 0.01

enum {
    FL_RESULT_FORMAT = 1
};

/* Each verdict's value is its exit code. */
enum fl_verdict {
    FL_MET = 0,
    FL_NOT_MET = 1,
    FL_INCONCLUSIVE = 3,
    FL_VERDICT_UNSUPPORTED = 4,
    FL_VERDICT_ERROR = 5,
    FL_ABORTED = 6,
};

enum {
    FL_EXIT_USAGE = 2,
    FL_EXIT_UNCLEAN = 7,
};

/* The status of an optional arm that this host cannot run, and the verdict on its expectations. */
#define FL_NOT_RUN "not_run"

/* Part of a note, which a report that sets JDKs side by side leaves out. */
#define FL_NOTE_UNAFFECTED "is not known to have this incident"

/* The runner's own series. A neighbor's follows its name and a dot. */
#define FL_SERIES_CPU "cgroup.cpu"
#define FL_SERIES_MEMORY "cgroup.memory"
#define FL_SERIES_THROTTLING "cgroup.throttling"
#define FL_SERIES_TARGET_CPU "target.cpu"
#define FL_SERIES_TARGET_MEMORY "target.memory"
#define FL_SERIES_TARGET_THROTTLING "target.throttling"
#define FL_SERIES_HOST "host."
#define FL_SERIES_FREE_MEMORY FL_SERIES_HOST "free_memory"
#define FL_SERIES_FREE_DISK FL_SERIES_HOST "free_disk"
#define FL_SERIES_NEIGHBOR_IO "iops"
#define FL_SERIES_NEIGHBOR_CPU "cpus"

/* Neighboring entries, such as a sweep's. */
struct fl_points {
    const cJSON *first;
    int count;
};

const char *fl_verdict_name(enum fl_verdict verdict);

/* The one that a run with both ends with. */
enum fl_verdict fl_verdict_worse(enum fl_verdict left, enum fl_verdict right);

/* JSON has no infinity, so an unbounded ratio is the string "inf". Absent reads as NaN. */
void fl_result_put_ratio(cJSON *object, const char *key, double ratio);
double fl_result_ratio(const cJSON *object, const char *key);

/* Of a result, an entry or an expectation. */
bool fl_result_has_verdict(const cJSON *object, enum fl_verdict verdict);

/* FL_ABORTED for one that has none, such as an expectation that was not run. */
enum fl_verdict fl_result_verdict(const cJSON *object);

/* `role` is "symptom", "cause" or "cure", or NULL for an expectation that names none. */
bool fl_result_shows(const cJSON *expectation, const char *role);

const cJSON *fl_result_arm(const cJSON *entry, const char *name);
bool fl_result_is_sound(const cJSON *trial);
int fl_result_count_sound(const cJSON *arm);

/* The arm's preparation or trial that ended in an error, or NULL. */
const cJSON *fl_result_failed_trial(const cJSON *arm);

/* Whether it has sound trials, and no failed one. */
bool fl_result_arm_works(const cJSON *arm);

/* Whether the error is a workload's or a plugin's, and not the lab's, a neighbor's or the load's.
 */
bool fl_result_blames_arm(const cJSON *entry);

/* Whether the entry was under way when a guard ended the run. */
bool fl_result_guard_tripped(const cJSON *entry);

/* The trials that met an expectation which is made of every trial; 0 for other kinds. */
int fl_result_trials_showing(const cJSON *expectation);

/* A copy of the entry's `point`, without what tells the two sides of a comparison apart. */
cJSON *fl_result_swept(const cJSON *entry);

/* A property of one of the entry's metrics, such as its "unit", or NULL. */
const char *fl_result_metric_text(const cJSON *entry, const char *metric, const char *property);

/* The entry whose index is at `key` in the record. */
const cJSON *fl_result_entry_at(const cJSON *result, const cJSON *record, const char *key);

struct fl_points fl_result_sweep_points(const cJSON *result, const cJSON *sweep);

int fl_result_count_trials(const cJSON *entry);

/* Its own, in a merged result, or else the result's. */
const cJSON *fl_result_host(const cJSON *entry, const cJSON *result);

/* The start as seconds since 1970, or NaN. */
double fl_result_start(const cJSON *result);
