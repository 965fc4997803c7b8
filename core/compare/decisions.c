#include "core/compare/decisions.h"

#include "core/judge/sample.h"
#include "lib/jvm/flags.h"
#include "lib/text.h"
#include "reports/sentences.h"

static const struct decision {
    const char *metric;
    const char *verb;
    const char *noun; /* It gets an "s" after any number but 1. */
    bool goes_by_cpus;
    bool goes_by_memory;
} decisions[] = {
    {"cpus_seen", "sees", " CPU", true, false},
    {"collector", "collects with", NULL, true, true},
    {"max_heap", "gets a heap of", NULL, false, true},
    {"gc_threads", "gets", " GC thread", true, false},
    {"compiler_threads", "gets", " compiler thread", true, false},
    {"common_pool_size", "gets a common pool of", " thread", true, false},
};

bool fl_is_decision(const char *metric)
{
    for (size_t i = 0; i < G_N_ELEMENTS(decisions); i++)
        if (fl_streq(decisions[i].metric, metric))
            return true;
    return false;
}

static void add_resource(GPtrArray *parts, const cJSON *container, const char *key,
                         const char *name)
{
    const cJSON *amount = fl_json_get(container, key);
    g_autofree char *text = amount ? fl_json_to_text(amount) : NULL;

    g_ptr_array_add(parts, text ? g_strdup_printf("a %s of %s", name, text)
                                : g_strdup_printf("no %s", name));
}

static char *describe_pod(const cJSON *arm, const struct decision *decision)
{
    const cJSON *container = fl_json_follow(arm, "settings.container");
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);

    if (decision->goes_by_cpus && fl_json_get(container, "cpu_request"))
        add_resource(parts, container, "cpu_request",
                     decision->goes_by_memory ? "CPU request" : "request");
    if (decision->goes_by_cpus)
        add_resource(parts, container, "cpu_limit",
                     parts->len && !decision->goes_by_memory ? "limit" : "CPU limit");
    if (decision->goes_by_memory)
        add_resource(parts, container, "memory_limit", "memory limit");
    return fl_join_words(parts, "and");
}

static void add_decision(const struct fl_pair *pair, const cJSON *arm,
                         const struct decision *decision, cJSON *changes)
{
    const char *metric = decision->metric;
    g_autoptr(cJSON) from = fl_sample_typical(fl_pair_old_arm(pair, arm), metric);
    g_autoptr(cJSON) to = fl_sample_typical(arm, metric);
    g_autofree char *before = fl_sentence_value_beside(pair->new, metric, from, to);
    g_autofree char *after = fl_sentence_value_beside(pair->new, metric, to, from);
    g_autofree char *pod = describe_pod(arm, decision);
    cJSON *change = fl_change_add(changes, FL_DECISION_CHANGED, pair->new, arm->string, metric);

    fl_json_put_copy(change, "from", from);
    fl_json_put_copy(change, "to", to);
    fl_change_say(change, "A pod with %s now %s %s%s%s, not %s.", pod, decision->verb, after,
                  decision->noun ? decision->noun : "",
                  decision->noun && !fl_streq(after, "1") ? "s" : "", before);
}

static bool misses_decisions(const cJSON *entry)
{
    FL_JSON_EACH_KEY (metric, fl_json_get(entry, "metrics"))
        if (fl_is_decision(metric->string))
            return false;
    return fl_json_follow(fl_json_first(fl_json_get(entry, "arms")), "jdk.version");
}

void fl_compare_decisions(const struct fl_pair *pair, cJSON *changes)
{
    if (misses_decisions(pair->new))
        fl_change_say(fl_change_add(changes, FL_NOT_COMPARED, pair->new, NULL, NULL),
                      "This plugin does not record the JVM's decisions. Use one for which "
                      "`faultlab describe` lists the metric collector.");
    FL_JSON_EACH (arm, fl_json_get(pair->new, "arms"))
        for (size_t i = 0; i < G_N_ELEMENTS(decisions); i++)
            if (fl_sample_always_differ(fl_pair_old_arm(pair, arm), arm, decisions[i].metric))
                add_decision(pair, arm, &decisions[i], changes);
}

static bool names_flag(const cJSON *options, const char *name)
{
    FL_JSON_EACH (option, options) {
        g_autofree char *listed = fl_jvm_flag_name(option->valuestring);
        if (fl_streq(listed, name))
            return true;
    }
    return false;
}

/* Those that the JDK does not list, and the one at which a JVM refused to start. */
static cJSON *rejected_options(const cJSON *arm)
{
    const cJSON *unknown = fl_json_get(arm, "unknown_flags");
    cJSON *options = unknown ? cJSON_Duplicate(unknown, true) : cJSON_CreateArray();
    const char *output = fl_json_string(fl_result_failed_trial(arm), "last_lines");
    g_autofree char *refused = output ? fl_jvm_refused_option(output) : NULL;
    g_autofree char *name = refused ? fl_jvm_flag_name(refused) : NULL;

    if (refused && !(name && names_flag(options, name)))
        cJSON_AddItemToArray(options, fl_json_new_text(refused));
    return options;
}

bool fl_compare_flags(const struct fl_pair *pair, cJSON *changes)
{
    int count_before = cJSON_GetArraySize(changes);

    FL_JSON_EACH_KEY (arm, fl_json_get(pair->new, "arms")) {
        g_autoptr(cJSON) before = rejected_options(fl_pair_old_arm(pair, arm));
        g_autoptr(cJSON) after = rejected_options(arm);
        FL_JSON_EACH (option, after) {
            if (!fl_pair_old_arm(pair, arm) || fl_json_has_string(before, option->valuestring))
                continue;
            cJSON *change = fl_change_add(changes, FL_FLAG_REJECTED, pair->new, arm->string, NULL);
            fl_json_put_text(change, "flag", option->valuestring);
            fl_change_say(change,
                          "The new JVM does not accept %s: it ignores it, or will not start.",
                          option->valuestring);
        }
    }
    return cJSON_GetArraySize(changes) > count_before;
}
