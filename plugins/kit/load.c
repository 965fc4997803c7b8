#include "plugins/kit/load.h"

#include "lib/io.h"
#include "plugins/kit/causes.h"
#include "plugins/kit/recent.h"
#include "plugins/kit/schedule.h"
#include "plugins/kit/transfers.h"

#include <math.h>

/* Reading answers between batches lets a generator that is catching up reuse its connections. */
enum {
    REQUESTS_PER_BATCH = 8
};

struct generator {
    const struct fl_host *host;
    const struct fl_load *load;
    GPtrArray *mix;
    struct fl_schedule schedule;
    fl_transfers *transfers;
    double started;
    double started_in_trial;
    double next_points; /* Since `started`. */
    cJSON *causes;
    struct fl_tally total;
    GHashTable *by_name; /* A tally for each name that requests have. */
    struct fl_recent recent;
    struct fl_tally live;  /* Rebuilt for each set of points. */
    int64_t earlier_ended; /* Of `total`, what the live error rate leaves out. */
    int64_t earlier_errors;
};

static double elapsed(const struct generator *generator)
{
    return fl_now() - generator->started;
}

static enum fl_fate classify(struct generator *generator, const struct fl_ending *ending)
{
    char status[32];

    if (fl_statuses_have(&ending->request->expected, ending->status))
        return FL_FATE_SERVED;
    if (!ending->status && !ending->failure) {
        fl_json_increase(generator->causes, "unfinished", 1);
        return FL_FATE_UNFINISHED;
    }
    g_snprintf(status, sizeof status, "status %ld", ending->status);
    fl_json_increase(generator->causes, ending->failure ? ending->failure : status, 1);
    return FL_FATE_FAILED;
}

static struct fl_tally *tally_named(const struct generator *generator, const char *name)
{
    if (!g_hash_table_contains(generator->by_name, name))
        g_hash_table_insert(generator->by_name, (char *)name, g_new0(struct fl_tally, 1));
    return g_hash_table_lookup(generator->by_name, name);
}

static void count_ending(const struct fl_ending *ending, void *data)
{
    struct generator *generator = data;
    double now = elapsed(generator);
    enum fl_fate fate = classify(generator, ending);

    fl_tally_add(&generator->total, fate, now - ending->due);
    if (ending->request->name)
        fl_tally_add(tally_named(generator, ending->request->name), fate, now - ending->due);
    fl_recent_add(&generator->recent, now, fate, now - ending->due);
    if (generator->load->timeline)
        fl_timeline_add(generator->load->timeline, generator->started_in_trial + ending->due, fate,
                        now - ending->due);
}

static void count_overdue(double due, void *data)
{
    struct generator *generator = data;

    fl_tally_add(&generator->live, FL_FATE_OVERDUE, elapsed(generator) - due);
}

struct counts {
    double requests; /* NaN to leave it out. */
    double errors;
    double error_rate;
};

static struct counts counts_of(int64_t ended, int64_t errors)
{
    return (struct counts){(double)ended, (double)errors,
                           ended > 0 ? (double)errors / (double)ended : NAN};
}

