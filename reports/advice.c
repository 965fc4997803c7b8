#include "reports/advice.h"

#include "lib/text.h"
#include "reports/entries.h"
#include "reports/sentences.h"

static const char *advise_on_miss(const cJSON *entry)
{
    if (fl_entries_misses(entry, "symptom") &&
        cJSON_IsFalse(fl_json_get(entry, "jdk_known_affected")))
        return "to see the incident, choose an affected JDK with --jdk. `faultlab jdks` lists "
               "yours.";
    if (fl_entries_misses(entry, "symptom"))
        return "if the symptom should appear here, make the fault stronger with --set, or find "
               "where it begins with --sweep.";
    if (fl_entries_misses(entry, "cause"))
        return "look for another cause: the report sets the arms' metrics and timelines side by "
               "side.";
    if (fl_entries_misses(entry, "cure"))
        return "do not rely on a cure that missed its bound. Try another as a new arm, or tune it "
               "with --sweep.";
    return "see in the report which trials missed their bound. Cure the workload, or find a "
           "setting that holds with --find.";
}

const char *fl_advice_for_entry(const cJSON *entry)
{
    if (fl_result_has_verdict(entry, FL_NOT_MET))
        return advise_on_miss(entry);
    if (fl_result_has_verdict(entry, FL_INCONCLUSIVE))
        return "raise max_trials (a ratio needs at least 5), or move the bound further from the "
               "measured ratio.";
    if (fl_result_has_verdict(entry, FL_VERDICT_UNSUPPORTED))
        return "supply what the reason names, or use another host. `faultlab doctor` checks the "
               "rest.";
    if (fl_result_has_verdict(entry, FL_VERDICT_ERROR))
        return "cure what the reason names, and run it again. The logs are beside result.json.";
    if (fl_result_guard_tripped(entry))
        return "see in the report's timelines what led up to it. Cure that or soften the fault, "
               "and run it again.";
    if (fl_streq(fl_json_string(entry, "aborted_by"), "kill_switch"))
        return "find out why runs were stopped before you resume them.";
    if (fl_result_has_verdict(entry, FL_ABORTED))
        return "run it again to get a verdict. The trials that finished are kept.";
    return NULL;
}

static const char *advise_on_comparison(const cJSON *result)
{
    if (fl_result_has_verdict(result, FL_NOT_MET))
        return "cure each change that fails, or review it and name it in a file for --accept.";
    if (fl_result_has_verdict(result, FL_INCONCLUSIVE))
        return "give it more trials or a quieter host, or name fewer metrics with --gate.";
    if (fl_result_has_verdict(result, FL_VERDICT_UNSUPPORTED))
        return "nothing was compared. Cure what kept each scenario out, or name others.";
    return fl_advice_for_entry(result);
}

static char *advise_on_draft(const cJSON *result, const char *folder)
{
    const char *draft = fl_json_string(fl_json_get(result, "comparison"), "draft");

    if (!draft)
        return g_strdup(advise_on_comparison(result));
    g_autofree char *lead = fl_result_has_verdict(result, FL_NOT_MET)
                                ? g_strdup("to")
                                : g_strconcat(advise_on_comparison(result), " To", NULL);
    return g_strdup_printf("%s let a reviewed change pass, copy it from %s%s%s into a file of "
                           "yours, and name that with --accept.",
                           lead, folder ? folder : "", folder ? "/" : "", draft);
}

char *fl_advice_for_result(const cJSON *result, const char *folder)
{
    if (fl_result_has_verdict(result, FL_MET))
        return NULL;
    if (fl_json_get(result, "comparison"))
        return advise_on_draft(result, folder);
    if (fl_json_get(result, "merged") && !fl_json_flag(result, "complete"))
        return g_strdup(
            "run each missing or unfinished shard again, and merge one result of each.");
    if (fl_json_get(result, "search") && fl_result_has_verdict(result, FL_NOT_MET))
        return g_strdup("give --find a range whose ends get different verdicts.");
    FL_JSON_EACH (entry, fl_json_get(result, "scenarios")) {
        if (!fl_streq(fl_json_string(entry, "verdict"), fl_json_string(result, "verdict")))
            continue;
        g_autofree char *label = fl_sentence_entry(entry);
        bool needs_name =
            fl_entries_all(result).count > 1 && !fl_result_has_verdict(entry, FL_ABORTED);
        return needs_name ? g_strdup_printf("for %s, %s", label, fl_advice_for_entry(entry))
                          : g_strdup(fl_advice_for_entry(entry));
    }
    return g_strdup(fl_advice_for_entry(result));
}
