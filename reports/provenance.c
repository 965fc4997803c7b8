#include "reports/provenance.h"

#include "lib/text.h"
#include "lib/units.h"
#include "reports/changes.h"
#include "reports/entries.h"
#include "reports/layout.h"
#include "reports/shards.h"

#include <math.h>

enum {
    SHARD_HOSTS_MAX = 12
};

/* Appends the member between the two texts, unless it is absent. */
static void append_known(GString *text, const char *before, const cJSON *member, const char *unit,
                         const char *after)
{
    if (!cJSON_IsNumber(member) && !cJSON_IsString(member))
        return;
    g_autofree char *value = cJSON_IsNumber(member) ? fl_format_value(member->valuedouble, unit)
                                                    : g_strdup(member->valuestring);
    g_string_append_printf(text, "%s%s%s", before, value, after);
}

static void add_fact(GPtrArray *facts, const char *topic, GString *owned_text)
{
    if (owned_text->len)
        fl_table_add_pair(facts, topic, g_strdup(owned_text->str));
    g_string_free(owned_text, true);
}

static void add_run(GPtrArray *facts, const cJSON *result)
{
    double seconds = fl_result_start(result);
    g_autoptr(GDateTime) start =
        isnan(seconds) ? NULL : g_date_time_new_from_unix_utc((gint64)seconds);
    g_autofree char *when = start ? g_date_time_format(start, "Started %F %T %Z") : NULL;
    g_autofree char *span = fl_format_span(fl_json_number(result, "duration", 0));
    GString *text = g_string_new(when);

    if (when && fl_json_get(result, "duration"))
        g_string_append_printf(text,
                               fl_json_get(result, "leftovers") ? ", and ran for %s"
                                                                : ", and was last stored after %s",
                               span);
    append_known(text, when ? ". faultlab " : "faultlab ", fl_json_get(result, "version"), NULL,
                 ".");
    add_fact(facts, "Run", text);
}

static void add_host(GPtrArray *facts, const char *topic, const cJSON *host)
{
    GString *text = g_string_new(NULL);

    append_known(text, "", fl_json_get(host, "name"), NULL, ": ");
    append_known(text, "", fl_json_get(host, "cpus"), NULL, " real CPUs");
    append_known(text, ", ", fl_json_get(host, "memory"), "bytes", " of memory");
    if (fl_json_number(host, "numa_nodes", 1) > 1)
        append_known(text, ", ", fl_json_get(host, "numa_nodes"), NULL, " NUMA nodes");
    append_known(text, ", Linux ", fl_json_get(host, "kernel"), NULL, "");
    append_known(text, " on ", fl_json_get(host, "architecture"), NULL, "");
    append_known(text, ", cgroup v", fl_json_get(host, "cgroup"), NULL, "");
    /* That of a merged run has only what its hosts share. */
    g_string_erase(text, 0, (gssize)strspn(text->str, ", "));
    add_fact(facts, topic, text->len ? g_string_append_c(text, '.') : text);
}

static void add_shard_hosts(GPtrArray *facts, const cJSON *shards)
{
    int listed = 0;

    FL_JSON_EACH (shard, shards) {
        g_autofree char *topic =
            g_strdup_printf("Host of shard %.0f", fl_json_number(shard, "index", 0));
        if (listed++ < SHARD_HOSTS_MAX)
            add_host(facts, topic, fl_json_get(shard, "host"));
    }
    if (listed > SHARD_HOSTS_MAX)
        fl_table_add_pair(facts, "Other hosts",
                          g_strdup_printf("%d more are in result.json.", listed - SHARD_HOSTS_MAX));
}

static void add_activity(GPtrArray *facts, const cJSON *result)
{
    GString *text = g_string_new(NULL);

    append_known(text, "The load average was ", fl_json_follow(result, "host.load"), NULL,
                 " at the start.");
    append_known(text, " During the run, its own work included, the host's CPUs were ",
                 fl_json_follow(result, "host_activity.cpu_busy"), "fraction", " busy.");
    append_known(text, " A hypervisor took ", fl_json_follow(result, "host_activity.cpu_stolen"),
                 "fraction", " of their time.");
    add_fact(facts, "How busy", text);
}

GPtrArray *fl_provenance_facts(const cJSON *result)
{
    g_autoptr(cJSON) images = fl_entries_images(fl_entries_all(result));
    GPtrArray *facts = fl_table_new();

    add_run(facts, result);
    if (fl_json_get(result, "shard"))
        fl_table_add_pair(facts, "Shard", fl_shards_extent(result));
    if (fl_json_get(result, "merged")) {
        fl_table_add_pair(facts, "Merged", fl_shards_origin(result));
        add_shard_hosts(facts, fl_json_follow(result, "merged.shards"));
    } else {
        add_host(facts, "Host", fl_json_get(result, "host"));
    }
    add_host(facts, "Old host", fl_json_follow(result, "comparison.from.host"));
    add_host(facts, "New host", fl_json_follow(result, "comparison.to.host"));
    FL_JSON_EACH (image, images)
        fl_table_add_pair(facts, "Image", g_strdup(image->valuestring));
    add_activity(facts, result);
    return facts;
}

GPtrArray *fl_provenance_caveats(const cJSON *result)
{
    g_autoptr(cJSON) all = fl_entries_caveats(fl_entries_all(result));
    GPtrArray *caveats = fl_table_new();

    FL_JSON_EACH_KEY (simulation, fl_json_get(all, "simulations"))
        fl_table_add_pair(caveats, "Simulated",
                          g_strdup_printf("%s. %s", simulation->string, simulation->valuestring));
    FL_JSON_EACH (warning, fl_json_follow(result, "comparison.warnings"))
        fl_table_add_pair(caveats, "Warning", g_strdup(warning->valuestring));
    FL_JSON_EACH (warning, fl_json_follow(result, "merged.warnings"))
        fl_table_add_pair(caveats, "Warning", g_strdup(warning->valuestring));
    if (fl_streq(fl_json_string(result, "kind"), "diff"))
        fl_table_add_pair(caveats, "Note", g_strdup(FL_CHANGES_DRIFT_NOTE));
    FL_JSON_EACH (note, fl_json_get(all, "notes"))
        fl_table_add_pair(caveats, "Note", g_strdup(note->valuestring));
    return caveats;
}

/* How many words, from this one on, give the option its value. */
static int words_of_option(const char *word, const char *name)
{
    if (fl_streq(word, name))
        return 2;
    return g_str_has_prefix(word, name) && word[strlen(name)] == '=';
}

char *fl_provenance_command(const cJSON *result)
{
    const cJSON *shard = fl_json_first(fl_json_follow(result, "merged.shards"));
    const cJSON *run = shard ? shard : result;
    g_auto(GStrv) typed = fl_json_to_strv(fl_json_get(run, "command"));
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *seed = g_strdup_printf("--seed=%.0f", fl_json_number(result, "seed", 0));
    int skipped = 0;

    if (fl_json_flag(fl_json_get(run, "host"), "root"))
        g_strv_builder_add(builder, "sudo");
    for (int i = 0; typed[i]; i++) {
        if (!skipped)
            skipped = words_of_option(typed[i], "-o") + words_of_option(typed[i], "--output") +
                      words_of_option(typed[i], "--results") + words_of_option(typed[i], "--seed") +
                      (shard ? words_of_option(typed[i], "--shard") : 0);
        if (skipped)
            skipped--;
        else
            g_strv_builder_add(builder, typed[i]);
        if (i == 1 && fl_json_get(result, "seed"))
            g_strv_builder_add(builder, seed);
    }
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return fl_shell_line((const char *const *)words);
}