/* The figures that are both metrics and series. */
static void publish(const struct fl_tally *tally, struct counts counts,
                    void (*record)(const char *name, double value))
{
    const struct {
        const char *name;
        double value;
    } figures[] = {
        {"latency_p50", fl_tally_latency(tally, 0.5)},
        {"latency_p99", fl_tally_latency(tally, 0.99)},
        {"latency_max", fl_tally_latency(tally, 1)},
        {"requests", counts.requests},
        {"errors", counts.errors},
        {"error_rate", counts.error_rate},
        {"unfinished", (double)tally->counts[FL_FATE_UNFINISHED]},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        if (!isnan(figures[i].value))
            record(figures[i].name, figures[i].value);
}

/*
 * Once all is sent, the last second stretches to the end. Otherwise one straggler would first leave
 * a guard without a rate, and then make that 100%.
 */
static struct counts live_counts(struct generator *generator, double now)
{
    int64_t ended = fl_tally_ended(&generator->total);
    int64_t errors = fl_tally_errors(&generator->total);

    if (now <= generator->schedule.duration_seconds) {
        generator->earlier_ended = ended - fl_tally_ended(&generator->live);
        generator->earlier_errors = errors - fl_tally_errors(&generator->live);
    }
    struct counts counts =
        counts_of(ended - generator->earlier_ended, errors - generator->earlier_errors);
    /* Part of a second would pass for a drop in throughput. */
    if (now < fmin(1, generator->schedule.duration_seconds))
        counts.requests = NAN;
    return counts;
}

static void send_points(struct generator *generator)
{
    double now = elapsed(generator);

    generator->next_points = fl_recent_next_slice(now);
    if (generator->load->is_warmup)
        return;
    fl_recent_sum(&generator->recent, now, &generator->live);
    fl_transfers_each(generator->transfers, count_overdue, generator);
    publish(&generator->live, live_counts(generator, now), generator->host->point);
    generator->host->point("overdue", (double)generator->live.counts[FL_FATE_OVERDUE]);
}

/* It counts from the sending, so that the generator's own lag uses none of the server's time. */
static double next_timeout(const struct generator *generator)
{
    double sent = fl_transfers_oldest_sent(generator->transfers) - generator->started;

    return sent + generator->load->timeout_seconds;
}

/* Infinity when all is sent and answered, and the duration is over. */
static double next_work(const struct generator *generator)
{
    double end = generator->schedule.duration_seconds;
    double next = fmin(fl_schedule_next_due(&generator->schedule), next_timeout(generator));

    if (elapsed(generator) < end)
        next = fmin(next, end);
    return isinf(next) ? next : fmin(next, generator->next_points);
}

static bool send_batch(struct generator *generator, GError **error)
{
    for (int i = 0; i < REQUESTS_PER_BATCH; i++) {
        double due = fl_schedule_next_due(&generator->schedule);
        double now = elapsed(generator);
        if (due > now)
            break;
        if (!fl_schedule_take(&generator->schedule, now, error) ||
            !fl_transfers_send(generator->transfers, fl_mix_next(generator->mix), due, error))
            return false;
    }
    if (generator->load->oldest_sent)
        *generator->load->oldest_sent = fl_transfers_oldest_sent(generator->transfers);
    return true;
}

static bool step(struct generator *generator, double planned, GError **error)
{
    const int *is_cut_short = generator->load->is_cut_short;
    double polled = elapsed(generator);

    if (!fl_transfers_step(generator->transfers, generator->started + planned, error))
        return false;
    double now = elapsed(generator);

    /* A pause spoils the timing of answers too, so it counts even when nothing is left to send. */
    if (!fl_schedule_note_lag(&generator->schedule, now - planned, error))
        return false;
    if (is_cut_short && g_atomic_int_get(is_cut_short) &&
        !fl_schedule_cut(&generator->schedule, now, error))
        return false;
    /* A timeout that has passed since the poll may have an answer that waits to be read. */
    while (next_timeout(generator) <= polled)
        fl_transfers_abandon_oldest(generator->transfers);
    if (generator->next_points <= now)
        send_points(generator);
    return send_batch(generator, error);
}

static bool generate(struct generator *generator, GError **error)
{
    generator->started = fl_now();
    generator->started_in_trial = generator->host->now();
    generator->next_points = fl_recent_next_slice(0);
    for (double planned = 0; !isinf(planned); planned = next_work(generator))
        if (!step(generator, planned, error))
            return false;
    send_points(generator);
    return true;
}

static void report_route(const struct generator *generator, const char *name)
{
    const struct fl_tally *tally = tally_named(generator, name);
    const char *const metrics[] = {"latency_p99", "requests", "errors"};
    /* No error in no request would pass for a route that works. */
    const double values[] = {fl_tally_latency(tally, 0.99), (double)fl_tally_ended(tally),
                             fl_tally_ended(tally) ? (double)fl_tally_errors(tally) : NAN};

    for (size_t i = 0; i < G_N_ELEMENTS(metrics); i++) {
        g_autofree char *metric = g_strconcat(metrics[i], ".", name, NULL);
        if (!isnan(values[i]))
            generator->host->number(metric, values[i]);
    }
}

static void report(const struct generator *generator, bool is_measured)
{
    if (is_measured) {
        publish(&generator->total,
                counts_of(fl_tally_ended(&generator->total), fl_tally_errors(&generator->total)),
                generator->host->number);
        fl_causes_report(generator->host, generator->causes);
        for (guint i = 0; i < generator->mix->len; i++) {
            const struct fl_mix_entry *request = generator->mix->pdata[i];
            if (request->name)
                report_route(generator, request->name);
        }
    }
    if (generator->load->lost_connection_note && fl_json_get(generator->causes, FL_CONNECTION_LOST))
        generator->host->note(generator->load->lost_connection_note);
    generator->host->number("schedule_lag", generator->schedule.worst_lag_seconds);
}

static bool check_settings(const struct fl_load *load, GError **error)
{
    const double settings[] = {load->rate, load->duration_seconds, load->timeout_seconds,
                               load->max_lag_seconds};

    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        if (!isfinite(settings[i]) || settings[i] <= 0)
            return fl_fail(error, "rate, duration, request_timeout and max_lag must be positive");
    return true;
}

bool fl_load_send(const struct fl_host *host, GPtrArray *mix, const struct fl_load *load,
                  GError **error)
{
    g_autofree struct generator *generator = g_new0(struct generator, 1);
    g_autoptr(cJSON) causes = cJSON_CreateObject();
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);

    if (!check_settings(load, error))
        return false;
    g_autoptr(fl_transfers) transfers = fl_transfers_new(count_ending, generator, error);
    if (!transfers)
        return false;
    generator->host = host;
    generator->load = load;
    generator->mix = mix;
    generator->schedule = fl_schedule_plan(load->rate, load->duration_seconds,
                                           load->is_warmup ? INFINITY : load->max_lag_seconds);
    generator->transfers = transfers;
    generator->causes = causes;
    generator->by_name = by_name;

    bool is_measured = generate(generator, error);
    if (!load->is_warmup)
        report(generator, is_measured);
    return is_measured;
}

bool fl_load_run(const struct fl_host *host, const char *url, const struct fl_load *load,
                 GError **error)
{
    struct fl_request request = {.url = url, .expect_status = load->expect_status};
    g_autoptr(GPtrArray) mix = fl_mix_new();

    return fl_mix_add(mix, &request, &request, &(fl_port){0}, error) &&
           fl_load_send(host, mix, load, error);
}
