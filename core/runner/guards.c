#include "core/runner/guards.h"

#include "core/runner/record.h"
#include "core/runner/series.h"
#include "core/runner/vitals.h"
#include "core/scenario/guards.h"
#include "lib/io.h"
#include "lib/secrets.h"
#include "lib/text.h"
#include "lib/units.h"

#include <math.h>

static const double SILENCE_SECONDS = 2;

/* A reading of the host this new is not taken again, as when a window opens. */
static const double FRESH_SECONDS = 0.001;

static const char *const source_names[] = {
    [FL_GUARD_PLUGIN] = "plugin",       [FL_GUARD_HOST] = "host",
    [FL_GUARD_CONTAINER] = "container", [FL_GUARD_TARGET] = "target",
    [FL_GUARD_NEIGHBOR] = "neighbor",
};

struct fl_watch_post {
    bool is_armed;
    bool has_seen;
    double heard;   /* Its last point, or else its arming. */
    double crossed; /* Since when every point was past the bound, or NaN. */
    struct fl_pressure_gauge gauge;
};

static guint count_guards(const struct fl_trial_state *trial)
{
    return trial->setup.plan->scenario->guards->len;
}

static const struct fl_guard *guard_at(const struct fl_trial_state *trial, guint index)
{
    return &g_array_index(trial->setup.plan->scenario->guards, struct fl_guard, index);
}

static bool is_armed(const struct fl_trial_state *trial, guint index)
{
    return trial->posts && trial->posts[index].is_armed && !trial->setup.lab->abort;
}

static void arm(struct fl_trial_state *trial, bool of_host)
{
    if (trial->setup.round < 0)
        return;
    if (!trial->posts)
        trial->posts = g_new0(struct fl_watch_post, count_guards(trial));
    for (guint i = 0; i < count_guards(trial); i++)
        if ((guard_at(trial, i)->source == FL_GUARD_HOST) == of_host &&
            fl_guard_applies(guard_at(trial, i), trial->arm->arm))
            trial->posts[i] =
                (struct fl_watch_post){.is_armed = true, .heard = fl_now(), .crossed = NAN};
}

void fl_guards_arm_host(struct fl_trial_state *trial)
{
    arm(trial, true);
    fl_guards_tend(trial);
}

void fl_guards_arm(struct fl_trial_state *trial)
{
    arm(trial, false);
}

void fl_guards_disarm(struct fl_trial_state *trial)
{
    for (guint i = 0; trial->posts && i < count_guards(trial); i++)
        trial->posts[i].is_armed = false;
}

static cJSON *trip(const struct fl_trial_state *trial, const struct fl_guard *guard,
                   const char *finding)
{
    cJSON *record = fl_abort_new("guard", "a guard tripped in %s, arm \"%s\", trial %d: %s",
                                 trial->setup.plan->scenario->name, trial->arm->arm->name,
                                 trial->setup.round, finding);

    fl_json_put_text(record, "metric", guard->metric);
    fl_json_put_text(record, "source", source_names[guard->source]);
    fl_json_put_flag(record, "silent", false);
    fl_json_put_text(record, "scenario", trial->setup.plan->scenario->name);
    fl_json_put_text(record, "arm", trial->arm->arm->name);
    fl_json_put_number(record, "round", trial->setup.round);
    fl_json_put_number(record, "time", fl_now() - trial->started);
    fl_secrets_mask_json(trial->secrets, fl_json_get(record, "message"));
    fl_lab_abort(trial->setup.lab, record);
    return record;
}

static double lower_bound(const struct fl_guard *guard, struct fl_reading reading)
{
    return fmin(guard->below, guard->below_share * reading.total);
}

static void trip_on_value(const struct fl_trial_state *trial, const struct fl_guard *guard,
                          struct fl_reading reading)
{
    const char *side = reading.value > guard->above ? "above" : "below";
    double bound = reading.value > guard->above ? guard->above : lower_bound(guard, reading);
    g_autofree char *value = fl_format_value(reading.value, guard->unit);
    g_autofree char *limit = fl_format_value(bound, guard->unit);
    g_autofree char *span = fl_format_value(guard->seconds, "seconds");
    g_autoptr(GString) finding = g_string_new(guard->metric);

    if (reading.place)
        g_string_append_printf(finding, " at %s", reading.place);
    g_string_append_printf(finding, " was %s %s", side, limit);
    if (guard->seconds > 0)
        g_string_append_printf(finding, " for %s", span);
    g_string_append_printf(finding, ", and stood at %s", value);
    if (guard->is_default)
        g_string_append(finding, ". This guard is on by default; free some up, or give it another "
                                 "bound under abort_if");
    cJSON *record = trip(trial, guard, finding->str);
    fl_json_put_number(record, side, bound);
    fl_json_put_number(record, "value", reading.value);
}

static void judge(struct fl_trial_state *trial, guint index, struct fl_reading reading)
{
    const struct fl_guard *guard = guard_at(trial, index);
    struct fl_watch_post *post = &trial->posts[index];
    bool is_past = reading.value > guard->above || reading.value < lower_bound(guard, reading);

    post->has_seen = true;
    post->heard = fl_now();
    post->crossed = is_past ? fmin(post->crossed, post->heard) : NAN;
    if (post->heard - post->crossed >= guard->seconds)
        trip_on_value(trial, guard, reading);
}

