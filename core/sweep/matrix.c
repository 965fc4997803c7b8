#include "core/sweep/matrix.h"

#include "lib/result.h"
#include "lib/text.h"

/* One absent symptom ends the rounds, so it outweighs another that was still undecided. */
static const char *status_of(const cJSON *entry)
{
    bool is_sporadic = false;
    bool is_absent = false;
    bool is_undecided = false;

    FL_JSON_EACH (expectation, fl_json_get(entry, "expectations")) {
        if (!fl_result_shows(expectation, "symptom") || fl_json_string(entry, "reason"))
            continue;
        if (fl_result_has_verdict(expectation, FL_MET))
            return "affected";
        is_sporadic |= fl_result_trials_showing(expectation) > 0;
        is_absent |= fl_result_has_verdict(expectation, FL_NOT_MET);
        is_undecided |= fl_result_has_verdict(expectation, FL_INCONCLUSIVE);
    }
    if (is_sporadic || is_absent)
        return is_sporadic ? "sporadic" : "not affected";
    return is_undecided ? fl_verdict_name(FL_INCONCLUSIVE) : fl_json_string(entry, "verdict");
}

/* That of an arm which took the swept JDK. */
static const char *version_of(const cJSON *entry)
{
    FL_JSON_EACH (arm, fl_json_get(entry, "arms"))
        if (cJSON_Compare(fl_json_follow(arm, "settings.jdk"),
                          fl_json_follow(entry, "scenario.jdk"), true))
            return cJSON_GetStringValue(fl_json_follow(arm, "jdk.version"));
    return NULL;
}

static cJSON *row_for(cJSON *rows, const cJSON *entry, const char *jdk)
{
    g_autoptr(cJSON) point = cJSON_Duplicate(fl_json_get(entry, "point"), true);

    cJSON_DeleteItemFromObjectCaseSensitive(point, "jdk");
    FL_JSON_EACH (row, rows)
        if (fl_streq(fl_json_string(row, "scenario"), fl_json_string(entry, "name")) &&
            cJSON_Compare(fl_json_get(row, "point"), point, true) &&
            !fl_json_get(fl_json_get(row, "cells"), jdk))
            return row;
    cJSON *row = fl_json_append_object(rows);
    fl_json_put_copy(row, "scenario", fl_json_get(entry, "name"));
    fl_json_put_copy(row, "point", point);
    return row;
}

cJSON *fl_matrix_describe(const cJSON *entries)
{
    cJSON *matrix = cJSON_CreateObject();
    cJSON *jdks = cJSON_AddObjectToObject(matrix, "jdks");
    cJSON *rows = cJSON_AddArrayToObject(matrix, "rows");

    FL_JSON_EACH (entry, entries) {
        const char *jdk = fl_json_string(fl_json_get(entry, "point"), "jdk");
        if (!jdk)
            continue;
        if (!fl_json_string(jdks, jdk))
            fl_json_put_text(jdks, jdk, version_of(entry));
        /* With the JDK pinned in every arm, or none started, the run says nothing of this one. */
        bool is_beside_the_point = !version_of(entry) && !fl_json_string(entry, "reason");
        fl_json_put_text(fl_json_ensure_object(row_for(rows, entry, jdk), "cells"), jdk,
                         is_beside_the_point ? "not used" : status_of(entry));
    }
    return matrix;
}
