#include "lib/result.h"

#include "lib/text.h"

#include <math.h>

static const struct {
    const char *name;
    int severity;
} verdicts[] = {
    [FL_MET] = {"met", 0},
    [FL_VERDICT_UNSUPPORTED] = {"unsupported", 1},
    [FL_INCONCLUSIVE] = {"inconclusive", 2},
    [FL_NOT_MET] = {"not_met", 3},
    [FL_VERDICT_ERROR] = {"error", 4},
    [FL_ABORTED] = {"aborted", 5},
};

const char *fl_verdict_name(enum fl_verdict verdict)
{
    return verdicts[verdict].name;
}

enum fl_verdict fl_verdict_worse(enum fl_verdict left, enum fl_verdict right)
{
    return verdicts[left].severity >= verdicts[right].severity ? left : right;
}

void fl_result_put_ratio(cJSON *object, const char *key, double ratio)
{
    fl_json_put(object, key, isinf(ratio) ? cJSON_CreateString("inf") : cJSON_CreateNumber(ratio));
}

double fl_result_ratio(const cJSON *object, const char *key)
{
    return fl_streq(fl_json_string(object, key), "inf") ? INFINITY
                                                        : fl_json_number(object, key, NAN);
}

bool fl_result_has_verdict(const cJSON *object, enum fl_verdict verdict)
{
    return fl_streq(fl_json_string(object, "verdict"), fl_verdict_name(verdict));
}

enum fl_verdict fl_result_verdict(const cJSON *object)
{
    for (enum fl_verdict verdict = FL_MET; verdict < FL_ABORTED; verdict++)
        if (fl_verdict_name(verdict) && fl_result_has_verdict(object, verdict))
            return verdict;
    return FL_ABORTED;
}

bool fl_result_shows(const cJSON *expectation, const char *role)
{
    return fl_streq(fl_json_string(expectation, "shows"), role);
}

const cJSON *fl_result_arm(const cJSON *entry, const char *name)
{
    return fl_json_get(fl_json_get(entry, "arms"), name);
}

bool fl_result_is_sound(const cJSON *trial)
{
    return fl_streq(fl_json_string(trial, "status"), "ok");
}

int fl_result_count_sound(const cJSON *arm)
{
    int count = 0;

    FL_JSON_EACH (trial, fl_json_get(arm, "trials"))
        count += fl_result_is_sound(trial);
    return count;
}

static bool has_failed(const cJSON *trial)
{
    return fl_streq(fl_json_string(trial, "status"), "error");
}

const cJSON *fl_result_failed_trial(const cJSON *arm)
{
    if (has_failed(fl_json_get(arm, "preparation")))
        return fl_json_get(arm, "preparation");
    FL_JSON_EACH (trial, fl_json_get(arm, "trials"))
        if (has_failed(trial))
            return trial;
    return NULL;
}

bool fl_result_arm_works(const cJSON *arm)
{
    return fl_result_count_sound(arm) > 0 && !fl_result_failed_trial(arm);
}

/* The load generator records its lag, and nothing else, when it gives up. */
static bool lost_schedule(const cJSON *metrics)
{
    return fl_json_get(metrics, "schedule_lag") && !fl_json_get(metrics, "requests");
}

/* A workload that outgrew its own limit has failed, whatever else did. */
static bool failed_around_workload(const cJSON *trial)
{
    const cJSON *metrics = fl_json_get(trial, "metrics");

    return fl_json_number(metrics, "oom_kills", 0) == 0 &&
           (fl_json_get(trial, "failed_neighbor") || lost_schedule(metrics));
}

bool fl_result_blames_arm(const cJSON *entry)
{
    bool has_failed_arm = false;

    FL_JSON_EACH (arm, fl_json_get(entry, "arms")) {
        const cJSON *trial = fl_result_failed_trial(arm);
        if (failed_around_workload(trial))
            return false;
        has_failed_arm |= trial != NULL;
    }
    return has_failed_arm && !fl_json_flag(entry, "lab_failed");
}

int fl_result_trials_showing(const cJSON *expectation)
{
    double trials = fl_json_number(expectation, "trials", 0);

    return (int)(trials - fl_json_number(expectation, "failed_trials", trials));
}

cJSON *fl_result_swept(const cJSON *entry)
{
    cJSON *swept = cJSON_CreateObject();

    FL_JSON_EACH_KEY (value, fl_json_get(entry, "point"))
        if (!fl_json_get(entry, "side") || fl_json_get(entry, "stored_in") ||
            !g_strv_contains((const char *[]){"jdk", "image", "arm", NULL}, value->string))
            fl_json_put_copy(swept, value->string, value);
    return swept;
}

const char *fl_result_metric_text(const cJSON *entry, const char *metric, const char *property)
{
    return fl_json_string(fl_json_get(fl_json_get(entry, "metrics"), metric), property);
}

bool fl_result_guard_tripped(const cJSON *entry)
{
    return fl_streq(fl_json_string(entry, "aborted_by"), "guard");
}

const cJSON *fl_result_entry_at(const cJSON *result, const cJSON *record, const char *key)
{
    return cJSON_GetArrayItem(fl_json_get(result, "scenarios"),
                              (int)fl_json_number(record, key, 0));
}

struct fl_points fl_result_sweep_points(const cJSON *result, const cJSON *sweep)
{
    return (struct fl_points){fl_result_entry_at(result, sweep, "first_entry"),
                              (int)fl_json_number(sweep, "entry_count", 0)};
}

int fl_result_count_trials(const cJSON *entry)
{
    int trials = 0;

    FL_JSON_EACH (arm, fl_json_get(entry, "arms"))
        trials += cJSON_GetArraySize(fl_json_get(arm, "trials"));
    return trials;
}

const cJSON *fl_result_host(const cJSON *entry, const cJSON *result)
{
    return fl_json_get(fl_json_get(entry, "host") ? entry : result, "host");
}

double fl_result_start(const cJSON *result)
{
    g_autoptr(GDateTime) start =
        g_date_time_new_from_iso8601(fl_json_string(result, "started"), NULL);

    return start ? (double)g_date_time_to_unix(start) : NAN;
}