void fl_guards_see(struct fl_trial_state *trial, const char *series, double value)
{
    if (fl_streq(series, "overdue"))
        trial->overdue = value;
    for (guint i = 0; i < count_guards(trial); i++)
        if (is_armed(trial, i) && guard_at(trial, i)->source != FL_GUARD_HOST &&
            fl_streq(guard_at(trial, i)->metric, series))
            judge(trial, i, (struct fl_reading){.value = value, .total = NAN});
}

static double margin_of(const struct fl_guard *guard, struct fl_reading disk)
{
    return disk.value - fmax(lower_bound(guard, disk), 0);
}

static struct fl_reading nearer_to_bound(const struct fl_guard *guard, struct fl_reading known,
                                         const char *folder)
{
    struct fl_reading disk = folder ? fl_vitals_free_disk(folder) : known;

    return isnan(known.value) || margin_of(guard, disk) < margin_of(guard, known) ? disk : known;
}

/* Of the disks that the trial writes to, the one that is nearest to the guard's bound. */
static struct fl_reading read_disks(const struct fl_trial_state *trial,
                                    const struct fl_guard *guard)
{
    struct fl_reading nearest =
        nearer_to_bound(guard, (struct fl_reading){.value = NAN}, trial->setup.lab->scratch);

    nearest = nearer_to_bound(guard, nearest, trial->setup.store->folder);
    for (int i = 0; i < trial->arm->neighbor_count; i++)
        nearest = nearer_to_bound(guard, nearest, trial->arm->neighbors[i].dir);
    return nearest;
}

static struct fl_reading read_host(struct fl_trial_state *trial, guint index)
{
    const struct fl_guard *guard = guard_at(trial, index);

    if (fl_streq(guard->metric, FL_SERIES_FREE_MEMORY))
        return fl_vitals_free_memory();
    return fl_streq(guard->metric, FL_SERIES_FREE_DISK)
               ? read_disks(trial, guard)
               : fl_vitals_pressure(guard->metric, &trial->posts[index].gauge);
}

static void look_at_host(struct fl_trial_state *trial, guint index)
{
    struct fl_reading reading = read_host(trial, index);
    GError *failure = NULL;

    if (isnan(reading.value))
        return;
    judge(trial, index, reading);
    if (!guard_at(trial, index)->is_default &&
        !fl_series_add(trial, guard_at(trial, index)->metric, fl_now() - trial->started,
                       reading.value, &failure))
        fl_trial_fail(trial, failure);
}

static void trip_on_silence(const struct fl_trial_state *trial, guint index)
{
    const struct fl_guard *guard = guard_at(trial, index);
    g_autoptr(GPtrArray) names = fl_json_keys(fl_json_get(trial->record, "series"));
    g_autofree char *live = fl_join_words(names, "and");
    g_autoptr(GString) finding = g_string_new(NULL);
    bool is_unanswered = fl_streq(guard->metric, "error_rate") && trial->overdue > 0;

    g_string_printf(finding, "%s was silent for %g s, ", guard->metric, SILENCE_SECONDS);
    if (is_unanswered)
        g_string_append_printf(finding, "as the service answered none of %.0f requests",
                               trial->overdue);
    else
        g_string_append(finding, "so the guard was blind");
    if (!is_unanswered && !trial->posts[index].has_seen && names->len)
        g_string_append_printf(finding, ". The live series were %s", live);
    cJSON *record = trip(trial, guard, finding->str);
    fl_json_put_flag(record, "silent", true);
    if (is_unanswered)
        fl_json_put_number(record, "unanswered", trial->overdue);
}

static bool is_fresh(const struct fl_watch_post *post)
{
    return post->has_seen && fl_now() - post->heard < FRESH_SECONDS;
}

void fl_guards_tend(struct fl_trial_state *trial)
{
    for (guint i = 0; i < count_guards(trial); i++) {
        enum fl_guard_source source = guard_at(trial, i)->source;
        if (is_armed(trial, i) && source == FL_GUARD_HOST && !is_fresh(&trial->posts[i]))
            look_at_host(trial, i);
        /* A neighbor has its own hours, and is held to them. */
        if (is_armed(trial, i) && source != FL_GUARD_NEIGHBOR &&
            fl_now() - trial->posts[i].heard > SILENCE_SECONDS)
            trip_on_silence(trial, i);
    }
}

void fl_guards_report(const struct fl_trial_state *trial)
{
    for (guint i = 0; trial->setup.round >= 0 && i < count_guards(trial); i++) {
        const struct fl_guard *guard = guard_at(trial, i);
        if (guard->is_default || !fl_guard_applies(guard, trial->arm->arm) ||
            (trial->posts && trial->posts[i].has_seen))
            continue;
        g_autofree char *note = g_strdup_printf(
            trial->posts ? "A window closed before the guard on %s had seen a value."
                         : "The guard on %s was never armed, as the plugin opened no window.",
            guard->metric);
        fl_record_note(trial->setup.entry, note);
    }
}
